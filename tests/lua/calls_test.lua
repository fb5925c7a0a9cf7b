local check = require("check")

local function many() return ("x"):rep(100):byte(1, -1) end
local function echo(v) return v end

return {
  a_function_with_many_varargs_makes_a_tail_call = function()
    local object = setmetatable({ method = function(_, v) return v end }, { __call = function(_, v) return v end })
    check.equal((function(...) return echo(1) end)(many()), 1)
    check.equal((function(a, ...) return object:method(a) end)(2, many()), 2)
    check.equal((function(_, _, c, ...) return object(c) end)(1, 2, 3, many()), 3)
    check.equal((function(...) return select("#", ...) end)(many()), 100)
    check.equal(check.failure(function(...) return object.absent(...) end, many()), "attempt to call a nil value (field 'absent')")
  end,

  locals_outlive_a_tail_call_from_a_vararg_function = function()
    local function counter(n, ...) return echo(function() n = n + 1 return n end) end
    local count = counter(10, many())
    many()
    check.equal(count() + count(), 23)
  end,

  a_vararg_tail_call_takes_no_stack = function()
    local function loop(n, ...) if n == 0 then return ... end return loop(n - 1, ...) end
    check.equal(loop(3e5, "done", 2, 3, 4), "done")
  end,

  a_local_after_a_label_is_cleared_on_every_pass = function()
    local passes = 0
    local _
    ::again::
    local seen
    check.equal(seen, nil)
    seen, passes = true, passes + 1
    if passes < 2 then goto again end
  end,

  a_message_handler_has_the_whole_stack = function()
    local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end
    check.equal(select(2, xpcall(error, function() return depth(5000) end)), 5000)
  end,

  a_message_handler_sees_an_error_in_closing = function()
    local _, err = xpcall(function()
      local _ <close> = setmetatable({}, { __close = function() error("second", 0) end })
      error("first", 0)
    end, string.upper)
    check.equal(err, "SECOND")
  end,

  the_engines_own_metamethods_check_their_arguments = function()
    local metatable = { __newindex = echo, __call = setmetatable({}, { __call = echo }) }
    setmetatable({}, metatable)
    check.equal(check.failure(metatable["\xff\0newindex"]), "attempt to index a nil value")
    check.equal(check.failure(metatable["\xff\0call"]), "attempt to call a nil value")
  end,

  a_new_object_is_never_shown_as_an_old_one = function()
    local kept = {}
    local seen = { [tostring(kept)] = true }
    for i = 1, 2000 do
      local text = tostring({})
      assert(not seen[text], text)
      seen[text] = true
      if i % 500 == 0 then collectgarbage() end
    end
    assert(seen[tostring(kept)])
  end,
}
