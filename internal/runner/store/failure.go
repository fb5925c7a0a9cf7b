package store

import (
	"fmt"
	"slices"
	"strings"

	"airsl/internal/child/refusal"
	"airsl/internal/term"
)

const (
	shownLines    = 20
	shownWidth    = 400
	shownRefusals = 8
	keptOutput    = 1 << 20
)

// A failure is a program of a fetch or an install that did not succeed.
type failure struct {
	summary string
	output  string
	notes   []string // what was refused, and what went wrong with a registry
}

func (f *failure) Error() string {
	output := strings.FieldsFunc(term.WithoutLogins(f.output), func(r rune) bool { return r == '\n' || r == '\r' })
	output = slices.DeleteFunc(output, func(line string) bool { return strings.TrimSpace(line) == "" })
	lines := []string{f.summary}
	for _, line := range output[max(len(output)-shownLines, 0):] {
		lines = append(lines, "  "+line[:min(len(line), shownWidth)])
	}
	return term.Text(strings.Join(append(lines, f.notes...), "\n"))
}

// describe words refusals, hosts first. Only a host can be granted to an install.
func describe(refusals []refusal.Refusal) []string {
	var hosts, others []string
	for _, r := range refusals {
		line := strings.TrimSpace("refused to " + string(r.Action) + " " + term.Line(r.Subject))
		// pip tries both at each start, to learn about IPv6 and the distribution.
		isPipsProbe := r.Subject == "[::1]:0" || r.Subject == "/etc"
		switch {
		case r.Probe || isPipsProbe:
		case r.Action == refusal.Connect:
			hosts = append(hosts, fmt.Sprintf("%s; allow it with install_net = %q", line, r.Subject))
		default:
			others = append(others, line)
		}
	}
	lines := slices.Concat(hosts, others)
	if more := len(lines) - shownRefusals; more > 1 {
		return append(lines[:shownRefusals], fmt.Sprintf("and %d more", more))
	}
	return lines
}

// A tail keeps the end of what a program prints.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	if len(t.kept) > 2*keptOutput {
		t.kept = slices.Delete(t.kept, 0, len(t.kept)-keptOutput)
	}
	return len(p), nil
}

func (t *tail) String() string { return string(t.kept) }
