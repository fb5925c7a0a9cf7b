package term

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
)

// The columns of a page. Its width is fixed, so that a report reads the same everywhere.
const (
	pageWidth  = 80
	valueStart = 16
)

// A Page lays out headings and labelled rows in 80 columns. It escapes all the
// text that it is given, and styles it only for a terminal.
type Page struct {
	Styles Styles

	w    io.Writer
	text strings.Builder
}

// NewPage returns an empty page that Flush writes to w.
func NewPage(w io.Writer) *Page { return &Page{Styles: StylesFor(w), w: w} }

// Flush writes the page.
func (p *Page) Flush() error {
	_, err := io.WriteString(p.w, p.text.String())
	p.text.Reset()
	return err
}

// Heading starts a section. The note may be empty.
func (p *Page) Heading(title, note string) {
	if p.text.Len() > 0 {
		p.text.WriteByte('\n')
	}
	p.text.WriteString(p.Styles.Heading.Render(Line(title)))
	if note != "" {
		p.text.WriteString("  " + p.Styles.Faint.Render(Line(note)))
	}
	p.text.WriteByte('\n')
}

// Row adds a label and its items, wrapped between items. A row with none says so.
func (p *Page) Row(label string, style lipgloss.Style, items ...string) {
	if len(items) == 0 {
		style, items = p.Styles.Faint, []string{"none"}
	}
	lead := "  " + Line(label) + " "
	p.wrap(lead+strings.Repeat(" ", max(valueStart-lipgloss.Width(lead), 0)), style, items)
}

// Text is Row for a sentence.
func (p *Page) Text(label string, style lipgloss.Style, sentence string) {
	p.Row(label, style, phrases(sentence)...)
}

// Lines is Row with each item on a line of its own.
func (p *Page) Lines(label string, style lipgloss.Style, items ...string) {
	if len(items) == 0 {
		p.Row(label, style)
	}
	for _, item := range items {
		p.Row(label, style, item)
		label = ""
	}
}

// Warnings adds a section for warnings, if there are any.
func (p *Page) Warnings(warnings []string) {
	if len(warnings) > 0 {
		p.Heading("Warnings", "")
	}
	for _, warning := range warnings {
		p.wrap("  "+p.Styles.Warning.Render("!")+" ", p.Styles.Warning, phrases(warning))
	}
}

func (p *Page) wrap(lead string, style lipgloss.Style, items []string) {
	escaped := make([]string, len(items))
	for i, item := range items {
		escaped[i] = Line(item)
	}
	indent := lipgloss.Width(lead)
	for _, line := range fill(escaped, pageWidth-indent, pageWidth-indent) {
		p.text.WriteString(lead + style.Render(line) + "\n")
		lead = strings.Repeat(" ", indent)
	}
}

// Aligned returns labels of one width, unless a long one would push the rest off the page.
func Aligned(labels []string) []string {
	const widest = 36
	width := 0
	for _, label := range labels {
		if w := lipgloss.Width(Line(label)); w <= widest {
			width = max(width, w)
		}
	}
	aligned := make([]string, len(labels))
	for i, label := range labels {
		aligned[i] = label + strings.Repeat(" ", max(width-lipgloss.Width(Line(label)), 0)+1)
	}
	return aligned
}
