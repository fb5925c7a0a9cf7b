local check = require("check")
local eq, raises = check.equal, check.raises
local json, toml, yaml = airsstack.json, airsstack.toml, airsstack.yaml

local third, id = json.decode("0.333333333333333333"), json.decode("9007199254740993")

local T = {}

function T.the_formats_agree()
  for text in ("0.333333333333333333 -9007199254740993 99999999999999999999 1e999 0.1 1e2 9007199254740992"):gmatch("%S+") do
    local want = json.decode(text)
    for _, got in ipairs({ yaml.decode(text), toml.decode("n = " .. text).n }) do
      eq(got, want)
      eq(json.encode(got), json.encode(want))
    end
  end
  eq(json.encode(toml.decode("n = +0.333_333_333_333_333_333").n), "0.333333333333333333")
end

function T.arithmetic_on_a_fraction_uses_the_nearest_double()
  for _, operate in ipairs({
    function(x) return x + 1 end, function(x) return 1 - x end, function(x) return x * 2 end, function(x) return x / x end,
    function(x) return 2 // x end, function(x) return x % -1 end, function(x) return x ^ 2 end, function(x) return -x end,
    function(x) return "2" * x end, function(x) return x * "2" end,
  }) do
    eq(operate(third), operate(1 / 3))
  end
  raises("arithmetic on a nil value", function() return third + nil end)
end

function T.arithmetic_on_an_integer_says_what_to_do()
  for _, operate in ipairs({
    function() return id + 1 end, function() return 1 % id end, function() return -id end, function() return third * id end,
  }) do
    raises("on an exact integer, which is too long for a double; tonumber(n) rounds it", operate)
  end
end

function T.tonumber_gives_the_nearest_double()
  eq(tonumber(third), 1 / 3)
  eq(tonumber(id), 2 ^ 53)
  eq(tonumber(json.null), nil)
end

function T.changing_base_is_metered()
  local text = "0x" .. ("f"):rep(1e5)
  raises("instruction", airsstack.sandbox.run, { instructions = 1e6 }, function() yaml.decode(text) end)
end

return T
