package grants

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Denial is the error for something that a Set does not allow.
type Denial struct {
	Kind    Kind     // None for a member of Access
	Subject string   // the real path, program, variable, host:port or access
	Granted []string // what is held of that kind
	By      string   // the block or handle that refused; empty for the policy
	Reason  string   // set when the cause is other than a missing grant
	Final   bool     // no flag would allow it
}

// These keep a denial to one readable line.
const (
	shownGrants = 6
	shownBytes  = 80
)

func (s Set) deny(by *layer, kind Kind, subject string) *Denial {
	if kind.IsPath() && inProcfs(subject) {
		return ProcfsDenial(kind, subject)
	}
	d := &Denial{Kind: kind, Subject: subject, Granted: s.List(kind), By: by.label}
	if s.All(kind) {
		d.Granted = []string{Wildcard}
	}
	return d
}

// Flag returns the shell words that would allow the subject, or "" if none would.
func (d *Denial) Flag() string {
	if d.Final || d.By != "" || len(d.Subject) > maxPathLength {
		return ""
	}
	flag := AccessFlag
	if d.Kind != None {
		flag = d.Kind.Flag()
	}
	if strings.HasPrefix(d.Subject, "-") {
		return flag + "=" + Quote(d.Subject)
	}
	return flag + " " + Quote(d.Subject)
}

func (d *Denial) Error() string {
	text := Show(d.Subject) + " " + cmp.Or(d.Reason, d.outside())
	if !d.Final {
		text += " (granted: " + summarize(d.Granted) + ")"
	}
	if flag := d.Flag(); flag != "" {
		text += "; allow it with " + flag
	}
	return text
}

// outside is the usual reason.
func (d *Denial) outside() string {
	kind := "access"
	if d.Kind != None {
		kind = d.Kind.String()
	}
	if d.By == "" {
		return "is outside the " + kind + " grants"
	}
	return "is outside the " + kind + " grants of " + d.By
}

func summarize(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	var words []string
	for _, name := range names[:min(len(names), shownGrants)] {
		words = append(words, Show(name))
	}
	if more := len(names) - shownGrants; more > 0 {
		words = append(words, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(words, ", ")
}

// Show is Quote for a message. It cuts short a text that is too long to name anything.
func Show(text string) string {
	if len(text) > maxPathLength {
		return Quote(text[:shownBytes]) + "..."
	}
	return Quote(text)
}

// Quote returns text as one shell word that is also safe to show on a terminal.
func Quote(text string) string {
	word, err := syntax.Quote(text, syntax.LangBash)
	if err != nil { // no shell word holds a NUL
		return strconv.Quote(text)
	}
	return word
}
