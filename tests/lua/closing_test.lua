local check = require("check")
local eq, failure = check.equal, check.failure

--- Runs body with a maker of closable values, and returns the order of events.
local function trace(body)
  local events = {}
  local function note(event) events[#events + 1] = event end
  pcall(body, function(name)
    return setmetatable({}, { __close = function(_, err) note(name .. (err and "!" .. err or "")) end })
  end, note)
  return table.concat(events, " ")
end

return {
  every_way_out_closes_in_reverse = function()
    eq(trace(function(open, note)
      local _ <close> = open("outer")
      for i = 1, 3 do
        local _ <close> = open("a" .. i)
        if i == 1 then goto continue end
        local _ <close> = open("b" .. i)
        if i == 2 then break end
        ::continue::
      end
      return note("result")
    end), "a1 b2 a2 result outer")
  end,

  a_backward_goto_closes_what_it_leaves = function()
    eq(trace(function(open)
      local turn = 0
      local _ <close> = open("kept")
      ::again::
      turn = turn + 1
      local _ <close> = open(turn)
      if turn < 2 then goto again end
    end), "1 2 kept")
  end,

  repeat_closes_after_its_condition = function()
    eq(trace(function(open, note) repeat local _ <close> = open("x") until not note("until") end), "until x")
  end,

  a_for_loop_closes_its_fourth_value = function()
    eq(trace(function(open, note)
      for _ in next, { 1 }, nil, open("loop") do note("body") end
      for _ in next, { 1 }, nil, open("left") do return end
    end), "body loop left")
  end,

  an_error_while_closing_replaces_the_first = function()
    eq(trace(function(open)
      local _ <close> = open("a")
      local _ <close> = setmetatable({}, { __close = function() error("second", 0) end })
      error("first", 0)
    end), "a!second")
  end,

  closing_a_coroutine_closes_its_variables = function()
    eq(trace(function(open, note)
      local co = coroutine.create(function() local _ <close> = open("x"); coroutine.yield() end)
      coroutine.resume(co)
      note("suspended")
      coroutine.close(co)
    end), "suspended x")
  end,

  a_value_must_be_closable = function()
    eq(failure(function() local x <close> = 1 end), "variable 'x' got a non-closable value")
  end,
}
