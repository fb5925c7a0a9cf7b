local check = require("check")
local gives, raises = check.gives, check.raises

local function proxy(list)
  return setmetatable({}, { __index = list, __newindex = list, __len = function() return #list end })
end

return {
  functions_work_directly_and_through_metamethods = function()
    for _, wrap in ipairs { function(list) return list end, proxy } do
      local list = wrap { 3, 1 }
      table.insert(list, 2)
      table.insert(list, 1, 4)
      gives("4,3,1,2", table.concat(list, ","))
      gives("3", table.remove(list, 2))
      table.sort(list)
      gives("1|1|2|4", table.unpack(table.move(list, 1, 3, 2)))
    end
  end,

  a_list_filled_backwards_is_a_list = function()
    local list = {}
    for i = 100, 1, -1 do list[i] = 101 - i end
    table.sort(list)
    gives("100|1|100", #list, list[1], list[100])
  end,

  sort_handles_the_usual_shapes = function()
    for _, shape in ipairs { math.abs, function(i) return -i end, function() return 0 end, function(i) return math.min(i, 5000 - i) end } do
      local list = {}
      for i = 1, 5000 do list[i] = shape(i) end
      table.sort(list)
      for i = 2, #list do assert(list[i - 1] <= list[i]) end
    end
  end,

  sort_survives_a_bad_order_function = function()
    raises("invalid order function for sorting", table.sort, { 1, 2, 3, 4, 5 }, function() return true end)
    local list = { 5, 4, 3, 2, 1 }
    table.sort(list, function(a, b) list[#list + 1] = 0; return a < b end)
    assert(#list > 5)
  end,

  pack_keeps_nils = function()
    gives("3", table.pack(nil, 1, nil).n)
    gives("nil|1|nil", table.unpack(table.pack(nil, 1, nil), 1, 3))
  end,

  bad_arguments_are_named = function()
    raises("invalid value (table) at index 2 in table for 'concat'", table.concat, { 1, {} })
    raises("position out of bounds", table.insert, {}, 3, "x")
    raises("too many results to unpack", table.unpack, {}, 1, 1e8)
  end,
}
