-- Keeps a coding agent's tools and commands from reading credentials, and from changing the
-- protected files, which decide which hooks run. It goes by their names.

local WRITERS = " rm unlink shred rimraf trash mv cp install ln rsync tee touch sponge truncate chmod chown sed perl yq dd curl wget find tar unzip "
local INTERPRETERS = " python node deno bun ruby php "
local PRINTS_SECRETS = " gh aws gcloud az security gpg kubectl printenv env set export declare typeset vault op heroku "
local AGENTS = " claude codex gemini qwen copilot cursor-agent claude-code gemini-cli qwen-code code "

local event = airsstack.hook.event()
if event.kind ~= "before_tool" then return end
local guard = require("lib.guard.start")(event, { allow = {}, allow_command = {}, allow_path = {}, secret = {}, protect = {}, ask_instead = {} })
local is_secret = require("lib.guard.credentials")

if event.paths[1] or event.globs and event.globs[1] then require("lib.guard.access").tool(event, guard) end
if event.command then
  guard.each(function(command)
    local program, text = " " .. command.program .. " ", table.concat(command.argv, " ")
    local changes = WRITERS:find(program, 1, true) and not command.only_reads or text:find("^git [rm][mv] ")
      or INTERPRETERS:find(program, 1, true) and (command.input or text:find("%("))
    if changes or command.writes then require("lib.guard.writes")(command, guard, changes) end
    local names_variable = text:find("%${?%u") or (command.input or text):find("[eE][nN][vV][%w.]*[.[({]['\"]?%u%u")
    local names_environment = INTERPRETERS:find(program, 1, true) and (command.input or text):find("%.env")
    local only_sets = next(command.assignments) and command.program == "export" or text:find("^set %-")
    local by_subcommand = text:find("^git credential") or text:find("compose .*config")
    if PRINTS_SECRETS:find(program, 1, true) and not only_sets or names_variable or names_environment or by_subcommand then
      require("lib.guard.tokens")(command, guard)
    end
    if AGENTS:find(program, 1, true) then require("lib.guard.agents")(command, guard) end
    -- A quick look at each word spares most commands the closer one.
    local hidden_glob = text:find("[ /=][.i][^ /]*[*?[]") or text:find("%*%.?[ekp]") -- as in .e*, id_* and *env
    local suspect = arg[1] or hidden_glob or changes and text:find("%(") or command.parent or command.input or command.redirects[1] and event.command:find("<")
    for word in text:gmatch("[^%s=@:,'\"()]+") do
      suspect = suspect or word == guard.home or is_secret(airsstack.path.join(command.cwd or "/", word), guard)
    end
    if suspect then require("lib.guard.reads")(command, guard) end
  end)
end
guard.finish()
