-- Assertions for the suites in this folder.
local check = {}

function check.eq(got, want)
  if got ~= want then error(("got %q, want %q"):format(tostring(got), tostring(want)), 2) end
end

--- Calls f, which must raise an error that holds the fragment.
function check.fails(fragment, f, ...)
  local ok, problem = pcall(f, ...)
  if ok then error("no error; want " .. fragment, 2) end
  if not problem:find(fragment, 1, true) then error(("got %q, want %q in it"):format(problem, fragment), 2) end
end

return check
