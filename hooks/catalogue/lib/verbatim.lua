-- Knows the files whose every byte counts, which no fixer may tidy.

local match = airsstack.glob.match

-- Patches, tables and other formats where blanks are data; signed and encrypted text; what a test compares with; and what is built.
local NAMES = "**/*{.{patch,diff,rej,eml,mbox,csv,tsv,psv,tab,ics,vcf,ldif,vtt,pdb,flf,sed,rtf,asc,sig,enc,gpg,age,"
  .. "snap,ambr,golden,expected,out,stdout,stderr,t,txtar,approved.*,verified.*,min.js,min.css,map,gen.*},"
  .. "{help,usage,output,expected}*.txt}"
-- What an editor or a package manager writes, and would write again as it was.
local TOOLS_OWN = "**/*.{resx,designer.cs,designer.vb,sln,pbxproj,storyboard,xib,meta,unity,prefab,asset,lock}"
-- A database remembers each migration's checksum, and refuses one that has changed.
local MIGRATIONS = "**/{{*migration,*migrations,changelog,changelogs,drizzle}/**/*.sql,v[0-9]*__*.sql}"
local FIXTURES = "**/{testdata,test_data,test-data,fixture,fixtures,__fixtures__,snapshots,__snapshots__,golden,cassettes,expected,baselines,corpus}/**"
local TESTS = "**/{test,tests,t,spec,e2e,regress,regression,testsuite,testcases,__tests__,*[._-]{test,tests}}/**"
local PROGRAMS = "**/*.{py,js,jsx,mjs,cjs,ts,tsx,go,rs,java,kt,scala,cs,swift,rb,php,c,cc,cpp,h,hpp,ex,exs,dart,lua,sh,bats}"
local BORROWED = "**/{vendor,vendored,deps,third_party,third-party,node_modules,dist,.yarn}/**"

local has_generated_notice = airsstack.regex.compile([[(?i)@generated|do not edit|auto-?generated]]).is_match

---@param value string|boolean|nil a git attribute
---@return boolean
local function is_on(value) return value == true or value == "true" end

---Tells whether a text starts as a table does: with two lines that tabs divide into as many fields.
---@param head string
---@return boolean
local function is_table(head)
  local first, second = head:match("^([^\n]*)\n([^\n]*)")
  if not first or not first:find("%S\t%S") then return false end
  return first:gsub("[^\t]", "") == second:gsub("[^\t]", "")
end

local verbatim = {}

---Tells whether a file is a test's input or expected output. In a folder of tests, all but the programs are.
---@param file airsstack.file
---@return boolean
function verbatim.is_fixture(file)
  local path = file.path:lower()
  return match(FIXTURES, path) or match(TESTS, path) and not match(PROGRAMS, path)
end

---@param file airsstack.file
---@return boolean
function verbatim.holds(file)
  local attributes, path = file.attributes, file.path:lower()
  if attributes.text == false or attributes.diff == false then return true end
  if is_on(attributes["linguist-generated"]) or is_on(attributes["linguist-vendored"]) then return true end
  for _, names in ipairs({ NAMES, TOOLS_OWN, MIGRATIONS, BORROWED }) do
    if match(names, path) then return true end
  end
  local is_unknown_format = airsstack.path.ext(path) ~= "" and not file.has_known_name()
  if is_unknown_format or verbatim.is_fixture(file) then return true end
  local head = file.read(0, 4096)
  local is_patch = head:find("%f[^\n%z]%-%-%- [^\n]*\n%+%+%+ [^\n]*\n@@ %-%d") ~= nil
  return is_patch or is_table(head) or has_generated_notice(head:sub(1, 500))
end

return verbatim
