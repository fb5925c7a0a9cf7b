local check = require("check")
local eq, failure = check.equal, check.failure

local function overflows(f)
  for _ = 1, 2 do -- the second time finds the stack as the first left it
    local message = tostring(failure(f))
    assert(message:find("stack overflow", 1, true), message)
  end
end

return {
  messages_name_the_right_variable = function()
    local t, up = {}, nil
    for want, f in pairs({
      ["attempt to index a nil value (field 'a')"] = function() return t.a.b end,
      ["attempt to index a nil value (upvalue 'up')"] = function() up[t] = 1 end,
      ["attempt to index a nil value (global 'absent')"] = function() absent.x = 1 end,
      ["attempt to index a nil value"] = function() return (t.a or t.b).c end,
      ["attempt to call a nil value (method 'go')"] = function() t:go() end,
      ["attempt to concatenate a nil value (local 'b')"] = function() local a, b = "", nil; return a .. b .. a end,
      ["attempt to perform arithmetic on a table value (upvalue 't')"] = function() return 1 % t end,
      ["attempt to perform arithmetic on a nil value (field 'n')"] = function() return t.n + 1 end,
      ["attempt to get length of a nil value (field '?')"] = function() return #t[t] end,
      ["attempt to compare nil with number"] = function() return up < 1 end,
      ["attempt to index a thread value (local 'co')"] = function() local co = coroutine.running(); return co.x end,
      ["number (local 'x') has no integer representation"] = function() local x = 0.5; return x | 1 end,
      ["bad argument #1 to 'rep' (number expected, got table)"] = function() return ("x"):rep(t) end,
      ["table index is nil"] = function() t[up] = 1 end,
    }) do
      eq(failure(f), want)
    end
  end,

  lines_stay_true_after_lowering = function()
    eq(check.blamed_offset(function()
      local text = [[
      ]] .. 1 // 1 --[[
      ]] .. "\
      "
      return text.x.y
    end), 5)
    eq(check.blamed_offset(function()
      function absent.f()
      end
    end), 1)
  end,

  a_level_skips_the_helpers = function()
    local strict = setmetatable({}, { __newindex = function() error("no", 2) end })
    eq(check.blamed_offset(function()
      strict.x = 1
    end), 1)
  end,

  endless_recursion_is_an_ordinary_error = function()
    local function plain() return 1 + plain() end
    local function protected() return assert(select(2, assert(pcall(protected)))) end
    local function replacing() return (("x"):gsub("x", replacing)) end
    local function sorting() table.sort({ 1, 2 }, sorting) end
    local function resuming() coroutine.wrap(resuming)() end
    local function spreading(...) return 1 + spreading(1, ...) end
    local looping = setmetatable({}, { __index = function(t) return t.x end, __concat = function(a, b) return a .. b end })
    for _, f in ipairs({ plain, protected, replacing, sorting, resuming, spreading }) do overflows(f) end
    overflows(function() return looping.x end)
    overflows(function() return looping .. "" end)
  end,

  a_handler_runs_after_an_overflow = function()
    local function endless() return 1 + endless() end
    eq(select(2, xpcall(endless, function() for _ = 1, 5000 do end return "handled" end)), "handled")
  end,

  coroutines_nest_only_so_deep = function()
    local function resume(depth) if depth > 0 then coroutine.wrap(resume)(depth - 1) end end
    local function close(depth)
      local outermost = coroutine.create(print)
      for _ = 1, depth do
        local inner = outermost
        outermost = coroutine.create(function()
          local _ <close> = setmetatable({}, { __close = function() assert(coroutine.close(inner)) end })
          coroutine.yield()
        end)
        coroutine.resume(outermost)
      end
      assert(coroutine.close(outermost))
    end
    for _, nest in ipairs({ resume, close }) do
      nest(150)
      check.raises("stack overflow", nest, 300)
    end
  end,
}
