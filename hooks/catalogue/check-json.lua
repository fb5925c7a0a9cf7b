local json = airsstack.json
local upstream = arg[1] and require("lib.options")({ upstream = false }).upstream

-- The tools that read these files allow comments.
local COMMENTED = "**/{{.vscode,.devcontainer,.codesandbox,.zed,.cursor,.gemini,.qwen}/**,*{ts,js}config*.json,appsettings*.json,.*rc,.*rc.json,{,.}{"
  .. "api-extractor,babel.config,biome,cspell,deno,devcontainer,devcontainer-feature,dprint,global,host,knip,language-configuration,"
  .. "launchSettings,markdownlint,nx,omnisharp,opencode,project,pyrightconfig,renovate,rush,*-color-theme,tsdoc,tslint,turbo,typedoc,"
  .. "wrangler}.json}"

---@param file airsstack.file
---@return boolean
local function may_have_comments(file)
  local language = tostring(file.attributes["linguist-language"]):lower()
  local is_declared = language == "jsonc" or language == "json5" or language:find("^json.with.comments$") ~= nil
  return is_declared or airsstack.glob.match(COMMENTED, file.path) or file.read():find('"compilerOptions"%s*:') ~= nil
end

require("lib.syntax")(function(file, read)
  local problem = json.check(read)
  if not problem then return nil end
  local ran, remaining = pcall(json.check, read, { non_finite = true, comments = not upstream })
  if not ran then return problem end -- the file is too large to parse twice
  if remaining or upstream or may_have_comments(file) then return remaining end
  problem = json.check(read, { non_finite = true })
  if problem then problem.message = "JSON allows no comment, and no comma after the last member" end
  return problem
end, upstream)
