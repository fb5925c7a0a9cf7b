local check = require("check")
local refused = check.raises
local fs, sandbox = airsstack.fs, airsstack.sandbox

for _, root in ipairs({ "a", "b" }) do
  fs.mkdir(root)
  fs.write(root .. "/file", root)
end

local function spin() while true do end end

return {
  arguments_and_results_pass_through = function()
    local text, absent, last = sandbox.run({ read = { "a" } }, function(caps, name, extra)
      return caps.fs.read(name), nil, extra
    end, "a/file", 3)
    assert(text == "a" and absent == nil and last == 3)
    assert(select("#", sandbox.run({}, function() end)) == 0)
  end,

  every_route_has_only_the_blocks_authority = function()
    local outer = fs.under("b")
    sandbox.run({ read = { "a" } }, function(caps)
      for _, read in ipairs({ caps.fs.read, fs.read }) do
        assert(check.failure(read, "b/file"):find("denied.*sandbox.run block at .*:%d+"))
      end
      refused("denied", outer.read, "file")
      refused("denied", fs.write, "a/file", "")
      refused("denied", airsstack.env.get, "KEPT")
    end)
  end,

  caps_stay_narrow_after_the_block = function()
    refused("denied", sandbox.run({ read = { "a" } }, function(caps) return caps.fs.read end), "b/file")
  end,

  blocks_nest_by_intersection = function()
    sandbox.run({ read = { "a" } }, function()
      sandbox.run({ read = { ".", "/" }, env = { "KEPT" } }, function()
        assert(fs.read("a/file") == "a")
        refused("denied", fs.read, "b/file")
        refused("denied", airsstack.env.get, "KEPT")
      end)
    end)
  end,

  accesses_stay_unless_listed = function()
    sandbox.run({}, os.clock)
    sandbox.run({ access = { "stdout" } }, function() refused("os.clock denied", os.clock) end)
  end,

  authority_comes_back_after_an_error = function()
    local value = {}
    assert(select(2, pcall(sandbox.run, {}, function() error(value) end)) == value)
    assert(fs.read("b/file") == "b")
  end,

  a_variable_closes_inside_its_block = function()
    local reached
    pcall(sandbox.run, {}, function()
      local _ <close> = setmetatable({}, { __close = function() reached = pcall(fs.read, "a/file") end })
      error("x")
    end)
    assert(reached == false)
  end,

  interleaved_blocks_share_nothing = function()
    local function worker(own, other)
      return coroutine.wrap(function()
        sandbox.run({ read = { own } }, function()
          while true do
            refused("denied", fs.read, other .. "/file")
            coroutine.yield(fs.read(own .. "/file"))
          end
        end)
      end)
    end
    local a, b = worker("a", "b"), worker("b", "a")
    assert(a() .. b() .. fs.read("a/file") .. a() .. b() == "abaab")
  end,

  a_coroutine_keeps_the_authority_that_made_it = function()
    local made_inside = sandbox.run({}, function() return coroutine.wrap(function() return fs.read("a/file") end) end)
    refused("denied", made_inside)
  end,

  a_blocks_breach_stops_at_the_block = function()
    local function stubborn() while true do pcall(spin) end end
    refused("instruction ceiling of 10k exceeded in the sandbox.run block", sandbox.run, { instructions = 1e4 }, stubborn)
    refused("time ceiling of 1ms", sandbox.run, { timeout = "1ms" }, stubborn)
    refused("memory ceiling of 2MiB", sandbox.run, { memory = "2MiB" }, function()
      local t = {}
      while true do pcall(function() t[#t + 1] = {} end) end
    end)
  end,

  a_block_cannot_raise_or_dodge_a_ceiling = function()
    refused("ceiling of 10k", sandbox.run, { instructions = 1e4 }, function()
      while true do pcall(sandbox.run, { instructions = "none" }, spin) end
    end)
    local made_outside = coroutine.wrap(spin)
    refused("ceiling of 10k", sandbox.run, { instructions = 1e4 }, function() made_outside() end)
    refused("ceiling of 10k", sandbox.run({ instructions = 1e4 }, function() return coroutine.wrap(spin) end))
  end,

  a_bad_option_is_refused = function()
    refused("unknown field 'raed'; did you mean \"read\"", sandbox.run, { raed = { "a" } }, spin)
    refused("not a duration", sandbox.run, { timeout = "soon" }, spin)
    refused("not one of", sandbox.run, { access = { "disk" } }, spin)
  end,

  a_block_bounds_the_memory_of_a_coroutine_that_it_resumes = function()
    local made_outside = coroutine.wrap(function() refused("2MiB exceeded by a request", string.rep, "x", 8e6) end)
    sandbox.run({ memory = "2MiB" }, function() made_outside() end)
  end,

  closing_a_coroutine_closes_variables_inside_their_block = function()
    local reached = {}
    local reader = setmetatable({}, { __close = function() reached[#reached + 1] = tostring((pcall(fs.read, "a/file"))) end })
    local co = coroutine.create(function()
      local _ <close> = reader
      sandbox.run({}, function()
        local _ <close> = reader
        coroutine.yield()
      end)
    end)
    assert(coroutine.resume(co) and coroutine.close(co))
    assert(table.concat(reached, " ") == "false true")
  end,

  short_runs_count_against_a_block = function()
    local function little() for _ = 1, 200 do end end
    refused("ceiling of 100 ", sandbox.run, { instructions = 100 }, little)
    local step = sandbox.run({ instructions = 1e4 }, function()
      return coroutine.wrap(function() while true do coroutine.yield(little()) end end)
    end)
    refused("ceiling of 10k", function() for _ = 1, 1000 do step() end end)
  end,

  a_list_with_a_hole_is_refused = function()
    refused("field 'read': item 2: string expected, got nil", sandbox.run, { read = { "a", nil, "b" } }, type)
  end,
}
