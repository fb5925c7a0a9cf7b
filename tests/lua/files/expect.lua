-- Assertions for the suites in this folder.
local expect = {}

-- A list is compared as its items joined by "|".
function expect.equal(got, want)
  if type(got) == "table" then got = table.concat(got, "|") end
  if got ~= want then error(("got %q, want %q"):format(tostring(got), tostring(want)), 2) end
end

function expect.raises(text, fn, ...)
  local ok, problem = pcall(fn, ...)
  if ok or not problem:find(text, 1, true) then
    error(("got %s, want an error with %q"):format(ok and "no error" or problem, text), 2)
  end
end

return expect
