local check = require("check")
local gives, raises = check.gives, check.raises

return {
  values_pass_both_ways = function()
    local co = coroutine.create(function(a, b) return coroutine.yield(a + b) end)
    gives("true|3", coroutine.resume(co, 1, 2))
    gives("true|x|nil", coroutine.resume(co, "x", nil))
    gives("dead|false|cannot resume dead coroutine", coroutine.status(co), coroutine.resume(co))
  end,

  close_runs_pending_closers = function()
    local closed = false
    local co = coroutine.create(function()
      local _ <close> = setmetatable({}, { __close = function() closed = true end })
      coroutine.yield()
    end)
    coroutine.resume(co)
    gives("true|true|dead", coroutine.close(co), closed, coroutine.status(co))
  end,

  wrap_passes_errors_on = function()
    local value = {}
    assert(select(2, pcall(coroutine.wrap(error), value)) == value)
  end,

  the_main_thread_cannot_yield = function()
    gives("false|true", coroutine.isyieldable(), coroutine.wrap(coroutine.isyieldable)())
    raises("attempt to yield from outside a coroutine", coroutine.yield)
  end,
}
