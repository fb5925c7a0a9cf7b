-- Knows the files whose every byte counts, which no fixer may tidy.

-- Patches, tables, calendars and signed text; what a test compares with; and what is generated, or someone else's.
local NAMES = "**/*.{patch,diff,rej,eml,mbox,csv,tsv,psv,tab,ics,vcf,asc,sig,rtf,"
  .. "snap,ambr,golden,expected,out,stdout,stderr,t,txtar,approved.*,verified.*,min.js,min.css,js.map,css.map}"
local FOLDERS = "**/{testdata,test_data,test-data,fixture,fixtures,__fixtures__,snapshots,__snapshots__,golden,cassettes,"
  .. "vendor,vendored,third_party,third-party,node_modules,.yarn}/**"
-- In a folder of tests, a file that is not a program is an input or an expected output.
local TESTS = "**/{test,tests,spec,__tests__,*.test,*.tests}/**"
local PROGRAMS = "**/*.{py,js,jsx,mjs,cjs,ts,tsx,go,rs,java,kt,scala,cs,swift,rb,php,c,cc,cpp,h,hpp,ex,exs,dart,lua,sh,bats}"

---@param value string|boolean|nil a git attribute
---@return boolean
local function is_on(value) return value == true or value == "true" end

---@param file airsstack.file
---@return boolean
return function(file)
  local attributes, path, match = file.attributes, file.path:lower(), airsstack.glob.match
  if attributes.diff == false or is_on(attributes["linguist-generated"]) or is_on(attributes["linguist-vendored"]) then return true end
  if match(NAMES, path) or match(FOLDERS, path) then return true end
  if match(TESTS, path) and not match(PROGRAMS, path) then return true end
  local head = file.read(0, 4096)
  return head:find("%f[^\n%z]%-%-%- [^\n]*\n%+%+%+ [^\n]*\n@@ %-%d") ~= nil -- a patch under another name
end
