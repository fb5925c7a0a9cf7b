-- Assertions for the standard library's suites.
local check = {}

local function joined(...)
  local values = table.pack(...)
  for i = 1, values.n do values[i] = tostring(values[i]) end
  return table.concat(values, "|")
end

-- Checks a list of values against their text, joined with bars.
function check.gives(want, ...)
  local got = joined(...)
  if got ~= want then error(("got %q, want %q"):format(got, want), 2) end
end

-- Checks that f(...) raises an error that holds the given text.
function check.raises(want, f, ...)
  local ok, err = pcall(f, ...)
  if ok or not tostring(err):find(want, 1, true) then
    error(("got %s, want an error with %q"):format(ok and "no error" or err, want), 2)
  end
end

return check
