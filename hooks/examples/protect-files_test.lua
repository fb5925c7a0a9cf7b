local check = require("protect-files")

local function use(tool, ...) return check({ tool = tool, paths = { ... } }) end
local function run(command) return check({ tool = "Bash", command = command, paths = {} }) end

return {
  credentials_are_not_even_read = function()
    for _, file in ipairs({ "/p/.env", "/p/a/.ENV.local", "/p/tls.pem", "/home/u/.ssh/id_ed25519", ".env" }) do
      assert(assert(use("Read", file), file):find("credentials"))
    end
  end,

  hook_settings_are_read_only = function()
    for _, file in ipairs({ "/p/.git/hooks/pre-commit", "/p/.claude/settings.json", "/p/airsl.toml" }) do
      assert(use("Read", file) == nil, file)
      assert(assert(use("apply_patch", "/p/a.go", file), file):find("is protected"))
    end
  end,

  redirections_count = function()
    assert(run("echo A=1 >> .env"))
    assert(run("sh -c 'cat > .git/x/../config'"))
    assert(run("cat < .git/HEAD 2>&1; echo .env >> .gitignore") == nil)
  end,

  other_files_pass = function()
    assert(use("Write", "/p/.env.example", "/p/env.go", "/p/.github/ci.yml") == nil)
  end,
}
