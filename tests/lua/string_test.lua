local check = require("check")
local gives, raises = check.gives, check.raises

return {
  strings_are_bytes = function()
    gives("\xff\xe9A@[`{", ("\xff\xe9a@[`{"):upper())
    gives("\xa9\xc3", ("é"):reverse())
    gives("   é", ("%5s"):format("é"))
  end,

  long_strings_are_transformed_whole = function()
    local text = ("abC\xe1"):rep(1000) .. "z"
    gives(("ABC\xe1"):rep(1000) .. "Z", text:upper())
    gives("z" .. ("\xe1Cba"):rep(1000), text:reverse())
  end,

  positions_count_from_either_end = function()
    gives("ell|lo||hello", ("hello"):sub(2, -2), ("hello"):sub(-2), ("hello"):sub(4, 2), ("hello"):sub(-99, 99))
    gives("108|111", ("hello"):byte(-2, -1))
  end,

  find_and_match_give_captures = function()
    gives("1|9|key|5", ("key=value"):find("(%w+)=()%w+"))
    gives("2|2", ("a.b"):find(".", 1, true))
    gives("(a(b))", ("f(a(b))c"):match("%b()"))
  end,

  gmatch_survives_other_matches = function()
    local found = {}
    for key, value in ("a=1, b=2"):gmatch("(%w)=(%w)") do found[#found + 1] = key:match("(.)") .. value end
    gives("a1|b2", table.unpack(found))
  end,

  gsub_takes_three_kinds_of_replacement = function()
    gives("b-a %|1", ("a b"):gsub("(%w) (%w)", "%2-%1 %%"))
    gives("1 b|2", ("a b"):gsub("%w", { a = 1 }))
    gives("<a>a <b>b|2", ("aa bb"):gsub("(%w)%1", function(c) return c:gsub(".", "<%0>%0") end))
    gives("-a-b-|3", ("a b"):gsub(" *", "-"))
  end,

  bad_patterns_are_named = function()
    raises("malformed pattern (missing ']')", string.find, "a", "[a")
    raises("pattern too complex", string.find, ("a"):rep(300), ("a?"):rep(300))
    raises("invalid capture index %2", string.gsub, "a", "a", "%2")
  end,

  format_follows_c = function()
    gives("+0042|ff  |1.50e+03|0x1.8p+0|  abc", ("%+05d|%-4x|%.2e|%a|%5.3s"):format(42, 255, 1500, 1.5, "abcd"))
    gives('"a\\\n\\0001"', ("%q"):format("a\n\0" .. "1"))
    raises("bad argument #2 to 'string.format' (number has no integer representation)", string.format, "%d", 0.5)
  end,

  pack_round_trips = function()
    gives("-2|hi|0.5|16", string.unpack(">i3 s1 x d", string.pack(">i3 s1 x d", -2, "hi", 0.5)))
  end,

  unpack_never_rounds = function()
    assert(string.unpack("j", string.pack("j", 1 << 60)) == 1 << 60)
    raises("integer 1152921504606846977 has no exact representation", string.unpack, ">j", "\x10\0\0\0\0\0\0\1")
  end,

  utf8_counts_characters = function()
    gives("3|4|8364", utf8.len("hé€"), utf8.offset("hé€", 3), utf8.codepoint("hé€", 4))
    gives("nil|2", utf8.len("a\xff"))
    gives("hé€", utf8.char(104, 233, 8364))
  end,
}
