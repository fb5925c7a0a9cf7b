package term

import (
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	tty "github.com/charmbracelet/x/term"
)

// Fold breaks the lines of text between words to fit a terminal, and starts each
// added line with indent. Any other reader gets whole lines.
func Fold(stream any, text, indent string) string {
	columns, _, isKnown := Size(stream)
	if !isKnown {
		return text
	}
	return fold(text, indent, columns)
}

// Size returns the size of a terminal. For any other stream it returns the usual size, and false.
func Size(stream any) (columns, rows int, isKnown bool) {
	if file, ok := stream.(*os.File); ok {
		if columns, rows, err := tty.GetSize(file.Fd()); err == nil && columns > 0 {
			return columns, rows, true
		}
	}
	return 80, 24, false
}

func fold(text, indent string, width int) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Join(fill(phrases(line), width, width-len(indent)), "\n"+indent)
	}
	return strings.Join(lines, "\n")
}

// fill joins items into lines of a first and then a later width. It never breaks
// an item, so that a path can be copied whole.
func fill(items []string, first, later int) (lines []string) {
	start, room := 0, first+1
	for i, item := range items {
		needed := 1 + lipgloss.Width(item)
		if needed > room && i > start {
			lines = append(lines, strings.Join(items[start:i], " "))
			start, room = i, later+1
		}
		room -= needed
	}
	return append(lines, strings.Join(items[start:], " "))
}

// phrases splits a line at spaces, but for those that a reader would copy along:
// in an indent, inside quotes, and between a flag and its value.
func phrases(line string) (found []string) {
	var quote rune // the one that is open
	start, previous := 0, ' '
	for i, r := range line {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case (r == '\'' || r == '"') && strings.ContainsRune(" ($=", previous): // not an apostrophe
			quote = r
		case r == ' ' && previous != ' ' && !awaitsValue(line[start:i], line[i+1:]):
			found = append(found, line[start:i])
			start = i + 1
		}
		previous = r
	}
	return append(found, line[start:])
}

func awaitsValue(phrase, rest string) bool {
	last := phrase[strings.LastIndexByte(phrase, ' ')+1:]
	return strings.HasPrefix(last, "--") && !strings.HasPrefix(rest, "--")
}
