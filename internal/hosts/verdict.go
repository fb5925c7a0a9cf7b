package hosts

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Decision is what a hook wants its host to do.
type Decision uint8

// The decisions. The zero Decision leaves the host to its own course.
const (
	NoOpinion Decision = iota
	Deny
	Ask
	Allow
	Rewrite
	Inform
	Exit
)

// String returns the name of the hook function that gives the decision.
func (d Decision) String() string {
	return [...]string{NoOpinion: "no opinion", Deny: "deny", Ask: "ask", Allow: "allow", Rewrite: "rewrite", Inform: "inform", Exit: "exit"}[d]
}

// Verdict is a hook's last word.
type Verdict struct {
	Decision Decision
	// Text is the reason, the text to inform with, or for Rewrite the tool's new input as a JSON object.
	Text string
	// Code is the exit code, for Exit.
	Code int
}

// Reply is what the process writes, exactly, and the code with which it exits.
type Reply struct {
	Stdout []byte
	Stderr string
	Code   int
}

const (
	// exitFailure stops git, and blocks in no agent.
	exitFailure = 1
	// exitRefusal, with a reason on stderr, is the one deny that every agent understands.
	exitRefusal = 2
)

// reply words v for the host. Whatever would guard an action and can't be said becomes a deny.
func (h Host) reply(c contract, v Verdict) Reply {
	switch v.Decision {
	case Ask:
		if c.ask != "" {
			return c.fill(c.ask, quote(v.Text))
		}
		return h.deny(c, v.Text)
	case Deny:
		return h.deny(c, v.Text)
	case Rewrite:
		if c.rewrite != "" {
			return c.fill(c.rewrite, v.Text)
		}
		return h.deny(c, "A hook wants this input in place of the one given: "+v.Text)
	case Allow:
		return c.fill(c.allow, quote(v.Text))
	case Inform:
		switch {
		case c.inform != "":
			return c.fill(c.inform, quote(v.Text))
		case h.IsAgent():
			return Reply{Stderr: line(v.Text)}
		}
		return Reply{Stdout: []byte(line(v.Text))}
	}
	return Reply{Code: v.Code}
}

func (h Host) deny(c contract, reason string) Reply {
	if strings.TrimSpace(reason) == "" {
		reason = "denied by a hook" // Codex and Gemini ignore a deny that has no reason.
	}
	switch {
	case c.deny != "":
		return c.fill(c.deny, quote(reason))
	case h.Name == Git:
		return Reply{Stderr: line(reason), Code: exitFailure}
	}
	return Reply{Stderr: line(reason), Code: exitRefusal}
}

// fill completes a form with a value that is already JSON.
func (c contract) fill(f form, value string) Reply {
	if f == "" || f == silence {
		return Reply{}
	}
	// A form is only chosen for an event in the tables, whose name holds no placeholder.
	answer := strings.ReplaceAll(string(f), "$event", quote(c.event))
	return Reply{Stdout: fmt.Appendln(nil, strings.ReplaceAll(answer, "$value", value))}
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // Only invalid UTF-8 can fail here, and it is replaced.
	return string(quoted)
}

// line ends text with a newline, unless it is empty or has one.
func line(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
