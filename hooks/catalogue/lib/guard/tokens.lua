-- Commands that print a credential which is not in a file.

local WHY = "This prints a credential, which would then be in the conversation. Let the program that needs it read it, or ask the user."

local LISTS_ALL = ",set,export,export -p,declare,declare -p,declare -x,typeset,typeset -p,typeset -x,"
local SHOWS = " cat tee base xxd od rev sort uniq head tail less more column tr nl "
local SEEKS_SECRETS = "(?i)^(curl|nc) |secret|token|key|passw"
local INTERPRETERS = " python node deno bun ruby perl php awk jq "

local check = require("lib.guard.rules")({
  { name = "credentials", why = WHY, ask = [[
    gh auth token
    gh auth status -t|--show-token
    git credential fill
    aws configure get *secret*|*token*
    aws configure export-credentials
    aws secretsmanager get-secret-value
    aws ssm --with-decryption
    gcloud auth ... print-*-token
    gcloud secrets versions access
    az account get-access-token
    az keyvault secret show
    security find-*-password -w|-g
    security dump-keychain|export
    gpg --export-secret*
    kubectl get secret|secrets|secret/* -o|-o*|--output !name|wide
    kubectl config view --raw
    vault kv get
    op read
    heroku auth:token]] },
})

---@param name string
---@return boolean
local function is_secret(name)
  if name:find("PUBLIC") or name:find("CACHE") then return false end
  return (name:find("SECRET") or name:find("TOKEN$") or name:find("PASSWORD$") or name:find("_KEY$")) ~= nil
end

---@param command Command
---@param line string
---@return boolean # whether it prints every variable, or a config with the variables filled in
local function lists_variables(command, line)
  local matches = require("lib.guard.pattern")
  if command.program == "env" then return not command.wraps and not matches(command, "env -i|--help|--version") end
  if command.program == "printenv" then return not line:find(" [^-]") end
  local with_values = " !-q|--quiet|--services|--volumes|--images|--profiles|--networks|--hash|-o|--output|--help"
  return LISTS_ALL:find("," .. line .. ",", 1, true) ~= nil
    or matches(command, "docker|podman compose config" .. with_values) or matches(command, "docker-compose|podman-compose config" .. with_values)
end

---@param command Command
---@return boolean # whether the values that it prints reach the agent, or are searched for secrets
local function shows_values(command)
  for _, redirect in ipairs(command.redirects) do
    if redirect.op:find(">") and redirect.path and (redirect.fd or "1") == "1" then return false end
  end
  local reader = command.piped_to
  if not reader then return true end
  local line = table.concat(reader.argv, " ")
  if airsstack.regex.is_match(SEEKS_SECRETS, line) then return true end
  local passes_on = SHOWS:find(" " .. reader.program .. " ", 1, true) or line:find("^grep %-%a-v")
  return passes_on and shows_values(reader) or false
end

---@param command Command
---@param guard Guard
return function(command, guard)
  local line, reader = table.concat(command.argv, " "), command.piped_to and table.concat(command.piped_to.argv, " ")
  local passes_on = reader and not command.piped_to.piped_to and not command.piped_to.writes and SHOWS:find(" " .. command.piped_to.program .. " ", 1, true)
  local names_bare = command.program == "printenv" or line:find("^declare %-p ") or line:find("^typeset %-p ")
  if lists_variables(command, line) then
    if shows_values(command) then
      guard.stop("ask", "credentials", "This prints every variable, and some may be credentials. Print those that you need by name, or ask the user.")
    end
  elseif reader and reader:find("%-%-password%-stdin") or command.writes and command.program ~= "gpg" or guard.text:find("$(" .. line, 1, true) then
    return -- The credential goes to a program or a file, and is not shown.
  elseif command.program == "echo" or command.program == "printf" or names_bare then
    for name, after in line:gmatch(names_bare and " ([%u%d_]+)()" or "%${?([%u%d_]+)(:?%+?)") do
      if is_secret(name) and after ~= ":+" and (not reader or passes_on) then guard.stop("ask", "credentials", WHY) end
    end
  elseif INTERPRETERS:find(" " .. command.program .. " ", 1, true) then
    if (not reader or passes_on) and require("lib.guard.prints")(command, is_secret) then guard.stop("ask", "credentials", WHY) end
  else
    check(command, guard)
  end
end
