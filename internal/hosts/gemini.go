package hosts

import "time"

const (
	geminiDeny    form = `{"decision":"deny","reason":$value}`
	geminiAsk     form = `{"decision":"ask","reason":$value,"systemMessage":$value}`
	geminiRewrite form = specific + `"tool_input":$value}}`
)

// After a tool, the reason of a deny is all that the model sees.
var gemini = agent{
	name: Gemini, projectVariable: "GEMINI_PROJECT_DIR", exitCodeLabel: "\nExit Code: ", matcher: anyRegex, answersOnStderr: true,
	skipsGitHooks: true,
	settings: Settings{
		File: ".gemini/settings.json", TimeoutUnit: time.Millisecond,
		Limits: []string{
			"Gemini loads no project hooks when it is started in a subfolder, and gemini --acp fires no tool hooks",
			"Gemini still prompts after a hook's allow",
		},
	},
	events: []contract{
		{event: "BeforeTool", kind: BeforeTool, deny: geminiDeny, ask: geminiAsk, allow: `{"decision":"allow"}`, rewrite: geminiRewrite, mergesInput: true, inform: systemMessage},
		{event: "AfterTool", kind: AfterTool, deny: geminiDeny, redact: geminiDeny, inform: addContext},
		{event: "BeforeAgent", kind: Prompt, deny: geminiDeny, inform: addContext},
		{event: "AfterAgent", kind: Stop, deny: geminiDeny, inform: systemMessage},
		{event: "SessionStart", kind: SessionStart, inform: addContext},
		{event: "BeforeModel", kind: Other, gates: true, deny: geminiDeny, inform: systemMessage},
		{event: "AfterModel", kind: Other, gates: true, deny: geminiDeny, inform: systemMessage},
	},
	notices: []string{"BeforeToolSelection", "Notification", "PreCompress", "SessionEnd"},
	tools: []tool{
		{name: "run_shell_command", aliases: "Bash", action: Shell, folder: "dir_path"},
		{name: "read_file", aliases: "Read", action: Read},
		{name: "read_many_files", aliases: "Read", action: Read, globs: "include"},
		{name: "write_file", aliases: "Write", action: Write},
		{name: "replace", aliases: "Edit", action: Write},
		{name: "grep_search", aliases: "Grep search_file_content", action: Search, globs: "include_pattern include includePattern"},
		{name: "glob", aliases: "Glob", action: Search, globs: "pattern"},
		{name: "list_directory", action: Search},
	},
}
