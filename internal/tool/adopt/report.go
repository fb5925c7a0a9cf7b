package adopt

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/term"
)

// text returns the config file: the hooks, and then comments on what differs or is missing.
func (d *draft) text() string {
	var out strings.Builder
	out.WriteString(d.hooksText())
	for _, s := range d.sources {
		fmt.Fprintf(&out, "\n# %s\n", s.summary())
		for _, e := range s.entries {
			for _, remark := range e.remarks() {
				fmt.Fprintf(&out, "# %s\n", remark)
			}
			if _, lacksOnlyProgram := errors.AsType[*missingError](e.err); !lacksOnlyProgram {
				continue
			}
			for line := range strings.Lines(e.hook.String()) {
				out.WriteString("#   " + line)
			}
		}
	}
	return out.String()
}

func (s source) summary() string {
	left := len(slices.DeleteFunc(slices.Clone(s.entries), func(e entry) bool { return e.err == nil }))
	return fmt.Sprintf("%s: carried over %d of %d", term.Line(s.file), len(s.entries)-left, len(s.entries))
}

func (e entry) remarks() []string {
	if e.err != nil {
		return []string{term.Line("not carried over: " + e.id + ": " + e.err.Error())}
	}
	return mapped(e.notes, func(note string) string { return term.Line("note: " + e.id + ": " + note) })
}

// report says what became of each source and of its manager's hooks.
func (d *draft) report(w io.Writer) {
	styles := term.StylesFor(w)
	say := func(text string) { fmt.Fprintln(w, term.Fold(w, "  "+text, "    ")) }
	if len(d.lacking) > 0 {
		fmt.Fprintf(w, "\n%s\n", styles.Heading.Render("Left out"))
	}
	for _, err := range d.lacking {
		say(err.Error())
	}
	for _, s := range d.sources {
		fmt.Fprintf(w, "\n%s\n", styles.Heading.Render(s.summary()))
		var said []string // An entry may stand under several events.
		for _, remark := range slices.Concat(mapped(s.entries, entry.remarks)...) {
			if !slices.Contains(said, remark) {
				say(remark)
				said = append(said, remark)
			}
		}
		if fate := d.fateOfRest(s); fate != "" {
			say(fate)
		}
	}
	if len(d.edits) > 0 {
		fmt.Fprintf(w, "\n%s\n", styles.Heading.Render("So that nothing runs twice"))
	}
	for _, e := range d.edits {
		say(term.Line(e.describe(d.project)))
	}
	for _, event := range [...]string{"pre-commit", "pre-push"} {
		runsOnEvent := func(h hook) bool { return h.runsOn(event) }
		if d.project.Includes != nil || slices.ContainsFunc(append(d.carried(), d.picked...), runsOnEvent) {
			fmt.Fprintf(w, "\nTo try the hooks on every file: airsl hook git:%s --all-files\n", event)
			return
		}
	}
}

// fateOfRest says whether the entries that were left still run.
func (d *draft) fateOfRest(s source) string {
	var running, idle []string
	for _, event := range hosts.Git.Events() {
		isLeftThere := func(e entry) bool { return e.err != nil && slices.Contains(e.events, event) }
		mayBeLeftThere := event == "pre-commit" && s.leavesAny(event) // An entry with unknown events is told of once.
		if !slices.ContainsFunc(s.entries, isLeftThere) && !mayBeLeftThere {
			continue
		}
		if d.isRunning(s.manager, event) {
			running = append(running, event)
		} else {
			idle = append(idle, event)
		}
	}
	events := func(names []string) string { return "git:" + strings.Join(names, ", git:") }
	var sentences []string
	if running != nil {
		sentences = append(sentences, fmt.Sprintf("%s still runs those, outside the sandbox (%s).", s.manager, events(running)))
	}
	if idle != nil {
		sentences = append(sentences, fmt.Sprintf("Nothing runs those, since %s is not wired in here (%s).", s.manager, events(idle)))
	}
	return strings.Join(sentences, " ")
}
