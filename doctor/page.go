package doctor

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"airsl/internal/term"
)

// The columns of a page. Its width is fixed, since the terminal is never asked.
const (
	pageWidth  = 80
	valueStart = 16
)

// A Page lays out headings and labelled rows in 80 columns. It escapes all the
// text that it is given, and styles it only for a terminal.
type Page struct {
	Styles term.Styles

	w    io.Writer
	text strings.Builder
}

// NewPage returns an empty page that Flush writes to w.
func NewPage(w io.Writer) *Page { return &Page{Styles: term.StylesFor(w), w: w} }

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
	p.text.WriteString(p.Styles.Heading.Render(term.Line(title)))
	if note != "" {
		p.text.WriteString("  " + p.Styles.Faint.Render(term.Line(note)))
	}
	p.text.WriteByte('\n')
}

// Row adds a label and its items, wrapped between items. A row with none says so.
func (p *Page) Row(label string, style lipgloss.Style, items ...string) {
	if len(items) == 0 {
		style, items = p.Styles.Faint, []string{"none"}
	}
	lead := "  " + term.Line(label) + " "
	p.wrap(lead+strings.Repeat(" ", max(valueStart-lipgloss.Width(lead), 0)), style, items)
}

// Text is Row for a sentence.
func (p *Page) Text(label string, style lipgloss.Style, sentence string) {
	p.Row(label, style, strings.Split(sentence, " ")...)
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
		p.wrap("  "+p.Styles.Warning.Render("!")+" ", p.Styles.Warning, strings.Split(warning, " "))
	}
}

// wrap never breaks an item, so that a path can be copied whole.
func (p *Page) wrap(lead string, style lipgloss.Style, items []string) {
	indent := lipgloss.Width(lead)
	line := term.Line(items[0])
	for _, item := range items[1:] {
		item = term.Line(item)
		if indent+lipgloss.Width(line)+1+lipgloss.Width(item) <= pageWidth {
			line += " " + item
			continue
		}
		p.text.WriteString(lead + style.Render(line) + "\n")
		lead, line = strings.Repeat(" ", indent), item
	}
	p.text.WriteString(lead + style.Render(line) + "\n")
}
