local check = require("check")
local equal, raises = check.equal, check.raises
local fs, glob, path = airsstack.fs, airsstack.glob, airsstack.path
local T = {}

-- Makes a fresh folder with these files, each holding its own name.
local function folder(...)
  local root = fs.tempdir() .. "/"
  for _, name in ipairs({ ... }) do
    fs.mkdir(path.dirname(root .. name))
    fs.write(root .. name, name)
  end
  return root
end

function T.content_is_bytes()
  for _, body in ipairs({ "", "\xef\xbb\xbfa\r\n\0\xff", ("x"):rep(200000) }) do
    fs.write("café, 1.txt", body)
    assert(fs.read("café, 1.txt") == body)
  end
end

function T.read_lines()
  for body, want in pairs({ ["a\nb\n"] = "a|b", ["a\r\nb"] = "a|b", ["\xef\xbb\xbfa\r\nb\r\n"] = "a|b", ["a\n\nb\n\n"] = "a||b|" }) do
    fs.write("lines", body)
    equal(fs.read_lines("lines"), want)
  end
  fs.write("lines", "")
  equal(#fs.read_lines("lines"), 0)
end

function T.probes_answer_for_what_is_absent()
  local d = folder("sub/f")
  for name, want in pairs({ ["sub/f"] = "true true false", sub = "true false true", none = "false false false", ["sub/f/x"] = "false false false" }) do
    equal(("%s %s %s"):format(fs.exists(d .. name), fs.is_file(d .. name), fs.is_dir(d .. name)), want)
  end
  equal(fs.exists(""), false)
end

function T.other_readers_raise()
  for _, name in ipairs({ "read", "read_lines", "stat", "list", "walk", "remove", "remove_dir" }) do
    raises("fs." .. name .. ": none: no such file", fs[name], "none")
  end
  raises("is a directory", fs.read, ".")
  raises("not a directory", fs.list, folder("f") .. "f")
  raises("no such file", fs.write, "none/f", "")
  for _, name in ipairs({ "write", "append", "atomic_write", "create_exclusive" }) do
    raises("is a directory", fs[name], "none/", "")
  end
  raises("file name too long", fs.read, ("x"):rep(1e6))
  raises("bad argument #2 'body'", fs.write, "f")
end

function T.stat()
  local d = folder("four")
  local stat = fs.stat(d .. "four")
  equal(("%s %s %s"):format(stat.size, stat.kind, stat.readonly), "4 file false")
  assert(stat.modified % 1 == 0 and math.abs(stat.modified - os.time()) < 600)
  equal(fs.stat(d).kind, "dir")
end

function T.canonicalize()
  local d = folder("sub/f")
  equal(fs.canonicalize(d .. "sub/.././sub//f"), d .. "sub/f")
  equal(fs.canonicalize("not/yet"), path.absolute("not/yet"))
end

function T.same_content()
  local long = ("x"):rep(1 << 17)
  for _, case in ipairs({ { "", "" }, { "a", "b" }, { "a", "ab" }, { long, long }, { long .. "a", long .. "b" } }) do
    fs.write("a", case[1])
    fs.write("b", case[2])
    equal(fs.same_content("a", "b"), case[1] == case[2])
  end
  raises("no such file", fs.same_content, "a", "none")
end

function T.listings_are_sorted()
  local d = folder("b", "a.x", "a/z.x", "a/d/e.x", "B", ".h")
  equal(fs.list(d), ".h|B|a|a.x|b")
  equal(fs.walk(d), ".h|B|a|a/d|a/d/e.x|a/z.x|a.x|b")
  equal(glob.walk(d, "**/*.x"), "a.x|a/d/e.x|a/z.x")
  equal(glob.walk(d, "./a/*"), "a/d|a/z.x")
  equal(glob.walk(d, "none/**"), "")
  equal(fs.walk(folder()), "")
end

function T.append_and_create_exclusive()
  local d = folder()
  fs.append(d .. "log", "a")
  fs.append(d .. "log", "b")
  equal(fs.create_exclusive(d .. "log", "c"), false)
  equal(fs.read(d .. "log"), "ab")
  equal(fs.create_exclusive(d .. "lock"), true)
  equal(fs.create_exclusive(d .. "pid", "7"), true)
  equal(fs.read(d .. "lock") .. fs.read(d .. "pid"), "7")
end

function T.atomic_write()
  local d = folder("old", "sub/f")
  fs.atomic_write(d .. "old", "1")
  fs.atomic_write(d .. "new", "2")
  raises("is a directory", fs.atomic_write, d .. "sub", "3")
  equal(fs.read(d .. "old") .. fs.read(d .. "new"), "12")
  equal(fs.list(d), "new|old|sub")
end

function T.mkdir_and_remove()
  local d = folder("f", "tree/a/b")
  fs.mkdir(d .. "x/y/z")
  fs.mkdir(d .. "x/y/z/")
  raises("file exists", fs.mkdir, d .. "f")
  raises("fs.remove: ", fs.remove, d .. "x/y/z")
  raises("not a directory", fs.remove_dir, d .. "f")
  fs.remove(d .. "f")
  fs.remove_dir(d .. "tree")
  equal(fs.walk(d), "x|x/y|x/y/z")
end

function T.copy_and_rename()
  local d = folder("a", "longer", "sub/f")
  fs.copy(d .. "a", d .. "longer")
  fs.copy(d .. "a", d .. "./a")
  raises("is a directory", fs.copy, d .. "sub", d .. "a")
  raises("no such file", fs.copy, d .. "none", d .. "a")
  raises("no such file", fs.rename, d .. "none", d .. "a")
  fs.rename(d .. "a", d .. "sub/f")
  fs.rename(d .. "sub", d .. "moved")
  equal(fs.walk(d), "longer|moved|moved/f")
  equal(fs.read(d .. "longer") .. fs.read(d .. "moved/f"), "aa")
end

function T.temp_files_are_new()
  local a, b = fs.tempfile(), fs.tempfile()
  assert(a ~= b and fs.read(a) == "" and path.dirname(a) == path.absolute("."))
end

function T.under()
  local d = folder("in/a", "in/sub/b", "out")
  local inside = fs.under(d .. "in")
  inside.copy("a", "sub/c")
  equal(inside.under("sub").list("."), "b|c")
  for _, name in ipairs({ "../out", "..", "sub/../a", d .. "out", d .. "in/a" }) do
    raises("fs.exists denied: ", inside.exists, name)
    raises("fs.under(", inside.write, name, "")
  end
  raises("denied", inside.under("..").read, "out")
  raises("denied", inside.under(d).read, "in/a")
  raises("denied", inside.tempfile)
  raises("the path is empty", inside.remove_dir, "")
  raises("the path is empty", fs.under, "")
end

function T.handles_nest_only_so_deep()
  raises("too many handles", function()
    local handle = fs
    while true do handle = handle.read_only() end
  end)
end

function T.read_only()
  local d = folder("sub/a")
  for _, view in ipairs({ fs.under(d .. "sub").read_only(), fs.read_only().under(d).under("sub") }) do
    equal(view.read("a"), "sub/a")
    raises("of the fs.read_only handle", view.write, "a", "")
    raises("denied", view.remove, "a")
  end
  fs.write(d .. "sub/a", "the original still writes")
end

function T.an_empty_listing_encodes_as_an_array()
  fs.mkdir("empty-listing")
  equal(airsstack.json.encode(fs.list("empty-listing")), "[]")
end

return T
