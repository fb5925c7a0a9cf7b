-- Assertions for the suites in this folder.
local check = {}

local function mismatch(got, want) return ("got %q, want %q"):format(tostring(got), tostring(want)) end

--- Checks a value. Against a string, a list is compared as its items joined with bars.
function check.equal(got, want)
  if type(got) == "table" and type(want) == "string" then got = table.concat(got, "|") end
  if got ~= want then error(mismatch(got, want), 2) end
end

--- Checks several values against their text, joined with bars.
function check.gives(want, ...)
  local values = table.pack(...)
  for i = 1, values.n do values[i] = tostring(values[i]) end
  local got = table.concat(values, "|")
  if got ~= want then error(mismatch(got, want), 2) end
end

--- Checks that f(...) raises an error that holds the given text.
function check.raises(want, f, ...)
  local ok, err = pcall(f, ...)
  if ok or not tostring(err):find(want, 1, true) then
    error(("got %s, want an error with %q"):format(ok and "no error" or err, want), 2)
  end
end

--- Returns the message that f raises, without its position.
function check.failure(f, ...)
  local ok, err = pcall(f, ...)
  if ok then error("expected an error", 2) end
  return type(err) == "string" and err:gsub("^[^:]+:%d+: ", "") or err
end

--- Returns the line that f's error blames, counted from the line of this call.
function check.blamed_offset(f)
  local _, here = pcall(error, "", 3)
  local _, err = pcall(f)
  return err:match(":(%d+): ") - here:match(":(%d+): ")
end

return check
