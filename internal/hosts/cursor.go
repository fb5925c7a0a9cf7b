package hosts

import "time"

const (
	cursorDeny     form = `{"agent_message":$value,"permission":"deny","user_message":$value}`
	cursorAllow    form = `{"permission":"allow"}`
	cursorRewrite  form = `{"permission":"allow","updated_input":$value}`
	cursorRedact   form = `{"updated_mcp_tool_output":{"content":[{"text":$value,"type":"text"}]}}`
	cursorRefuse   form = `{"permission":"deny","user_message":$value}`
	cursorContext  form = `{"additional_context":$value}`
	cursorFollowUp form = `{"followup_message":$value}`
)

// Cursor heeds only "deny". It accepts "ask", but may then run the action unasked, and its own prompts still follow
// "allow". Where it wants a permission, an answer without one does not fit its schema, and blocks the action.
var cursor = agent{
	name: Cursor, projectVariable: "CURSOR_PROJECT_DIR", matcher: anyRegex, needsAnswer: true,
	settings: Settings{
		File: ".cursor/hooks.json", Flat: true, TimeoutUnit: time.Second, FailClosedKey: "failClosed",
		Limits: []string{
			"Cursor's hooks follow its docs, and have not been run in Cursor",
		},
	},
	events: []contract{
		{event: "preToolUse", kind: BeforeTool, deny: cursorDeny, allow: cursorAllow, pass: cursorAllow, rewrite: cursorRewrite},
		{event: "beforeShellExecution", kind: BeforeTool, byName: true, tool: "Shell", matchesCommand: true, deny: cursorDeny, allow: cursorAllow, pass: cursorAllow},
		{event: "beforeMCPExecution", kind: BeforeTool, byName: true, deny: cursorDeny, allow: cursorAllow, pass: cursorAllow},
		{event: "beforeReadFile", kind: BeforeTool, byName: true, tool: "Read", deny: cursorRefuse, allow: cursorAllow, pass: cursorAllow},
		{event: "beforeTabFileRead", kind: BeforeTool, byName: true, tool: "TabRead", deny: cursorRefuse, allow: cursorAllow, pass: cursorAllow},
		{event: "postToolUse", kind: AfterTool, deny: cursorContext, redact: cursorRedact, redactable: "MCP:", inform: cursorContext},
		{event: "postToolUseFailure", kind: AfterTool, failed: true},
		{event: "afterShellExecution", kind: AfterTool, byName: true, tool: "Shell", matchesCommand: true},
		{event: "afterMCPExecution", kind: AfterTool, byName: true},
		{event: "afterFileEdit", kind: AfterTool, byName: true, tool: "Write"},
		{event: "afterTabFileEdit", kind: AfterTool, byName: true, tool: "TabWrite"},
		{event: "beforeSubmitPrompt", kind: Prompt, deny: `{"continue":false,"user_message":$value}`, pass: `{"continue":true}`},
		{event: "stop", kind: Stop, deny: cursorFollowUp},
		{event: "subagentStop", kind: Stop, byName: true, deny: cursorFollowUp},
		{event: "sessionStart", kind: SessionStart, inform: cursorContext},
		{event: "subagentStart", kind: Other, gates: true, deny: cursorRefuse, allow: cursorAllow, pass: cursorAllow},
	},
	notices: []string{"afterAgentResponse", "afterAgentThought", "preCompact", "sessionEnd"},
	tools: []tool{
		{name: "Shell", aliases: "Bash", action: Shell, folder: "working_directory"},
		{name: "Read", action: Read},
		{name: "TabRead", action: Read},
		{name: "Write", aliases: "Edit", action: Write},
		{name: "TabWrite", action: Write},
		{name: "Delete", action: Write},
		{name: "Grep", action: Search, globs: "glob"},
	},
}
