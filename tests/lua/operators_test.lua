local check = require("check")
local eq, failure = check.equal, check.failure

return {
  division_rounds_down = function()
    local seven, half = 7, 0.5
    eq(table.concat({ -seven % 3, seven % -3, -seven // 2, 5.25 % half, half % -math.huge }, " "), "2 -2 -4 0.25 -inf")
    eq(failure(function() return seven // 0 end), "attempt to divide by zero")
  end,

  bitwise_results_are_exact_or_refused = function()
    eq(0xffffffffffffffff & 0xff, 255)
    eq(1 << 64, 0)
    eq(256 << -4, 16)
    eq(failure(function() return -1 >> 1 end), "bitwise result is too large for a double to hold exactly")
  end,

  one_expression_keeps_64_bits = function()
    local hash, seed, x = 2166136261, 123456789, 0xdeadbeef
    for byte in ("hello world"):gmatch(".") do hash = ((hash ~ byte:byte()) * 16777619) & 0xffffffff end
    eq(hash, 3582672807)
    eq((seed * 1103515245 + 12345) % 2147483648, 231794730)
    eq((x >> 7 | x << 25) & 0xffffffff, 3753728893)
    eq(x * x & 0xffffffff, 560833313)
    eq(x * x % 0x100000000 + x * x % 2 ^ 32, 2 * 560833313)
  end,

  powers_are_rounded_once = function()
    local ten = 10
    eq(27 ^ (1 / 3), 3)
    eq(ten ^ -25, 1e-25)
    eq(ten ^ 23, 1e23)
    eq(ten ^ 308, 1e308)
    eq(math.log(1e-320) // 1 + math.log(0) ^ -1, -737)
    eq(("%.17g"):format(1.07 ^ 30), "7.6122550426620421")
    eq(tostring(1.0001 ^ 100000), "22015.456048528")
    eq((-2) ^ 3 + 0 ^ 0 + 4 ^ -0.5, -6.5)
  end,

  a_library_rounds_a_long_fraction_but_no_long_integer = function()
    local long = airsstack.json.decode("[0.333333333333333333, 9007199254740993]")
    eq(("%.2f"):format(long[1]), "0.33")
    eq(failure(math.floor, long[2]), "bad argument #1 to 'math.floor' (number expected, got exact number)")
  end,

  numbers_print_as_in_5_4 = function()
    eq(2 ^ 53 .. " " .. 6 / 2 .. " " .. 0.1 .. " " .. 1e100 .. " " .. 0.1 * 3 * 10, "9007199254740992 3 0.1 1e+100 3.0")
  end,

  a_fractional_loop_starts_exactly = function()
    local seen = {}
    for x = 0.1, 0.5, 0.25 do seen[#seen + 1] = x end
    eq(seen[1], 0.1)
    eq(#seen, 2)
    eq(failure(function() for _ = 1, 2, #"" do end end), "'for' step is zero")
  end,

  literals_keep_their_bytes = function()
    eq(#"\0\"\\\n\u{7FFFFFFF}\xff\z
        é", 13)
    eq(.5 + 0x.8p1 + 1e999, math.huge)
  end,
}
