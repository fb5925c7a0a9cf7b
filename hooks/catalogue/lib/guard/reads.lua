-- Commands that show, copy or send the files that they are given. A program that only uses a
-- credential, as ssh -i and docker --env-file do, is not among them.

local access, words = require("lib.guard.access"), require("lib.guard.words")

local SHOWS = " cat tac nl less more bat head tail strings xxd od hexdump base cut sort uniq paste tr rev fold column diff comm vi vim nano view "
  .. "code open pbcopy xclip dd tar zip gzip 7z curl wget http nc openssl sqlite gh "
local SEARCHES = " grep egrep fgrep rg ag ack sed awk gawk jq yq "
local COPIES = " cp scp rsync ln mv aws gsutil rclone "
local CONTAINERS = " docker docker-compose podman nerdctl kubectl oc gcloud "
local INTERPRETERS = " python node deno bun ruby perl php "
local LISTS = " find ls echo printf realpath "
local GIT_SHOWS = " add show diff blame cat-file "
-- These subcommands of openssl make a key, or sign or connect with one, and never print one that they are given.
local USES_KEYS = " x509 req verify genrsa genpkey s_client s_server ca crl ocsp dgst "
local NOT_READ = " --exclude --exclude-dir --ignore --cacert --cert --key --netrc-file -out -keyout -key -CAkey -signkey -A -B -C -m --output "

---@param operands Word[]
---@return Word[] # the source in docker cp and its kin
local function copied_by_subcommand(operands)
  for i, operand in ipairs(operands) do
    if operand.text == "run" or operand.text == "exec" then break end
    if operand.text == "cp" or operand.text == "scp" then
      local source = operands[i + 1]
      return { source and (source.option == "-c" or source.option == "-n") and operands[i + 2] or source }
    end
  end
  return {}
end

---@param command Command
---@return Word[] files
---@return boolean? whole whether it goes into folders
local function files_read(command)
  local program = " " .. command.program .. " "
  local operands, options = words.split(command)
  for i = #operands, 1, -1 do
    local option = operands[i].option or "none"
    local value = NOT_READ:find(" " .. option .. " ", 1, true) or option == "-i" and (program == " scp " or program == " rsync ") or option == "-x" and program == " zip "
    if value or operands[i].text:find("^!") then table.remove(operands, i) end
  end
  for name, value in options:gmatch("%-%-([%a-]+)=(%S+)") do
    if name == "include" or name == "glob" or name == "post-file" then operands[#operands + 1] = { text = value } end
  end
  if SEARCHES:find(program, 1, true) then
    for i, operand in ipairs(operands) do -- The first operand is the pattern.
      if operand.option ~= "-g" and operand.option ~= "--glob" and operand.option ~= "--include" and operand.option ~= "-f" then
        table.remove(operands, i)
        break
      end
    end
    local shows_nothing = program:find("grep") and options:find(" %-%a-[qcl]") or program == " sed " and options:find(" %-i")
      or program == " rg " and (options:find(" %-%-files") or options:find(" %-[qcl] "))
    return shows_nothing and {} or operands, true
  elseif COPIES:find(program, 1, true) then
    local target = table.remove(operands)
    -- A copy whose name still marks it as secret, such as .env.bak, gives nothing away.
    return target and (program == " cp " or program == " mv ") and target.text:find("^[^/]*%.env") and {} or operands, true
  elseif CONTAINERS:find(program, 1, true) then
    return copied_by_subcommand(operands), true
  elseif program == " git " then
    return operands[1] and (GIT_SHOWS:find(" " .. operands[1].text .. " ", 1, true) or options:find(" %-p ")) and operands or {}
  elseif program == " openssl " and operands[1] and USES_KEYS:find(" " .. operands[1].text .. " ", 1, true) then
    return {}
  end
  return SHOWS:find(program, 1, true) and operands or {}, program == " tar " or program == " zip "
end

---@param source Command
---@return string[] # the names or globs that it prints, as far as its words tell
local function names_from(source)
  local names, text = {}, table.concat(source.argv, " ")
  if not LISTS:find(" " .. source.program .. " ", 1, true) and not text:find("^git ls%-files") then return names end
  for _, operand in ipairs(words.split(source)) do
    local option = source.program == "find" and operand.option
    if not option or option:find("name$") and not text:find("[!t] %-i?name") then
      for name in operand.text:gsub("\\[n0]", " "):gmatch("%S+") do names[#names + 1] = name end
    end
  end
  return names
end

---@param command Command
---@param commands Command[]
---@return Command # the command, with the files that xargs or find gives it among its words
local function with_handed_files(command, commands)
  local wrapper = commands[command.parent]
  while wrapper and not (" find xargs parallel "):find(" " .. wrapper.program .. " ", 1, true) do wrapper = commands[wrapper.parent] end
  if not wrapper then return command end
  local source = wrapper.program == "find" and wrapper or commands[wrapper.piped_from]
  while source and source.piped_from and source.program ~= "grep" do source = commands[source.piped_from] end
  local names = source and names_from(source) or {}
  for name in (wrapper.input or ""):gmatch("%S+") do names[#names + 1] = name end
  local argv, at = { table.unpack(command.argv) }, #command.argv + 1
  for i, word in ipairs(argv) do at = word == "{}" and i or at end
  table.move(argv, at, #argv, at + #names)
  return setmetatable({ argv = table.move(names, 1, #names, at, argv) }, { __index = command })
end

---@param command Command
---@param guard Guard
return function(command, guard)
  if guard.text:find("[$<]%(") and require("lib.guard.loading")(command, guard) then return end
  for _, redirect in ipairs(command.redirects) do
    if redirect.op == "<" then access.read(redirect.path or ("/" .. redirect.target), guard) end
  end
  local files, whole = files_read(with_handed_files(command, guard.commands))
  if INTERPRETERS:find(" " .. command.program .. " ", 1, true) then
    local code = require("lib.guard.code")
    for _, call in ipairs(code.calls(code.with_home(code.of(command), guard.home), "open Path readFile readFileSync read readTextFile file_get_contents dotenv_values")) do
      for _, text in ipairs(code.strings(call)) do files[#files + 1] = { text = text } end
    end
  end
  for _, file in ipairs(files) do
    -- As in if=FILE, -F name=@FILE and HEAD:FILE. A URL is no file.
    local text = file.text:gsub("^[%w_]*=?@", ""):gsub("^if=", ""):gsub("^[^/]*:", "")
    if not file.text:find("^%a+://") then access.read(airsstack.path.normalize(airsstack.path.join(command.cwd or "/", text)), guard, whole) end
  end
end
