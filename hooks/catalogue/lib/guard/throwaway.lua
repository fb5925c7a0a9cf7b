-- Tells whether a command runs in a new container, whose own files nobody will miss.

local LEAVES_IT = " ssh docker podman kubectl "

---@param guard Guard
---@param shares string the options of `docker run` that would let the command reach more, as in "-v|--mount"
---@return boolean
return function(guard, shares)
  local wrapper = guard.command
  while wrapper.remote do
    if LEAVES_IT:find(" " .. wrapper.program .. " ", 1, true) then return false end
    wrapper = guard.commands[wrapper.parent]
  end
  return require("lib.guard.pattern")(wrapper, "docker|podman run !" .. shares)
end
