package install

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"airsl/internal/hosts"
	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// ShowHooks prints each hook's events, authority and warnings.
func ShowHooks(w io.Writer, hooks []Summary) {
	styles := term.StylesFor(w)
	for _, h := range hooks {
		fmt.Fprintf(w, "%s  %s\n", styles.Heading.Render(term.Line(h.Name)), styles.Faint.Render(term.Line(strings.Join(h.On, ", "))))
		printFolded(w, styles.Literal, "  "+strings.Join(h.Authority, "; "))
		for _, warning := range h.Warnings {
			printFolded(w, styles.Warning, "  warning: "+warning)
		}
	}
}

// showNotes prints where the hosts won't run the hooks.
func (d Destination) showNotes(w io.Writer, cfg config.Config) {
	var notes []string
	for _, host := range append(hosts.Agents(), hosts.Git) {
		if !slices.ContainsFunc(cfg.Hooks, func(h config.Hook) bool {
			return slices.ContainsFunc(h.On, func(e config.Event) bool { return e.Host == host })
		}) {
			continue
		}
		notes = append(notes, host.Settings().Limits...)
		if host == hosts.Git && d.hooksInWorkTree() && d.hasOtherWorktrees() {
			notes = append(notes, "core.hooksPath lies in this worktree, so each of the others needs its own install")
		}
	}
	for _, warning := range cfg.Warnings {
		printFolded(w, term.StylesFor(w).Warning, "warning: "+warning)
	}
	for _, note := range notes {
		printFolded(w, term.StylesFor(w).Warning, "note: "+note)
	}
	if len(notes)+len(cfg.Warnings) > 0 {
		fmt.Fprintln(w)
	}
}

func printFolded(w io.Writer, style lipgloss.Style, text string) {
	for line := range strings.SplitSeq(term.Fold(w, term.Line(text), "  "), "\n") {
		fmt.Fprintln(w, style.Render(line))
	}
}

// show prints a line for each change that a user would notice, and returns how many there are.
func (pl *plan) show(w io.Writer, mode Mode) (shown int) {
	line := func(verb, object string) {
		shown++
		if mode == Apply {
			verb += "d"
		} else {
			verb = "would " + verb
		}
		fmt.Fprintln(w, verb, term.Line(object))
	}
	if pl.approval != "" {
		line(pl.approval, pl.ShownName(pl.name))
	}
	for _, c := range pl.changes {
		name := pl.Relative(c.path)
		switch {
		case c.private:
		case c.movesTo != "":
			line("rename", name+" to "+filepath.Base(c.movesTo))
		case c.before == nil:
			line("create", name)
		case c.after == nil:
			line("remove", name)
		default:
			line("update", name)
		}
	}
	return shown
}
