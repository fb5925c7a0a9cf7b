local options = { allow_multiple_documents = false, multi = false, unsafe = false, upstream = false }
if arg[1] then require("lib.options")(options, { m = "multi" }) end
local rules = {
  multiple_documents = options.multi or options.allow_multiple_documents,
  syntax_only = options.unsafe,
  any_tag = not options.upstream,
  repeats_beside_merge = options.upstream,
}

-- conda, Helm and Cookiecutter fill these in before they read them.
local TEMPLATES = "**/{meta.yaml,templates/**,*cookiecutter*/**}"
-- The tools that read these expect several documents.
local STREAMS = "**/{*.gitlab-ci.yml,.gitlab/**,.clang-format,pnpm-lock.yaml}"

require("lib.syntax")(function(file, read)
  local text = read()
  local problem = airsstack.yaml.check(text, rules)
  if not problem or options.upstream then return problem end
  if text:find("{[{%%]") and airsstack.glob.match(TEMPLATES, file.path) then return nil end
  local may_repeat_keys = airsstack.path.basename(file.path) == ".cirrus.yml" -- for a matrix, or several tasks
  if may_repeat_keys then return airsstack.yaml.check(text, { syntax_only = true }) end
  if not problem.message:find("^a second") then return problem end
  if airsstack.glob.match(STREAMS, file.path) then return airsstack.yaml.check(text, { multiple_documents = true, any_tag = true }) end
  problem.message = problem.message .. '; args = ["--allow-multiple-documents"] allows it'
  return problem
end, options.upstream)
