local check = require("check")
local gives, raises = check.gives, check.raises

return {
  errors_carry_any_value = function()
    local value = {}
    assert(select(2, pcall(error, value)) == value)
    assert(select(2, pcall(assert, false, value)) == value)
    gives("false|nil", pcall(error))
    gives("false|x!", xpcall(error, function(e) return e .. "!" end, "x", 0))
  end,

  error_levels_pick_a_line = function()
    local function fail(level) error("x", level) end
    local _, own = pcall(fail, 1)
    local _, caller = pcall(function() fail(2) end)
    gives("2", caller:match(":(%d+): x$") - own:match(":(%d+): x$"))
  end,

  select_counts_from_either_end = function()
    gives("3", select("#", nil, nil, nil))
    gives("b|c", select(2, "a", "b", "c"))
    gives("c", select(-1, "a", "b", "c"))
    gives("", select(5, "a"))
    raises("index out of range", select, -2, "a")
  end,

  tonumber_reads_only_lua_numerals = function()
    gives("16|0.5|100|-255|35", tonumber("0x10"), tonumber(" .5 "), tonumber("1e2"), tonumber("-ff", 16), tonumber("Z", 36))
    gives("nil|nil|nil|nil", tonumber("1_0"), tonumber("inf"), tonumber(""), tonumber("2", 2))
    gives("9007199254740992", tonumber("9007199254740993"))
  end,

  pairs_has_a_stable_order = function()
    local keys = {}
    for key in pairs { "x", "y", b = 1, a = 1, [10] = 1, [0.5] = 1, [true] = 1 } do keys[#keys + 1] = key end
    gives("1|2|0.5|10|a|b|true", table.unpack(keys))
  end,

  metatables_can_be_protected = function()
    local locked = setmetatable({}, { __metatable = "locked" })
    gives("locked", getmetatable(locked))
    raises("cannot change a protected metatable", setmetatable, locked, {})
    gives("nil", getmetatable(""))
  end,

  raw_access_skips_metamethods = function()
    local t = setmetatable({}, { __index = error, __newindex = error, __len = error })
    gives("1|nil|1", rawget(rawset(t, 1, 1), 1), rawget(t, 2), rawlen(t))
  end,

  endless_recursion_is_an_ordinary_error = function()
    local function replace() return (("x"):gsub("x", replace)) end
    local function order() table.sort({ 1, 2 }, order) end
    local function resume() coroutine.wrap(resume)() end
    local named = setmetatable({}, { __tostring = tostring })
    for _, f in ipairs { replace, order, resume, function() tostring(named) end } do raises("stack overflow", f) end
  end,
}
