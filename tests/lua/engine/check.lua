local check = {}

function check.equal(got, want)
  if got ~= want then error(("got %s, want %s"):format(tostring(got), tostring(want)), 2) end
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
