package hosts

// Kind is what an event means, whichever host sent it.
type Kind string

// The kinds of event.
const (
	BeforeTool   Kind = "before_tool"
	AfterTool    Kind = "after_tool"
	Prompt       Kind = "prompt"
	Stop         Kind = "stop"
	SessionStart Kind = "session_start"
	GitHook      Kind = "git"
	Other        Kind = "other"
)

// gates reports whether a deny stops something from happening. On Stop it does the opposite.
func (k Kind) gates() bool { return k == BeforeTool || k == Prompt }

// A contract holds the answers that an agent accepts on one event; an empty form is one that it lacks.
// Agents drop an answer with a key too many, so each is written out whole.
type contract struct {
	event string
	kind  Kind
	// tool names the tool of an event that is about one tool, and has that tool's input at its top level.
	tool string

	deny, ask, allow, rewrite, inform form
}

// A form is a JSON answer, in which $event stands for the event's name and $value for the verdict's text or input.
type form string

const (
	specific = `{"hookSpecificOutput":{"hookEventName":$event,`

	// silence is the answer where the host's own course is what the verdict asks for.
	silence form = "-"

	toolDeny       form = specific + `"permissionDecision":"deny","permissionDecisionReason":$value}}`
	toolAsk        form = specific + `"permissionDecision":"ask","permissionDecisionReason":$value}}`
	toolAllow      form = specific + `"permissionDecision":"allow","permissionDecisionReason":$value}}`
	claudeRewrite  form = specific + `"updatedInput":$value}}`
	codexRewrite   form = specific + `"permissionDecision":"allow","updatedInput":$value}}`
	requestDeny    form = `{"hookSpecificOutput":{"decision":{"behavior":"deny","message":$value},"hookEventName":$event}}`
	requestAllow   form = `{"hookSpecificOutput":{"decision":{"behavior":"allow"},"hookEventName":$event}}`
	addContext     form = `{"hookSpecificOutput":{"additionalContext":$value,"hookEventName":$event}}`
	block          form = `{"decision":"block","reason":$value}`
	systemMessage  form = `{"systemMessage":$value}`
	geminiDeny     form = `{"decision":"deny","reason":$value}`
	geminiAllow    form = `{"decision":"allow"}`
	geminiRewrite  form = specific + `"tool_input":$value}}`
	cursorDeny     form = `{"agent_message":$value,"permission":"deny","user_message":$value}`
	cursorAsk      form = `{"agent_message":$value,"permission":"ask","user_message":$value}`
	cursorAllow    form = `{"permission":"allow"}`
	cursorRewrite  form = `{"updated_input":$value}`
	cursorDenyRead form = `{"permission":"deny","user_message":$value}`
	cursorDiscard  form = `{"continue":false,"user_message":$value}`
	cursorContext  form = `{"additional_context":$value}`
	cursorFollowUp form = `{"followup_message":$value}`
)

// Context added on a stop event would keep the agent going, so inform tells the user there.
var claudeContracts = []contract{
	{event: "PreToolUse", kind: BeforeTool, deny: toolDeny, ask: toolAsk, allow: toolAllow, rewrite: claudeRewrite, inform: addContext},
	{event: "PermissionRequest", kind: BeforeTool, deny: requestDeny, ask: silence, allow: requestAllow, inform: systemMessage},
	{event: "PostToolUse", kind: AfterTool, deny: block, inform: addContext},
	{event: "UserPromptSubmit", kind: Prompt, deny: block, inform: addContext},
	{event: "Stop", kind: Stop, deny: block, inform: systemMessage},
	{event: "SubagentStop", kind: Stop, deny: block, inform: systemMessage},
	{event: "SessionStart", kind: SessionStart, inform: addContext},
}

// On PreToolUse, Codex takes "ask" and a bare "allow" for a broken hook, and runs the tool.
var codexContracts = []contract{
	{event: "PreToolUse", kind: BeforeTool, deny: toolDeny, rewrite: codexRewrite, inform: addContext},
	{event: "PermissionRequest", kind: BeforeTool, deny: requestDeny, ask: silence, allow: requestAllow, inform: systemMessage},
	{event: "PostToolUse", kind: AfterTool, deny: block, inform: addContext},
	{event: "UserPromptSubmit", kind: Prompt, deny: block, inform: addContext},
	{event: "Stop", kind: Stop, deny: block, inform: systemMessage},
	{event: "SubagentStop", kind: Stop, deny: block, inform: systemMessage},
	{event: "SessionStart", kind: SessionStart, inform: addContext},
}

// Cursor accepts "ask" on preToolUse, but does not enforce it.
var cursorContracts = []contract{
	{event: "preToolUse", kind: BeforeTool, deny: cursorDeny, allow: cursorAllow, rewrite: cursorRewrite},
	{event: "beforeShellExecution", kind: BeforeTool, tool: "Shell", deny: cursorDeny, ask: cursorAsk, allow: cursorAllow},
	{event: "beforeMCPExecution", kind: BeforeTool, deny: cursorDeny, ask: cursorAsk, allow: cursorAllow},
	{event: "beforeReadFile", kind: BeforeTool, tool: "Read", deny: cursorDenyRead, allow: cursorAllow},
	{event: "postToolUse", kind: AfterTool, deny: cursorContext, inform: cursorContext},
	{event: "afterShellExecution", kind: AfterTool, tool: "Shell"},
	{event: "afterMCPExecution", kind: AfterTool},
	{event: "afterFileEdit", kind: AfterTool, tool: "Write"},
	{event: "beforeSubmitPrompt", kind: Prompt, deny: cursorDiscard},
	{event: "stop", kind: Stop, deny: cursorFollowUp},
	{event: "subagentStop", kind: Stop, deny: cursorFollowUp},
	{event: "sessionStart", kind: SessionStart, inform: cursorContext},
}

var geminiContracts = []contract{
	{event: "BeforeTool", kind: BeforeTool, deny: geminiDeny, allow: geminiAllow, rewrite: geminiRewrite, inform: systemMessage},
	{event: "AfterTool", kind: AfterTool, deny: geminiDeny, inform: addContext},
	{event: "BeforeAgent", kind: Prompt, deny: geminiDeny, inform: addContext},
	{event: "AfterAgent", kind: Stop, deny: geminiDeny, inform: systemMessage},
	{event: "SessionStart", kind: SessionStart, inform: addContext},
}

func (n Name) contracts() []contract {
	switch n {
	case Claude:
		return claudeContracts
	case Codex:
		return codexContracts
	case Cursor:
		return cursorContracts
	case Gemini:
		return geminiContracts
	}
	return nil
}

// contract returns what n accepts on an event. Another agent's event keeps its meaning but has
// no forms, since Cursor also runs the hooks that were installed for Claude Code.
func (n Name) contract(event string) contract {
	for _, agent := range [...]Name{n, Claude, Cursor, Gemini} {
		for _, c := range agent.contracts() {
			switch {
			case c.event != event:
			case agent == n:
				return c
			default:
				return contract{event: event, kind: c.kind, tool: c.tool}
			}
		}
	}
	unknown := contract{event: event, kind: Other}
	if n.IsAgent() && n != Cursor {
		unknown.inform = systemMessage
	}
	return unknown
}
