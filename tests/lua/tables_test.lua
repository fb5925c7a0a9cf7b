local eq = require("check").equal

local function keys(t)
  local list = {}
  for key in pairs(t) do list[#list + 1] = tostring(key) end
  return table.concat(list, " ")
end

return {
  pairs_goes_array_then_numbers_then_strings = function()
    eq(keys({ "x", "y", b = 1, B = 1, [10] = 1, [-1] = 1, [2.5] = 1, [true] = 1 }), "1 2 -1 2.5 10 B b true")
  end,

  fields_can_be_cleared_and_assigned_in_nested_traversals = function()
    local t, visits = { 1, 2, a = 1, b = 2, c = 3 }, 0
    for key in pairs(t) do
      for other in pairs(t) do t[other] = 0; visits = visits + 1 end
      t[key] = nil
    end
    eq(visits, 5 + 4 + 3 + 2 + 1)
  end,

  draining_with_next_keeps_the_order = function()
    local t, expected = { z = true }, 1
    for i = 1, 500 do t[i] = i end
    while #keys(t) > 1 do
      eq(next(t), expected)
      t[expected], expected = nil, expected + 1
    end
    eq(expected, 501)
  end,

  adding_keys_between_traversals_keeps_the_order = function()
    local t, model = {}, {}
    math.randomseed(7)
    for _ = 1, 3000 do
      local key = "k" .. math.random(60)
      if math.random(3) == 1 then key = next(t) or key end
      t[key] = not t[key] or nil
      model[key] = t[key]
      if math.random(20) == 1 then
        local fresh = {}
        for n = 1, 60 do fresh["k" .. n] = model["k" .. n] end
        eq(next(t), next(fresh))
        eq(keys(t), keys(fresh))
      end
    end
  end,

  a_worklist_stays_under_the_ceiling = function()
    local pending = {}
    for i = 1, 20000 do pending["a" .. i] = true end
    for i = 1, 20000 do pending[next(pending)], pending["b" .. i] = nil, true end
    eq(next(pending), "b1")
  end,

  an_array_filled_backwards_has_its_length = function()
    local t = {}
    for i = 1000, 1, -1 do t[i] = i end
    eq(#t, 1000)
  end,

  a_false_key_is_not_an_empty_table = function()
    eq(next({ [false] = 1 }) == nil, false)
    eq(not next({ [false] = 1 }), true)
  end,

  a_large_constructor_keeps_its_number_keys = function()
    local t = { "item", [1] = "key", [2] = 2, [30] = 0, [30] = 30, [0.5] = 0.5, [1e100] = 1, [4] = 4, [5] = 5, [6] = 6,
      [7] = 7, [8] = 8, [9] = 9, [10] = 10, [11] = 11, [12] = 12, [13] = 13, [14] = nil }
    eq(keys(t), "1 2 0.5 4 5 6 7 8 9 10 11 12 13 30 1e+100")
    eq(t[1] .. t[30], "item30")
  end,

  multiple_assignment_evaluates_before_it_stores = function()
    local t, i = { 10, 20 }, 1
    i, t[i], t[i + 1] = 2, t[i + 1], t[i]
    eq(i .. " " .. table.concat(t, " "), "2 20 10")
  end,
}
