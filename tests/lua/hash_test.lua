local check = require("check")
local eq, raises = check.equal, check.raises
local fs, hash = airsstack.fs, airsstack.hash

local T = {}

function T.digests_match_the_published_vectors()
  eq(hash.sha256(""), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855")
  eq(hash.sha256(("a"):rep(1e6)), "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0")
  eq(hash.sha1("abc"), "a9993e364706816aba3e25717850c26c9cd0d89d")
end

function T.hex()
  eq(hash.hex("\0\xffZ"), "00ff5a")
  eq(hash.hex(""), "")
end

function T.hash_file()
  local body = ("line\r\n\xff"):rep(1e5)
  fs.write("hashed", body)
  eq(hash.hash_file("hashed"), hash.sha256(body))
  eq(hash.hash_file("hashed", "sha1"), hash.sha1(body))
  fs.write("hashed", "")
  eq(hash.hash_file("hashed", "sha256"), hash.sha256(""))
  raises("hash.hash_file: absent: no such file", hash.hash_file, "absent")
  raises("is a directory", hash.hash_file, ".")
end

function T.hash_file_streams()
  fs.write("large", ("x"):rep(8 << 20))
  eq(#airsstack.sandbox.run({ read = { "." }, memory = "1MiB" }, function() return hash.hash_file("large") end), 64)
end

function T.hash_file_needs_a_read_grant()
  raises("hash.hash_file denied", hash.hash_file, "..")
  raises("hash.hash_file denied", airsstack.sandbox.run, {}, function() hash.hash_file("hashed") end)
end

function T.bad_arguments()
  raises("hash.sha256: bad argument #1", hash.sha256)
  raises("one of sha256, sha1 expected", hash.hash_file, "x", "md5")
end

return T
