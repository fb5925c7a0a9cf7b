package hosts

import "time"

const (
	copilotContext form = `{"additionalContext":$value}`
	copilotDeny    form = `{"behavior":"deny","message":$value}`
	copilotRedact  form = `{"modifiedResult":{"resultType":"success","textResultForLlm":$value}}`
)

// Copilot has two spellings of each event. Under these it sends Claude Code's tool names,
// except on PermissionRequest, but only PreToolUse takes Claude Code's answers.
var copilot = agent{
	name: Copilot, projectVariable: "COPILOT_PROJECT_DIR", exitCodeLabel: " completed with exit code ", matcher: wholeRegex,
	settings: Settings{
		File: ".github/copilot/settings.local.json", TeamFile: ".github/copilot/settings.json", Flat: true, TimeoutUnit: time.Second,
		OtherFiles: []string{".github/hooks/*.json", ".copilot/settings.json", ".copilot/hooks/*.json"}, OtherCommandKey: "bash",
	},
	events: []contract{
		{event: "PreToolUse", kind: BeforeTool, failureDenies: true, deny: toolDeny, ask: toolAsk, allow: toolAllow, rewrite: toolRewrite, inform: addContext},
		{event: "PermissionRequest", kind: BeforeTool, byName: true, deny: copilotDeny, ask: silence, allow: `{"behavior":"allow"}`},
		{event: "PostToolUse", kind: AfterTool, deny: block, redact: copilotRedact, inform: copilotContext},
		{event: "PostToolUseFailure", kind: AfterTool, failed: true, deny: copilotContext, inform: copilotContext},
		{event: "UserPromptSubmit", kind: Prompt, deny: block, inform: copilotContext},
		{event: "Stop", kind: Stop, deny: block},
		{event: "SubagentStop", kind: Stop, byName: true, deny: block},
		{event: "SessionStart", kind: SessionStart, inform: copilotContext},
	},
	notices: []string{"ErrorOccurred", "Notification", "PreCompact", "SessionEnd", "SubagentStart"},
	tools: []tool{
		{name: "Bash", aliases: "bash", action: Shell},
		{name: "Read", aliases: "view", action: Read},
		{name: "Write", aliases: "create", action: Write},
		{name: "Edit", aliases: "edit str_replace_editor apply_patch", action: Write},
		{name: "Grep", aliases: "grep rg", action: Search, globs: "glob"},
		{name: "Glob", aliases: "glob", action: Search, globs: "pattern"},
	},
}
