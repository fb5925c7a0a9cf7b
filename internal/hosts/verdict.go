package hosts

import (
	"slices"
	"strings"
)

// Decision is what a hook wants its host to do.
type Decision uint8

// The decisions. The zero Decision leaves the host to its own course.
// From Deny to Custom they are in the order in which they prevail.
const (
	NoOpinion Decision = iota
	Deny
	Ask
	Rewrite
	Redact
	Allow
	Inform
	// Custom is the part of a hook's own JSON answer that airsl has no verdict for.
	Custom
	Exit
)

// String returns the name of the hook function that gives the decision.
func (d Decision) String() string {
	return [...]string{
		NoOpinion: "no opinion", Deny: "deny", Ask: "ask", Rewrite: "rewrite", Redact: "redact",
		Allow: "allow", Inform: "inform", Custom: "emit", Exit: "exit",
	}[d]
}

// Verdict is the answer of one hook, or of several after Merge.
type Verdict struct {
	Decision Decision
	// Text is the reason, the text to inform with, or the output to show.
	// For Rewrite it is the tool's new input, and for Custom the answer, each as a JSON object.
	Text string
	// Code is the exit code, for Exit.
	Code int
	// Beside holds the weaker verdicts that go with this one, at most one of each decision.
	Beside []Verdict
}

func (v Verdict) parts() []Verdict {
	return append([]Verdict{{Decision: v.Decision, Text: v.Text}}, v.Beside...)
}

// Merge makes one verdict of several, given in the order in which the hooks ran. The strongest decision
// leads, and the others stay beside it. Texts are joined, but the last rewrite or redaction replaces the others.
func Merge(verdicts ...Verdict) Verdict {
	var texts [Exit][]string
	for _, v := range verdicts {
		for _, part := range v.parts() {
			switch d := part.Decision; {
			case d == NoOpinion || d >= Exit:
			case d == Rewrite || d == Redact:
				texts[d] = []string{part.Text}
			case d == Custom && texts[d] != nil:
				texts[d][0] = string(combine(value(texts[d][0]), value(part.Text)))
			case !slices.Contains(texts[d], part.Text):
				texts[d] = append(texts[d], part.Text)
			}
		}
	}
	var merged Verdict
	for d := Deny; d < Exit; d++ {
		part := Verdict{Decision: d, Text: strings.Join(texts[d], "\n")}
		switch {
		case texts[d] == nil:
		case merged.Decision == NoOpinion:
			merged = part
		default:
			merged.Beside = append(merged.Beside, part)
		}
	}
	return merged
}

// The grants that verdicts need, because an agent acts on them outside any sandbox.
const (
	allowGrant   = "allow"
	rewriteGrant = "rewrite"
)

// A Permit returns an error unless a hook holds the verdict grant with that name.
type Permit func(grant string) error

func (p Permit) all(grants []string) error {
	for _, grant := range grants {
		if err := p(grant); err != nil {
			return err
		}
	}
	return nil
}

// Without returns v less its parts with those decisions.
func (v Verdict) Without(decisions ...Decision) Verdict {
	return Merge(slices.DeleteFunc(v.parts(), func(part Verdict) bool { return slices.Contains(decisions, part.Decision) })...)
}
