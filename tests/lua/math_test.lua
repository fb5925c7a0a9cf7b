local check = require("check")
local gives, raises = check.gives, check.raises

return {
  whole_numbers_are_integers = function()
    gives("3|integer|float|float", 6 / 2, math.type(3.0), math.type(0.5), math.type(2 ^ 60))
    gives("9007199254740992|-9007199254740992", math.maxinteger, math.mininteger)
    gives("3|nil", math.tointeger(3.0), math.tointeger(3.5))
  end,

  zero_has_no_sign = function()
    gives("0.0|inf", ("%.1f"):format(0 * -1), 1 / math.ceil(-0.5))
  end,

  logarithms_are_exact_at_powers = function()
    for power = 0, 22 do assert(math.log(tonumber("1e" .. power), 10) == power) end
    for power = 0, 62 do assert(math.log(1 << power, 2) == power) end
  end,

  random_is_the_generator_of_5_4 = function()
    math.randomseed(0)
    gives("275394|909833", math.random(1, 1000000), math.random(1, 1000000))
    gives("integer", math.type(math.random(0)))
    raises("interval is empty", math.random, 2, 1)
  end,

  a_fresh_seed_can_be_replayed = function()
    local first, second = math.randomseed()
    local draw = math.random()
    math.randomseed(first, second)
    assert(math.random() == draw)
  end,
}
