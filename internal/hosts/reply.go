package hosts

import (
	"cmp"
	"slices"
	"strings"
)

// Reply is what the process writes, exactly, and the code with which it exits.
type Reply struct {
	Stdout []byte
	Stderr string
	Code   int
}

const (
	// exitFailure stops git, and lets an agent go on.
	exitFailure = 1
	// exitRefusal, with a reason on stderr, is the one deny that every agent understands.
	exitRefusal = 2
)

// A speaker words verdicts for one host on one event.
type speaker struct {
	contract // empty unless the host is an agent
	host     Name
	about    Event
}

// reply words v and what is beside it as one answer.
func (s speaker) reply(v Verdict) Reply {
	var parts []Verdict
	for _, part := range v.parts() {
		parts = append(parts, s.sayable(part))
	}
	parts = Merge(parts...).parts()
	lead := parts[0].Decision
	var r Reply
	for _, part := range parts {
		if !overrules(lead, part.Decision) {
			r = r.plus(s.say(part))
		}
	}
	return r
}

// overrules reports whether a decision leaves no room for a weaker one.
func overrules(lead, weaker Decision) bool {
	switch weaker {
	case Rewrite:
		return lead == Deny
	case Allow:
		return lead == Deny || lead == Ask
	case Custom: // A key that the agent does not know could make it drop the whole answer.
		return lead < Allow
	}
	return false
}

const notRedacted = "A hook wanted to hide part of this output, and could not. Do not use or repeat it."

// sayable returns v, or a deny if v would guard something and the host has no form for it.
func (s speaker) sayable(v Verdict) Verdict {
	switch {
	case v.Decision == Ask && s.ask == "":
		v.Decision = Deny
	case v.Decision == Rewrite && s.rewrite == "":
		return Verdict{Decision: Deny, Text: "A hook wants this input in place of the one given: " + v.Text}
	case v.Decision == Redact && !s.canRedact():
		return Verdict{Decision: Deny, Text: notRedacted}
	}
	return v
}

func (s speaker) canRedact() bool {
	lacksPlaceForText := s.keepsShape && len(s.about.outputPieces()) == 0
	return s.redact != "" && strings.HasPrefix(s.about.Tool, s.redactable) && !lacksPlaceForText
}

func (s speaker) say(v Verdict) Reply {
	switch v.Decision {
	case Deny:
		return s.refuse(v.Text)
	case Ask:
		return s.fill(s.ask, quote(v.Text))
	case Rewrite:
		return s.fill(s.rewrite, v.Text)
	case Redact:
		if s.keepsShape {
			return s.fill(s.redact, string(s.about.responseWith(v.Text)))
		}
		return s.fill(s.redact, quote(orElse(v.Text, "(no output)")))
	case Allow:
		return s.fill(s.allow, quote(v.Text))
	case Inform:
		switch {
		case s.inform != "":
			return s.fill(s.inform, quote(v.Text))
		case s.host.IsAgent():
			return Reply{Stderr: line(v.Text)}
		}
		return Reply{Stdout: []byte(line(v.Text))}
	case Custom:
		return Reply{Stdout: []byte(line(v.Text))}
	}
	return Reply{}
}

func (s speaker) refuse(reason string) Reply {
	reason = orElse(reason, "denied by a hook")
	switch {
	case s.deny != "":
		return s.fill(s.deny, quote(reason))
	case s.host == Git:
		return Reply{Stderr: line(reason), Code: exitFailure}
	}
	return Reply{Stderr: line(reason), Code: exitRefusal}
}

// orElse replaces a blank text, since agents ignore an answer that has no reason.
func orElse(text, fallback string) string {
	if strings.TrimSpace(text) == "" {
		return fallback
	}
	return text
}

// plus adds a weaker reply to r. A deny by exit code has no room for JSON.
func (r Reply) plus(weaker Reply) Reply {
	switch {
	case len(weaker.Stdout) == 0 || r.Code != 0:
	case len(r.Stdout) == 0:
		r.Stdout = weaker.Stdout
	default:
		r.Stdout = append(combine(r.Stdout, weaker.Stdout), '\n')
	}
	return Reply{Stdout: r.Stdout, Stderr: r.Stderr + weaker.Stderr, Code: cmp.Or(r.Code, weaker.Code)}
}

// messageNames are the members of an answer whose texts add up.
var messageNames = [...]string{"additionalContext", "additional_context", "systemMessage"}

// combine merges two answers. Where both have a member that is no message, the first one's stays.
func combine(first, second value) value {
	merged := first.object()
	for _, m := range second.object() {
		switch own := merged.get(m.name); {
		case own == nil:
			merged = append(merged, m)
		case m.name == specificName:
			merged = merged.with(combine(own, m.value), m.name)
		case slices.Contains(messageNames[:], m.name):
			merged = merged.with(value(quote(own.text()+"\n"+m.value.text())), m.name)
		}
	}
	return merged.encode()
}

// line ends text with a newline, unless it is empty or has one.
func line(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
