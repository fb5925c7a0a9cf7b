local check = require("check")
local eq, raises = check.equal, check.raises
local regex = airsstack.regex

local function joined(list) return table.concat(list, "|") end

local T = {}

function T.is_match_and_find()
  eq(regex.is_match([[^\d+$]], "123"), true)
  eq(regex.is_match([[^\d+$]], "123\n"), false)
  eq(regex.is_match("", ""), true)
  eq(regex.find("b+", "abbcb"), "bb")
  eq(regex.find("x*", "a"), "")
  eq(regex.find("x", "a"), nil)
end

function T.find_all()
  eq(joined(regex.find_all([[\b\w+\b]], "été, 日本 x1")), "été|日本|x1")
  eq(joined(regex.find_all("a*", "baab")), "|aa|")
  eq(#regex.find_all("x", "a"), 0)
end

function T.captures()
  local groups = regex.captures([[(?P<type>\w+)(\(.*\))?: (?<subject>.*)]], "> fix: it")
  eq(groups[0], "fix: it")
  eq(groups[1], "fix")
  eq(groups[2], nil)
  eq(groups[3], "it")
  eq(groups.type, "fix")
  eq(groups.subject, "it")
  eq(regex.captures("x", "a"), nil)
end

function T.replace()
  eq(regex.replace("a", "banana", "_"), "b_nana")
  eq(regex.replace_all("a", "banana", "_"), "b_n_n_")
  eq(regex.replace_all("x", "banana", "_"), "banana")
  eq(regex.replace_all("", "éa", "-"), "-é-a-")
end

function T.replacement_templates()
  for with, want in pairs({
    ["$2 $1 $0"] = "b a ab", ["${first}x$first"] = "axa", ["${1}x"] = "ax", ["$1x"] = "", ["$9${none}"] = "",
    ["$$1"] = "$1", ["$ ${1 $"] = "$ ${1 $", ["\\1%1"] = "\\1%1",
  }) do
    eq(regex.replace("(?<first>a)(b)", "ab", with), want)
  end
end

function T.split()
  eq(joined(regex.split([[\s*,\s*]], ",a , b,")), "|a|b|")
  eq(joined(regex.split("", "ab")), "|a|b|")
  eq(#regex.split(",", ""), 1)
end

function T.compile_gives_the_same_seven()
  local digits = regex.compile([[(\d)]])
  eq(digits.is_match("a"), false)
  eq(digits.find("a1b2"), "1")
  eq(joined(digits.find_all("a1b2")), "1|2")
  eq(digits.captures("a1")[1], "1")
  eq(digits.replace("1 2", "<$1>"), "<1> 2")
  eq(digits.replace_all("1 2", "<$1>"), "<1> <2>")
  eq(joined(digits.split("a1b")), "a|b")
  eq(digits.compile, nil)
  raises("bad argument #1 'text' (string expected, got table)", function() digits:find("1") end)
end

function T.bytes_that_are_not_utf8_pass_through()
  eq(regex.replace_all("b", "\xffb\xc3", "\xfe"), "\xff\xfe\xc3")
  eq(regex.find("a.+", "a\xe9\xff"), "a\xe9\xff")
end

function T.errors_give_the_position()
  raises("regex.compile: invalid pattern at character 2: this ( is never closed", regex.compile, "a(b")
  raises("regex.find: invalid pattern at character 2: look-ahead", regex.find, "a(?!b)", "")
end

function T.no_pattern_backtracks()
  airsstack.sandbox.run({ instructions = 1e6 }, function()
    eq(regex.is_match("^(a+)+$", ("a"):rep(1e4) .. "!"), false)
  end)
end

function T.is_metered()
  local run, text = airsstack.sandbox.run, ("a"):rep(1e6)
  raises("instruction", run, { instructions = 1e5 }, function() regex.is_match([[(a?){500}\b\B]], text) end)
  raises("memory", run, { memory = "4MiB" }, function() regex.replace_all("a", text, text) end)
end

function T.the_cache_is_bounded()
  airsstack.sandbox.run({ memory = "8MiB" }, function()
    for i = 1, 200 do eq(regex.is_match("a{1000}" .. i, ""), false) end
  end)
end

function T.nested_counts_may_multiply_past_a_thousand()
  local host = [[^(?:[a-z0-9-]{1,63}\.){1,20}([a-z]{2,63})$]]
  eq(regex.captures(host, "www.example.org")[1], "org")
  eq(regex.is_match(host, ("a."):rep(20) .. "org"), true)
  eq(regex.is_match(host, ("a."):rep(21) .. "org"), false)
  eq(regex.is_match(host, ("a"):rep(64) .. ".org"), false)
end

return T
