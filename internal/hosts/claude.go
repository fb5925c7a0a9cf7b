package hosts

import "time"

// Context added on a stop event would keep the agent going, so inform tells the user there.
// No answer replaces the output of a tool that failed.
var claude = agent{
	name: Claude, projectVariable: "CLAUDE_PROJECT_DIR", matcher: namesOrRegex, sideDoor: "SessionStart",
	settings: Settings{
		File: ".claude/settings.local.json", TeamFile: ".claude/settings.json", FromMainWorktree: true, TimeoutUnit: time.Second,
	},
	events: []contract{
		{event: "PreToolUse", kind: BeforeTool, deny: toolDeny, ask: toolAsk, allow: toolAllow, rewrite: toolRewrite, inform: addContext},
		{event: "PermissionRequest", kind: BeforeTool, byName: true, deny: requestDeny, ask: silence, allow: requestAllow, inform: systemMessage},
		{event: "PostToolUse", kind: AfterTool, deny: block, redact: specific + `"updatedToolOutput":$value}}`, keepsShape: true, inform: addContext},
		{event: "PostToolUseFailure", kind: AfterTool, failed: true, deny: block, inform: addContext},
		{event: "UserPromptSubmit", kind: Prompt, deny: block, inform: addContext},
		{event: "Stop", kind: Stop, deny: block, inform: systemMessage},
		{event: "SubagentStop", kind: Stop, byName: true, deny: block, inform: systemMessage},
		{event: "SessionStart", kind: SessionStart, inform: addContext},
	},
	notices: []string{
		"CwdChanged", "FileChanged", "InstructionsLoaded", "MessageDisplay", "Notification", "PermissionDenied", "PostCompact",
		"PostToolBatch", "SessionEnd", "Setup", "StopFailure", "SubagentStart", "TaskCompleted", "TeammateIdle", "WorktreeRemove",
	},
	tools: []tool{
		{name: "Bash", action: Shell},
		{name: "Monitor", action: Shell},
		{name: "Read", action: Read},
		{name: "Write", action: Write},
		{name: "Edit", action: Write},
		{name: "MultiEdit", action: Write},
		{name: "NotebookEdit", action: Write},
		{name: "Grep", action: Search, globs: "glob"},
		{name: "Glob", action: Search, globs: "pattern"},

		// VS Code reads Claude Code's settings, and sends its own tools.
		{name: "run_in_terminal", aliases: "Bash", action: Shell},
		{name: "create_file", aliases: "Write", action: Write},
		{name: "replace_string_in_file", aliases: "Edit", action: Write},
		{name: "multi_replace_string_in_file", aliases: "Edit", action: Write},
		{name: "insert_edit_into_file", aliases: "Edit", action: Write},
		{name: "edit_notebook_file", aliases: "NotebookEdit", action: Write},
		{name: "file_search", aliases: "Glob", action: Search, globs: "query"},
		{name: "list_dir", action: Search},
	},
}
