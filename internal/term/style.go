package term

import (
	"io"
	"os"

	"github.com/charmbracelet/lipgloss"
	tty "github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"
)

// Styles is the palette of every command. It uses only the terminal's own basic
// colours, which suit light and dark themes alike, so it never has to ask the
// terminal anything. A style pads several lines to one width: render one at a time.
type Styles struct {
	Plain, Heading, Good, Bad, Warning, Faint, Literal lipgloss.Style
}

// StylesFor returns styles that are plain unless w is a terminal that takes colour.
func StylesFor(w io.Writer) Styles {
	profile := termenv.Ascii
	if IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" {
		profile = termenv.ANSI
	}
	renderer := lipgloss.NewRenderer(w)
	renderer.SetColorProfile(profile)
	plain := renderer.NewStyle().TabWidth(lipgloss.NoTabConversion)
	return Styles{
		Plain:   plain,
		Heading: plain.Bold(true),
		Good:    plain.Foreground(lipgloss.ANSIColor(termenv.ANSIGreen)),
		Bad:     plain.Foreground(lipgloss.ANSIColor(termenv.ANSIRed)).Bold(true),
		Warning: plain.Foreground(lipgloss.ANSIColor(termenv.ANSIMagenta)),
		Faint:   plain.Faint(true),
		Literal: plain.Foreground(lipgloss.ANSIColor(termenv.ANSICyan)),
	}
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && tty.IsTerminal(file.Fd())
}
