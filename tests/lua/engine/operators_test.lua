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
