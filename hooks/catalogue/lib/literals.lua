-- Finds the parts of a source file where blanks at the end of a line are content, such as a string of several lines.
--
-- This is no parser. It knows only enough of each language to step over comments and strings.
-- Ruby, Perl and Elixir have too many ways to quote for that, so they count as unknown.

---Reads one construct at text[at]. It returns the construct's last position, or nil if none starts there.
---@alias Reader fun(text: string, at: integer): integer?

---@param text string
---@param at integer
---@return integer position of the last character on that line
local function line_end(text, at) return (text:find("\n", at, true) or #text + 1) - 1 end

---@param text string
---@param at integer
---@return string
local function line_before(text, at)
  local before = text:sub(math.max(at - 200, 1), at - 1)
  return before:match("^.*\n(.*)") or before
end

---@param opener string
---@return Reader
local function line_comment(opener)
  return function(text, at) return text:sub(at, at + #opener - 1) == opener and line_end(text, at) or nil end
end

---Reads from an opener to its closer, with no escapes.
---@param opener string
---@param closer string
---@return Reader
local function raw(opener, closer)
  return function(text, at)
    if text:sub(at, at + #opener - 1) ~= opener then return nil end
    return select(2, text:find(closer, at + #opener, true)) or #text
  end
end

---Reads a string in which a backslash escapes.
---@param quote string
---@param one_line? boolean a quote that is not closed on its line opens nothing
---@param mark? string what escapes, if not a backslash
---@return Reader
local function escaped(quote, one_line, mark)
  mark = mark or "\\"
  local stops = "[$" .. mark .. quote:sub(1, 1) .. (one_line and "\n]" or "]")
  return function(text, at)
    if text:sub(at, at + #quote - 1) ~= quote then return nil end
    local stop = text:find(stops, at + #quote)
    while stop do
      local found = text:sub(stop, stop)
      if found == "\n" then return nil end
      if text:sub(stop, stop + #quote - 1) == quote then return stop + #quote - 1 end
      if found == mark then stop = stop + 1 end
      if found == "$" and quote == "`" then stop = select(2, text:find("^%b{}", stop + 1)) or stop end
      stop = text:find(stops, stop + 1)
    end
    return not one_line and #text or nil
  end
end

---Reads a string whose closer depends on how it opens.
---@param closer_for fun(before: string, rest: string): string? gets a little of the text on each side of the first character
---@return Reader
local function delimited(closer_for)
  return function(text, at)
    local closer = closer_for(text:sub(math.max(at - 8, 1), at - 1), text:sub(at, at + 20))
    return closer and (select(2, text:find(closer, at + 1, true)) or #text)
  end
end

---@type Reader
local function heredoc(text, at)
  local word = text:match("^<<[-~<]? *['\"\\]?([%w_!][%w_.!-]*)", at)
  return word and select(2, text:find("\n[ \t]*" .. word:gsub("%p", "%%%0") .. "%f[\r\n;,)%z]", at))
end

---@type Reader
local function regex_literal(text, at)
  if not text:sub(math.max(at - 2, 1), at - 1):find("[(,=:] ?$") then return nil end
  return escaped("/", true)(text, at)
end

---@type Reader
local function character(text, at) return select(2, text:find("^'\\?.'", at)) end

---Reads a character that takes the meaning from the next one.
---@param mark string
---@return Reader
local function escape(mark)
  return function(text, at) return text:sub(at, at) == mark and at + 1 or nil end
end

---@type Reader
local function shell_comment(text, at) return text:sub(at - 1, at - 1):find("^%s?$") and line_comment("#")(text, at) or nil end

---@type Reader
local function yaml_block(text, at)
  local stop = select(2, text:find("^[|>][-+%d]*[ \t]*\r?\n", at)) or select(2, text:find("^[|>][-+%d]*[ \t]+#[^\n]*\n", at))
  if not stop then return nil end
  local indent = #line_before(text, at):match("^ *")
  while stop < #text and (text:find("^[ \t\r]*\n", stop + 1) or #text:match("^ *", stop + 1) > indent) do
    stop = line_end(text, stop + 1) + 1
  end
  return stop
end

---@type Reader
local function code_fence(text, at)
  local fence = text:match("^```+", at) or text:match("^~~~+", at)
  if not fence or line_before(text, at):find("%S") then return nil end
  return select(2, text:find("\n[ \t]*" .. fence, at)) or #text
end

---@type Reader
local function rest_of_line(text, at) return line_end(text, at) + 1 end

---@type Reader
local function assigned_value(text, at) return text:sub(at, at) == "=" and rest_of_line(text, at) or nil end

---Reads the rows of a PostgreSQL dump, where a tab at the end stands before an empty field.
---@type Reader
local function copied_rows(text, at)
  if not text:find("^;", at) or not line_before(text, at):lower():find("from stdin") then return nil end
  return select(2, text:find("\n\\.", at, true)) or #text
end

---Reads one of PostgreSQL's strings between dollar signs.
---@type Reader
local function dollar_quoted(text, at)
  local tag = text:match("^%$[%a_]*%$", at)
  return tag and raw(tag, tag)(text, at)
end

---Reads the text of an XML element. Blanks alone between two tags are layout.
---@type Reader
local function element_text(text, at) return select(2, text:find("^>%s*[^%s<][^<]*", at)) end

local rust_raw = delimited(function(before, rest)
  local hashes = before:match("r(#*)$")
  return hashes and rest:find('^"') and '"' .. hashes
end)

local cpp_raw = delimited(function(before, rest)
  local tag = rest:match('^"(%w*)%(')
  return tag and before:find("R$") and ")" .. tag .. '"'
end)

local verbatim_string = delimited(function(before, rest) return before:find("@%$?$") and rest:find('^"') and '"' end)

local lua_long = delimited(function(_, rest)
  local level = rest:match("^%[(=*)%[")
  return level and "]" .. level .. "]"
end)

local double, single = escaped('"', true), escaped("'", true)
local slashes, hash, block_comment = line_comment("//"), line_comment("#"), raw("/*", "*/")
local pre, textarea = raw("<pre", "</pre>"), raw("<textarea", "</textarea>")

-- Each language has its extensions, the characters at which a construct may start, and its readers, in order.
local LANGUAGES = {
  { "py pyi pyx bzl bazel star toml graphql gql", "[#\"']", hash, escaped('"""'), escaped("'''"), double, single },
  { "js jsx mjs cjs ts tsx mts cts", "[/\"'`]", slashes, block_comment, regex_literal, double, single, escaped("`") },
  { "vue svelte astro", "[/\"'`<]", slashes, block_comment, regex_literal, double, single, escaped("`"), pre, textarea },
  { "go", "[/\"'`]", slashes, block_comment, double, single, raw("`", "`") },
  {
    "java kt kts scala swift groovy gradle jenkinsfile dart", "[/\"']",
    slashes, block_comment, raw('"""', '"""'), raw("'''", "'''"), double, single,
  },
  { "cs", "[/\"']", slashes, block_comment, raw('"""', '"""'), verbatim_string, double, single },
  { "c h cc cpp cxx hh hpp m mm", "[/\"']", slashes, block_comment, cpp_raw, double, single },
  { "rs", "[/\"']", slashes, block_comment, rust_raw, escaped('"'), character },
  { "sh bash zsh bats", "[#\"'<\\]", escape("\\"), shell_comment, heredoc, escaped('"'), raw("'", "'") },
  { "tf tfvars hcl dockerfile containerfile", "[#\"'<]", hash, heredoc, double, single },
  { "php", "[/#\"'<]", slashes, block_comment, hash, heredoc, escaped('"'), escaped("'") },
  { "sql", "[-/'\"$;]", line_comment("--"), block_comment, copied_rows, dollar_quoted, raw("'", "'"), raw('"', '"') },
  {
    "ps1 psm1 psd1", "[<#@\"'`]",
    raw("<#", "#>"), hash, escape("`"), raw('@"', '\n"@'), raw("@'", "\n'@"), escaped('"', false, "`"), raw("'", "'"),
  },
  { "nix", "[#/\"']", hash, block_comment, raw("''", "''"), escaped('"') },
  { "r", "[#\"']", hash, escaped('"'), escaped("'") },
  { "clj cljs cljc edn el lisp scm", "[;\"\\]", escape("\\"), line_comment(";"), escaped('"') },
  { "lua", "[-\"'[]", raw("--[[", "]]"), line_comment("--"), lua_long, double, single },
  { "yaml yml", "[|>]", yaml_block },
  { "md markdown mdown mkd mdx mdc rmd qmd", "[`~]", code_fence },
  { "html htm", "<", pre, textarea, raw("<script", "</script>") },
  {
    "xml xaml axaml resw xlf xliff", "[<:>]",
    raw("<![CDATA[", "]]>"), raw(':space="preserve"', "</"), raw("<target", "</target>"), element_text,
  },
  { "makefile gnumakefile mk", "[=d]", raw("define ", "endef"), assigned_value },
  { "properties", "[=:]", rest_of_line },
  { "bat cmd", "=", rest_of_line },
  { "vim vimrc", "%f[%a]%a*map ", rest_of_line },
}

-- How the name of a program after #! ends, and the extension of its language.
local INTERPRETERS = { sh = "sh", python = "py", node = "js", php = "php" }

---@param path string
---@param text string
---@return table? language
local function language_of(path, text)
  local name = path:lower():match("[^./]*$")
  for interpreter, extension in pairs(INTERPRETERS) do
    if text:find("^#![^\n]*" .. interpreter .. "%f[%A][^/\n]*\n") then name = extension end
  end
  for _, language in ipairs(LANGUAGES) do
    if (" " .. language[1] .. " "):find(" " .. name .. " ", 1, true) then return language end
  end
end

---@param language table
---@param text string
---@param at integer
---@return integer last the last position of the construct at text[at], or at if there is none
---@return boolean is_literal
local function read_construct(language, text, at)
  for i = 3, #language do
    local last = language[i](text, at)
    if last then return last, language[i] ~= block_comment end
  end
  return at, false
end

-- The formats in which no string spans lines. CMake's lists only look like one.
local PLAIN = "**/{*.{txt,rst,css,scss,less,json,jsonc},.gitignore,.gitattributes,.dockerignore}"
local CMAKE = "**/cmakelists.txt"

-- In an unknown language, any sign but those of a plain sentence may open a string, and nothing is known to close it.
local POSSIBLE_OPENER = "[^%w%s\128-\255.,:;!?#*_-]"

---@param path string
---@param text string
---@return integer? position from which a file in an unknown language may be a literal
local function first_doubt(path, text)
  local is_plain = airsstack.glob.match(PLAIN, path:lower()) and not airsstack.glob.match(CMAKE, path:lower())
  return not is_plain and text:find(POSSIBLE_OPENER) or nil
end

-- Nobody writes a larger source file by hand, and reading one would pass a hook's ceiling.
local LARGEST = 256 * 1024

---Returns a test of whether the line break at a position may be inside a literal. Ask it about positions in rising order.
---@param path string
---@param text string
---@return fun(position: integer): boolean
return function(path, text)
  local language = language_of(path, text)
  if not language or #text > LARGEST then
    local doubt = language and 0 or first_doubt(path, text) or math.huge
    return function(position) return doubt < position end
  end
  local first, last, is_literal = 0, 0, false
  return function(position)
    while last < position do
      first = text:find(language[2], last + 1)
      if not first then
        first, last = math.huge, math.huge
      else
        last, is_literal = read_construct(language, text, first)
      end
    end
    return first < position and is_literal
  end
end
