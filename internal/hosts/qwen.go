package hosts

import "time"

const qwenRedact form = specific + `"updatedToolOutput":{"llmContent":$value}}}`

// Qwen Code has Claude Code's events and Gemini's tools. After a tool, it does not tell the model the reason of a block.
var qwen = agent{
	name: Qwen, projectVariable: "QWEN_PROJECT_DIR", matcher: anyRegex, answersOnStderr: true, sideDoor: "PostToolBatch",
	settings: Settings{
		File: ".qwen/settings.json", TimeoutUnit: time.Millisecond, // It takes a timeout of 1000 or more for milliseconds.
		Limits: []string{
			"Qwen Code asks you to approve these hooks, and loads none when it is started in a subfolder",
		},
	},
	events: []contract{
		{event: "PreToolUse", kind: BeforeTool, deny: toolDeny, ask: toolAsk, allow: toolAllow, rewrite: toolRewrite, inform: addContext},
		{event: "PermissionRequest", kind: BeforeTool, byName: true, deny: requestDeny, ask: silence, allow: requestAllow, inform: systemMessage},
		{event: "PostToolUse", kind: AfterTool, deny: addContext, redact: qwenRedact, inform: addContext},
		{event: "PostToolUseFailure", kind: AfterTool, failed: true, deny: addContext, inform: addContext},
		{event: "PostToolBatch", kind: Other, deny: block, inform: systemMessage},
		{event: "UserPromptSubmit", kind: Prompt, deny: block, inform: addContext},
		{event: "Stop", kind: Stop, deny: block, inform: systemMessage},
		{event: "SubagentStop", kind: Stop, byName: true, deny: block, inform: systemMessage},
		{event: "SessionStart", kind: SessionStart, inform: addContext},
	},
	notices: []string{
		"FileChanged", "InstructionsLoaded", "MessageDisplay", "Notification", "PermissionDenied", "PostCompact",
		"SessionDelete", "SessionEnd", "StopFailure", "SubagentStart", "TodoCompleted",
	},
	tools: []tool{
		{name: "run_shell_command", aliases: "Bash Shell", action: Shell, folder: "directory"},
		{name: "monitor", aliases: "Monitor", action: Shell, folder: "directory"},
		{name: "read_file", aliases: "Read ReadFile", action: Read},
		{name: "write_file", aliases: "Write WriteFile", action: Write},
		{name: "edit", aliases: "Edit", action: Write},
		{name: "notebook_edit", aliases: "NotebookEdit", action: Write},
		{name: "grep_search", aliases: "Grep", action: Search, globs: "glob"},
		{name: "glob", aliases: "Glob", action: Search, globs: "pattern"},
		{name: "list_directory", action: Search},
	},
}
