local check = require("check")
local glob = airsstack.glob
local T = {}

function T.match()
  for _, case in ipairs({
    { "*.lua", "a.lua", true }, { "*.lua", "d/a.lua", false }, { "*.lua", ".a.lua", true }, { "*.lua", "a.LUA", false },
    { "a?c", "aéc", true }, { "a?c", "a/c", false }, { "*", "\xff", true },
    { "**/*.lua", "a.lua", true }, { "**/*.lua", "d/e/a.lua", true }, { "a/**/b", "a/b", true },
    { "src/**", "src/d/a", true }, { "src/**", "src", false }, { "src/**", "srcs/a", false },
    { "*.{go,lua}", "a.go", true }, { "*.{go,lua}", "a.rs", false }, { "[a-c]", "b", true }, { "[!a-c]", "b", false },
    { "\\*", "*", true }, { "\\*", "a", false },
  }) do
    assert(glob.match(case[1], case[2]) == case[3], case[1] .. " on " .. case[2])
  end
end

function T.a_bad_pattern_gives_the_position()
  check.raises("'[' at position 3", glob.match, "a/[bc", "x")
  check.raises("'{' at position 2", glob.match, "a{b,{c}", "x")
  check.raises("'\\' at position 2", glob.match, "a\\", "x")
  check.raises("position 1", glob.walk, ".", "[")
end

function T.a_huge_pattern_is_refused()
  check.raises("more than 4096 alternatives", glob.match, ("{,}"):rep(60) .. "x", "y")
  check.raises("longer than", glob.match, ("a"):rep(20000), "y")
end

return T
