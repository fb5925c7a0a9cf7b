package report

import (
	"fmt"
	"os"
	"strings"
	"time"

	"airsl/internal/term"
)

// tick is how often the running hooks are drawn. Most events are over before the first.
const tick = 100 * time.Millisecond

var spinner = [...]string{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"}

// live is the lines below the report that show the hooks which are not printed yet. Its
// methods do nothing on nil, and need the report's lock.
type live struct {
	report *Report
	timer  *time.Timer
	began  map[*Result]time.Time
	frame  int // 0 until the first tick
	lines  int // on the screen
}

func startLive(r *Report) *live {
	if !term.IsTerminal(r.out) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	l := &live{report: r, began: map[*Result]time.Time{}}
	l.timer = time.AfterFunc(tick, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if l.timer != nil {
			l.frame++
			r.flush("")
			l.timer.Reset(tick)
		}
	})
	return l
}

func (l *live) start(result *Result) {
	if l != nil {
		l.began[result] = time.Now()
	}
}

func (l *live) stop() {
	if l != nil {
		l.timer.Stop()
		l.timer, l.frame = nil, 0
	}
}

// erase returns what takes the lines off the screen.
func (l *live) erase() string {
	if l == nil || l.lines == 0 {
		return ""
	}
	defer func() { l.lines = 0 }()
	return fmt.Sprintf("\r\x1b[%dA\x1b[J", l.lines)
}

// draw returns the lines. They must neither wrap nor scroll away, or erase would miss some.
func (l *live) draw() string {
	if l == nil || l.frame == 0 {
		return ""
	}
	r := l.report
	columns, rows, _ := term.Size(r.out)
	waiting := r.results[r.printed:]
	crowded := len(waiting) >= rows
	var text strings.Builder
	for _, result := range waiting {
		var line string
		switch began, running := l.began[result]; {
		case l.lines >= rows-1, crowded && (r.finished[result] || !running):
			continue
		case r.finished[result]:
			line = r.line(result)
		case running:
			line = r.row(spinner[l.frame%len(spinner)], r.styles.Literal, result.Title, duration(time.Since(began)))
		default:
			line = r.row("", r.styles.Faint, result.Title, "waiting")
		}
		text.WriteString(r.styles.Plain.MaxWidth(columns-1).Render(line) + "\n")
		l.lines++
	}
	return text.String()
}
