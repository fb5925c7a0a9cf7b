package hosts

import (
	"fmt"
	"slices"
	"strings"

	"airsl/internal/lib/backtrack"
)

// A matcherStyle is how an agent reads a matcher that is not simply the name of the tool.
type matcherStyle uint8

const (
	anyRegex     matcherStyle = iota // a regex that may match anywhere
	namesOrRegex                     // the same, unless it is only a list of names
	wholeRegex                       // a regex that must match all of the name
)

// CheckMatcher returns an error for a matcher that Matches can't read.
func CheckMatcher(matcher string) error {
	if matchesAll(matcher) {
		return nil
	}
	if _, err := backtrack.RE2(matcher); err != nil {
		return fmt.Errorf("match: %w", err)
	}
	return nil
}

func matchesAll(matcher string) bool { return strings.Trim(matcher, "*") == "" }

// Matches reports whether a hook with that matcher is for this event, as the agent would decide it.
// A matcher that can't be read, or takes too long, matches, so that it turns no guard off.
func (e Event) Matches(matcher string) bool {
	subject := e.matcherSubject()
	if subject == "" || matchesAll(matcher) {
		return true
	}
	names := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' })
	if !e.contract().matchesCommand && slices.ContainsFunc(names, e.Host.tool(subject).isCalled) {
		return true
	}
	switch style := e.Host.agent().matcher; {
	case style == namesOrRegex && !strings.ContainsAny(matcher, `\.+*?()[]{}^$`):
		return false
	case style == wholeRegex:
		matcher = "^(?:" + matcher + ")$"
	}
	re, err := backtrack.RE2(matcher)
	if err != nil {
		return true
	}
	matches, err := re.Matches(subject)
	return matches || err != nil
}

// matcherSubject returns what a matcher is tested on, or "" for an event that ignores matchers.
func (e Event) matcherSubject() string {
	switch {
	case e.contract().matchesCommand:
		return e.Command
	case e.Tool != "":
		return e.Tool
	case e.Kind == Prompt, e.Kind == Stop && !e.contract().byName:
		return ""
	}
	return e.payload.get("source", "notification_type", "trigger", "reason", "agent_type", "subagent_type").text()
}
