-- The coding agents' own commands, which change their settings without naming a file.

return require("lib.guard.rules")({
  { name = "protected", why = "This gives a coding agent more to run, or fewer checks. Ask the user.", ask = [[
    claude mcp add|add-*|enable
    claude plugin|plugins|extension|extensions install|i|link|enable|add
    claude plugin|plugins marketplace add
    claude config set|add|remove
    claude hooks disable|disable-all|migrate
    claude --dangerously-*|--yolo|--allow-all|--allow-all-tools
    claude ... bypasspermissions|danger-full-access|yolo --permission-mode|--sandbox|-s|--approval-mode
    claude --permission-mode=bypassPermissions|--sandbox=danger-full-access|--approval-mode=yolo
    code --add-mcp]] },
}, {
  codex = "claude", gemini = "claude", qwen = "claude", copilot = "claude",
  ["cursor-agent"] = "claude", ["claude-code"] = "claude", ["gemini-cli"] = "claude", ["qwen-code"] = "claude",
})
