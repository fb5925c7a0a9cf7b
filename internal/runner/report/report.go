// Package report shows how an event's hooks went: a line for each, in the config's
// order, with a failed hook's output under it. A terminal also sees what is still running.
package report

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/lipgloss"

	"airsl/internal/term"
)

// A Status is how a hook went.
type Status uint8

// The statuses.
const (
	Pending Status = iota
	Passed
	Fixed
	Failed
	Ignored // it could not decide, and was told to let the action go on
	Skipped
)

// A Result is what is shown of one hook.
type Result struct {
	Title   string
	Status  Status
	Elapsed time.Duration
	Note    string
	Output  string
	Changes []Change
}

// A Change is what a hook did to one file.
type Change struct {
	Path, Verb string
	// Detail may be empty.
	Detail string
}

// A Report prints results as they come in. It is safe for concurrent use.
type Report struct {
	out     io.Writer
	styles  term.Styles
	results []*Result
	width   int // of the longest title

	mu       sync.Mutex
	finished map[*Result]bool
	printed  int // results before this one are out
	remarked bool
	live     *live // nil unless out is a terminal
}

// New starts a report on results. Those with a Status are finished already. The caller must close it.
func New(out io.Writer, results []*Result) *Report {
	r := &Report{out: out, styles: term.StylesFor(out), results: results, finished: map[*Result]bool{}}
	// One long title must not push every time off a narrow screen.
	columns, _, _ := term.Size(out)
	widestAligned := columns - len(indent+"  no files ")
	for _, result := range results {
		r.width = max(r.width, min(lipgloss.Width(term.Line(result.Title)), widestAligned))
		r.finished[result] = result.Status != Pending
	}
	r.live = startLive(r)
	r.flush("")
	return r
}

// Start notes that a hook is running.
func (r *Report) Start(result *Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.live.start(result)
}

// Finish takes a hook's result, which must not change afterwards.
func (r *Report) Finish(result *Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished[result] = true
	r.flush("")
}

// Announce prints a sentence above the results that are still to come.
func (r *Report) Announce(sentence string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flush(term.Fold(r.out, term.Line(sentence), "  ") + "\n")
}

// Remark adds a sentence below the results.
func (r *Report) Remark(sentence string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	text := term.Fold(r.out, term.Line(sentence), "  ") + "\n"
	if !r.remarked {
		text, r.remarked = "\n"+text, true
	}
	r.flush(text)
}

// Abandon prints nothing more. After Ctrl-C git has ended at once, and the shell's prompt
// may stand where the running hooks were shown.
func (r *Report) Abandon() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.out = io.Discard
}

// Close ends the report.
func (r *Report) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.live.stop()
	r.flush("")
}

// flush prints the results whose turn has come, and then more, in one write.
func (r *Report) flush(more string) {
	var text strings.Builder
	text.WriteString(r.live.erase())
	for ; r.printed < len(r.results) && r.finished[r.results[r.printed]]; r.printed++ {
		r.describe(&text, r.results[r.printed])
	}
	text.WriteString(more + r.live.draw())
	if text.Len() > 0 {
		_, _ = io.WriteString(r.out, text.String()) // the exit code still tells
	}
}

// indent puts what belongs to a hook under its title.
const indent = "       "

// MaxListed is as many changed files as are named for one hook.
const MaxListed = 20

func (r *Report) describe(text *strings.Builder, result *Result) {
	text.WriteString(r.line(result) + "\n")
	if output := strings.Trim(result.Output, "\r\n"); output != "" {
		for line := range strings.Lines(term.Output(r.out, output) + "\n") {
			if line != "\n" {
				text.WriteString(indent)
			}
			text.WriteString(line)
		}
	}
	for _, change := range result.Changes[:min(len(result.Changes), MaxListed)] {
		text.WriteString(indent + r.styles.Faint.Render(change.Verb) + " " + term.Line(change.Path))
		if change.Detail != "" {
			text.WriteString("  " + r.styles.Faint.Render(change.Detail))
		}
		text.WriteString("\n")
	}
	if more := len(result.Changes) - MaxListed; more > 0 {
		text.WriteString(indent + r.styles.Faint.Render("and "+Count(more, "more file")) + "\n")
	}
}

func (r *Report) line(result *Result) string {
	word, style, detail := "ok", r.styles.Good, duration(result.Elapsed)+"  "+result.Note
	switch result.Status {
	case Fixed:
		word, style = "fixed", r.styles.Literal
	case Failed:
		word, style = "FAIL", r.styles.Bad
	case Ignored:
		word, style = "error", r.styles.Warning
	case Skipped:
		word, style, detail = "skip", r.styles.Faint, result.Note
	}
	return r.row(word, style, result.Title, detail)
}

func (r *Report) row(word string, style lipgloss.Style, title, detail string) string {
	title = term.Line(title)
	return style.Render(word) + indent[lipgloss.Width(word):] + title + strings.Repeat(" ", max(r.width-lipgloss.Width(title), 0)+2) +
		r.styles.Faint.Render(strings.TrimRight(detail, " "))
}

func duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%3d ms", max(d.Milliseconds(), 1))
	}
	return fmt.Sprintf("%4.1f s", d.Seconds())
}

// Count returns n with a noun in the right number.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
