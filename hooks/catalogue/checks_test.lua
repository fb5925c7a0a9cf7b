-- The checks and fixers for git, on made-up events. tests/catalogue_checks_test.go has them under real git.

local sha = airsstack.hash.sha256

-- Made up, and put together here so that this file holds no secret.
local TOKEN = "npm_" .. sha("a"):sub(1, 36)
local KEY = ("-----%s PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"):format("BEGIN", sha("b"))
local OURS, THEIRS, MIDDLE = ("<"):rep(7) .. " a\n", (">"):rep(7) .. " b\n", ("="):rep(7) .. "\n"
local FIXERS = { "trailing-whitespace", "end-of-file-fixer", "mixed-line-ending", "fix-byte-order-marker" }
local PIECE = 2 * 1024 * 1024 -- as in lib/content.lua

---@param name string
---@param event table with the files in its list part
---@return airsstack.TestResult
local function run(name, event)
  local files = table.move(event, 1, #event, 1, {})
  for i in ipairs(files) do event[i] = nil end
  event.files, event.fix, event.host = files, true, event.host or "git:pre-commit"
  local result = airsstack.test.run(name .. ".lua", event)
  assert(result.verdict ~= "error", result.reason)
  return result
end

---Runs a check, and compares the places of its problems.
---@param name string
---@param places string such as "a:1 b"
---@param event table
---@return airsstack.TestResult
local function finds(name, places, event)
  local result, got = run(name, event), {}
  for i, problem in ipairs(result.problems) do got[i] = (problem.path or "-") .. (problem.line and ":" .. problem.line or "") end
  assert(table.concat(got, " ") == places, ("%s found %q: %s"):format(name, table.concat(got, " "), result.reason))
  return result
end

---@param path string
---@param content? string
---@param more? table
---@return table
local function file(path, content, more)
  more = more or {}
  more.path, more.content = path, content
  return more
end

return {
  fixers_leave_all_but_text_alone = function()
    local messy = "\u{FEFF}a \r\nb\nc"
    for _, name in ipairs(FIXERS) do
      local changed = run(name, {
        file("text", messy), file("zero", messy .. "\0"), file("a.PDF", messy), file("noise", messy .. "\1\255"),
        file("marked", messy, { attributes = { binary = true } }), file("link", messy, { kind = "symlink" }),
      }).files
      assert(next(changed) == "text" and next(changed, "text") == nil, name)
    end
  end,

  fixers_leave_the_files_whose_every_byte_counts = function()
    local messy = "\u{FEFF}a\t \r\nb\nc"
    for _, name in ipairs(FIXERS) do
      local event = {
        file("tests/a.py", messy), file("unnamed", "x\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n \r\n-" .. messy),
        file("made", messy, { attributes = { ["linguist-generated"] = "true" } }), file("no-diff", messy, { attributes = { diff = false } }),
      }
      for path in ("a.patch A.TSV a.snap a.verified.txt x/testdata/a.py tests/expected.txt vendor/a.c"):gmatch("%S+") do
        event[#event + 1] = file(path, messy)
      end
      local changed = run(name, event).files
      assert(next(changed) == "tests/a.py" and next(changed, "tests/a.py") == nil, name .. " " .. airsstack.json.encode(changed))
    end
  end,

  fixers_obey_editorconfig_and_attributes = function()
    local config = "[keep/**]\ntrim_trailing_whitespace = false\ninsert_final_newline = false\ncharset = utf-8-bom\n[*.win]\nend_of_line = crlf\n"
    for _, case in ipairs({
      { "trailing-whitespace", "keep/a", "a \n" },
      { "trailing-whitespace", "a", "a \n", attributes = { whitespace = false } },
      { "trailing-whitespace", "a", "a \n", attributes = { whitespace = "tab-in-indent,-blank-at-eol" } },
      { "trailing-whitespace", "a", "a \n", "a\n", attributes = { whitespace = "-blank-at-eof" } },
      { "end-of-file-fixer", "keep/a", "a" },
      { "end-of-file-fixer", "a", "a\n\n", attributes = { whitespace = "-blank-at-eof" } },
      { "end-of-file-fixer", "a", "a\r\nb", "a\r\nb\r\n" },
      { "end-of-file-fixer", "a.win", "a", "a\r\n" },
      { "end-of-file-fixer", "a.win", "a", "a\n", attributes = { text = "auto" } },
      { "end-of-file-fixer", "db/password.txt", "a" },
      { "end-of-file-fixer", "templates/subject.html", "a" },
      { "fix-byte-order-marker", "keep/a", "\u{FEFF}a" },
      { "fix-byte-order-marker", "a.ps1", "\u{FEFF}é" },
      { "mixed-line-ending", "a.win", "a\nb\nc\r\nd", "a\r\nb\r\nc\r\nd" },
      { "mixed-line-ending", "a", "a\r\nb\r\nc\n", "a\nb\nc\n", attributes = { eol = "lf" } },
      { "mixed-line-ending", "a", "a\r\nb\n", attributes = { text = false } },
      { "mixed-line-ending", "a.bat", "a\r\n", attributes = { eol = "crlf" }, args = { "--fix=lf" } },
      { "mixed-line-ending", "a", "50%\r100%\nb\n" },
    }) do
      local name, path, before, after = table.unpack(case)
      local got = run(name, { file(path, before, { attributes = case.attributes }), file(".editorconfig", config), args = case.args }).files[path]
      assert(got == after, ("%s made %q of %q in %s"):format(name, got, before, path))
    end
    finds("trailing-whitespace", "a", { file("a", "a \n"), file(".editorconfig", "[[a]\nb = c\n") })
  end,

  blanks_that_are_content_stay = function()
    -- · is a blank that stays, and ° one that goes.
    for path, marked in pairs({
      ["a.mdx"] = "break··°\nnone°\n```diff\n·\n```\nend°\n",
      ["a.py"] = "# it's°\na = '\"\"\"'°\nb = \"\"\"x\\\"\"\"·\n·\n\"\"\"°\n",
      ["a.go"] = "/* `°\n*/ a := '`'°\nb := `x\\`°\nc := `·\n`°\n",
      ["a.ts"] = "a(/`/)°\nb = `${c(`d`)}·\n`°\n<p>it's</p>°\n",
      ["a.rs"] = "fn a<'b>() { '\"' }°\nc = r#\"\"·\n\"#;°\nd = \"·\n\";°\n",
      ["a.cs"] = "a = @\"\\·\nb·\n\";°\n",
      ["a.cpp"] = "a = R\"x(\"·\n)x\";°\n",
      ["a.yml"] = "a: |\n  b·\n··\n  c·\nd: e°\n",
      ["bin/run"] = "#!/bin/sh\n# it's°\ncat <<'END'\na·\nEND\necho $#°\necho b\\·\n",
      ["Makefile"] = "space := $(empty)·\nall:°\n",
      [".gitignore"] = "Icon\r\r\n\f\na°\n",
    }) do
      for _, ending in ipairs({ "\n", "\r\n" }) do
        local text = marked:gsub("\n", ending):gsub("·", " ")
        local got = run("trailing-whitespace", { file(path, (text:gsub("°", " "))) }).files[path]
        assert(got == text:gsub("°", ""), ("%s: %q"):format(path, got))
      end
    end
  end,

  a_piece_may_end_anywhere = function()
    for shift = 0, 5 do
      local clean = ("x"):rep(PIECE - shift) .. ("a b\r\n"):rep(10000)
      for _, name in ipairs({ "trailing-whitespace", "mixed-line-ending" }) do assert(next(run(name, { file("a", clean) }).files) == nil, name) end
      assert(#run("trailing-whitespace", { file("a", ("x"):rep(PIECE - shift) .. " \r\n" .. clean) }).files.a == #clean + PIECE - shift + 2)
      local lines = ("x"):rep(PIECE - 4 - shift) .. "\n\n" .. OURS .. TOKEN .. "\n" .. KEY .. ("y"):rep(PIECE) .. "\n" .. TOKEN
      finds("secrets", "a:4 a:5 a:9", { file("a", lines) })
      finds("check-merge-conflict", "a:3", { file("a", lines) })
    end
  end,

  secrets_judges_added_lines_and_never_shows_one = function()
    local old = "a = " .. TOKEN .. " \r\n" .. KEY
    local result = finds("secrets", "new:2 changed:1 copied:6", {
      file("new", "\n" .. TOKEN),
      file("kept", "more\na = " .. TOKEN .. "\n" .. KEY, { previous = old }),
      file("changed", "b = " .. TOKEN, { previous = old }),
      file("copied", old .. "\na = " .. TOKEN, { previous = old }),
      file("merged", TOKEN, { status = "merged" }),
    })
    assert(result.problems[1].message == "an npm token" and not airsstack.json.encode(result):find(TOKEN, 1, true))
  end,

  secrets_can_allow_a_line_and_add_a_rule = function()
    local text = "\u{FEFF}acme_123\r\n" .. TOKEN .. " # secrets:allow\nfixture " .. TOKEN .. "\nacme_4 secrets:allow"
    finds("secrets", "a:3", { file("a", text) })
    local result = finds("secrets", "a:1", { file("a", text), args = { "--allow=^fixture", "--rule", "an Acme key=^acme_\\d+" } })
    assert(result.problems[1].message == "an Acme key")
  end,

  secrets_takes_a_random_value_in_a_test_for_a_fixture = function()
    local guess = "JWT_SECRET=" .. sha("e")
    finds("secrets", ".env:1 latest/contest.py:1 tests/b:1", {
      file(".env", guess), file("latest/contest.py", guess), file("tests/a", guess), file("src/a.test.ts", guess), file("tests/b", TOKEN),
    })
  end,

  private_keys_need_a_body = function()
    finds("detect-private-key", "key:1 wide:2 age:1", {
      file("key", KEY, { previous = KEY }), file("wide", "\254\255" .. ("\n" .. KEY):gsub(".", "\0%0")),
      file("age", "AGE-SECRET-KEY-1" .. sha("c"):upper():sub(1, 58)), file("header", KEY:match("^.-\n")), file("token", TOKEN),
    })
  end,

  conflict_markers = function()
    local whole = OURS .. "Ours\n" .. MIDDLE .. THEIRS
    local example = "```diff\n" .. whole .. "```\n"
    finds("check-merge-conflict", "a:1 a:3 a:4 one:2 middle:2 long:1 after.md:7", {
      file("a", "\u{FEFF}" .. whole:gsub("\n", "\r\n")), file("one", "x\n" .. THEIRS), file("middle", "f()\n" .. MIDDLE),
      file("long", ("<"):rep(12) .. " a\n" .. whole, { attributes = { ["conflict-marker-size"] = "12" } }),
      file("after.md", example .. OURS), file("fenced.md", example), file("title.md", "a title\n" .. MIDDLE),
      file("doc.py", "Returns\n" .. MIDDLE .. ">>> f()\n"), file("fixture", whole .. "x", { previous = whole }),
    })
    finds("check-merge-conflict", "cr:2 ended:2", { file("cr", ("x\n" .. THEIRS .. "y"):gsub("\n", "\r") .. ""), file("ended", "x\r" .. THEIRS) })
    finds("secrets", "cr:2", { file("cr", "# secrets:allow\r" .. TOKEN .. "\r") })
    finds("check-merge-conflict", "a.md:2 a.md:4 a.md:5", { file("a.md", example), file("b.rst", "Heading\n" .. MIDDLE), merging = true })
    finds("check-merge-conflict", "a:1", { file("a", OURS, { previous = OURS }), args = { "--assume-in-merge" } })
  end,

  large_files_count_when_they_are_new = function()
    local large = ("x"):rep(1025)
    for places, flag in pairs({ ["new"] = "--maxkb=1", ["new moved"] = "--enforce-all" }) do
      finds("check-added-large-files", places, {
        file("new", large), file("moved", large, { status = "renamed" }), file("fits", large:sub(2)), args = { "--maxkb", "1", flag },
      })
    end
  end,

  json_may_have_comments_where_its_tool_allows_them = function()
    local commented = '{\n// a\n"url": "//x", /* b */ "list": [1,],\n}'
    local result = finds("check-json", "a[1].json:2 tsconfig.json:2", {
      file("a[1].json", commented), file("tsconfig.json", '// a\n{"a": [,]}'), file("web/turbo.json", commented), file("deno.json", commented),
      file(".devcontainer.json", commented), file(".vscode/a.json", commented), file("link.json", "a", { kind = "symlink" }),
      file("module.json", "", { kind = "submodule" }), file("base.tsconfig.json", commented), file("biome.json", commented),
      file("config/base.json", '// a\n{"compilerOptions": {}}'),
      file("declared.json", commented, { attributes = { ["linguist-language"] = "JSON-with-Comments" } }),
    })
    assert(result.problems[1].message:find("^JSON allows no comment"))
    assert(result.problems[1].message:find([=[exclude = ["a\\[1\\].json"]]=], 1, true), result.problems[1].message)
  end,

  yaml_may_be_a_template_or_have_its_tools_tags = function()
    finds("check-yaml", "twice.yaml:2 b.yaml:1 meta.yaml:2", {
      file("a.yaml", "a: !Ref b\nc: !vault |\n  d\ne: !reset []"), file("twice.yaml", "a: !Ref b\na: 1"), file("b.yaml", "a: {{ b }}"),
      file("meta.yaml", "a: 1\na: 2"), file("recipe/meta.yaml", "{% set a = 1 %}\n"), file(".gitlab-ci.yml", "spec: {}\n---\na: !reference [b]"),
    })
  end,

  names_that_differ_in_case = function()
    finds("check-case-conflict", "readme Src/b É/a", {
      file("readme"), file("Src/b"), file("É/a"), file("è"), file("lib/c"), file("old", "", { previous = "" }),
      tracked = { "README", "src/a", "é", "lib/a", "OLD", "x", "X" },
    })
  end,

  names_that_windows_refuses = function()
    finds("check-illegal-windows-names", "a/Nul.txt COM¹ b./c d? e ", {
      file("a/Nul.txt"), file("COM¹"), file("b./c"), file("d?"), file("e "), file("console.c"), file("x/.aux"), file("com10"), file("é f"),
    })
  end,

  shebangs_and_modes = function()
    local executable = "executable"
    finds("check-executables-have-shebangs", "a:1", {
      file("a", "ls", { kind = executable }), file("b", "#!/bin/sh", { kind = executable }), file("c", "\127ELF\0", { kind = executable }), file("d", "ls"),
    })
    finds("check-shebang-scripts-are-executable", "a:1", {
      file("a", "#!/bin/sh"), file("b", "#!/bin/sh", { kind = executable }), file("lib.rs", "#![no_std]"), file("empty", ""),
    })
  end,

  protected_branches = function()
    for verdict, events in pairs({
      deny = { { branch = "main" }, { branch = "dev", args = { "-b", "dev" } }, { branch = "release/1", args = { "-prel" } } },
      pass = { { branch = "topic" }, { branch = "main", args = { "--branch=dev" } }, { branch = "prerelease", args = { "-p", "rel" } }, {} },
    }) do
      for _, event in ipairs(events) do assert(run("no-commit-to-branch", event).verdict == verdict, event.branch) end
    end
    local id, zero = sha("d"):sub(1, 40), ("0"):rep(40)
    local refs = ("a ID refs/heads/main ID\n(delete) " .. zero .. " refs/heads/release/1 ID\na ID refs/tags/main ID\n"):gsub("ID", id)
    assert(finds("protect-branch", "-", { host = "git:pre-push", stdin = refs }).problems[1].message:find("^main is protected"))
    assert(finds("protect-branch", "-", { host = "git:pre-push", stdin = refs, args = { "-b", "release/*" } }).problems[1].message:find("deleted"))
  end,

  deny_pattern_gives_each_line = function()
    finds("deny-pattern", "a:1 a:3", { file("a", "\u{FEFF}todo\r\n todo\r\nTODO"), file("b", "todo\n\0"), args = { "-i", "^todo$" } })
    assert(finds("deny-pattern", "a:2", { file("a", "\n-x"), args = { "--message=no", "--", "-x" } }).problems[1].message == "no")
  end,

  conventional_commit = function()
    for _, case in ipairs({
      { "pass", "feat(a/b)!: é\n\nbody" }, { "pass", "\u{FEFF}fix: a\r\n" }, { "pass", "Merge branch 'x'" }, { "pass", "fixup! x" },
      { "form", "fixed it" }, { "form", "fix:a" }, { "form", "fix(): a" }, { "form", "wip\nfix: a" }, { "empty", "\n" },
      { "types", "Fix: a" }, { "types", "fix: a", "--types=wip,i18n" }, { "pass", "i18n: a", "--types=wip, i18n" },
      { "scopes", "fix(ui,db): a", "--scopes=ui" }, { "pass", "fix(ui, db): a", "--scopes=db,ui" }, { "needs a scope", "fix: a", "--require-scope" },
      { "pass", "fix: éé", "--max-length=7" }, { "has 8", "fix: ééé", "--max-length=7" }, { "has 101", "fix: " .. ("a"):rep(96) },
    }) do
      local result = run("conventional-commit", { file("message", case[2]), host = "git:commit-msg", args = { case[3] or "--", "message" } })
      assert(result.verdict == case[1] or result.verdict == "deny" and result.reason:find(case[1]), case[2] .. ": " .. result.reason)
    end
  end,
}
