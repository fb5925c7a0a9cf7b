local eq = require("check").equal

return {
  factories_keep_separate_variables = function()
    local function outer()
      local count = 0
      return function() return function() count = count + 1; return count end end
    end
    local first, second = outer()(), outer()()
    first(); first()
    eq(second(), 1)
  end,

  each_loop_turn_has_its_own_variable = function()
    local whole, fractional = {}, {}
    for i = 1, 3 do whole[i] = function() return i end end
    for x = 0.5, 2.5 do fractional[#fractional + 1] = function() return x end end
    eq(whole[1]() + whole[3](), 4)
    eq(fractional[1]() + fractional[3](), 3)
  end,

  closures_without_upvalues_differ = function()
    local function make() return function() end end
    eq(make() == make(), false)
  end,

  an_error_closes_upvalues = function()
    local get
    pcall(function() local kept = "kept"; get = function() return kept end; error("x") end)
    local function overwrite(a, b, c, d) return a, b, c, d end
    overwrite(1, 2, 3, 4)
    eq(get(), "kept")
  end,

  two_coroutines_of_one_body_share_nothing = function()
    local function body(n)
      local function bump() n = n + 1; return n end
      while true do coroutine.yield(bump()) end
    end
    local low, high = coroutine.wrap(body), coroutine.wrap(body)
    low(0); high(100)
    eq(low() + high(), 104)
  end,

  missing_arguments_of_a_vararg_function_fit_on_the_stack = function()
    local function deep(n, a, b, c, d, e, f, g, h, ...)
      if n == 0 then return select("#", ...) + (a or b or c or d or e or f or g or h or 0) end
      return 1 + deep(n - 1)
    end
    eq(deep(500), 500)
    eq(deep(0, 1, 2, 3, 4, 5, 6, 7, 8, nil, nil), 3)
  end,
}
