package files

import "strings"

// A conversion is how a working file's text differs from its blob's without being edited.
// A merge takes that out of the working file first, and puts it back afterwards.
type conversion struct {
	// hasCRLF says that git stores LF for the working file's CRLF.
	hasCRLF bool
	// ident is what git has put in place of storedIdent, or "".
	ident string
}

const storedIdent = "$Id$"

func conversionOf(sides [3]string, hasIdent bool) conversion {
	c := conversion{hasCRLF: strings.Contains(sides[ours], "\r\n") && !strings.Contains(sides[base], "\r\n")}
	if _, rest, found := strings.Cut(sides[ours], "$Id:"); found && hasIdent {
		if object, _, found := strings.Cut(rest, "$"); found && !strings.Contains(object, "\n") {
			c.ident = "$Id:" + object + "$"
		}
	}
	return c
}

func (c conversion) toStored(sides [3]string) [3]string {
	for i := range sides {
		if c.hasCRLF {
			sides[i] = strings.ReplaceAll(sides[i], "\r\n", "\n")
		}
		if c.ident != "" {
			sides[i] = strings.ReplaceAll(sides[i], c.ident, storedIdent)
		}
	}
	return sides
}

func (c conversion) toWorking(text, working string) string {
	if c.ident != "" {
		text = strings.ReplaceAll(text, storedIdent, c.ident)
	}
	if c.hasCRLF {
		text = withEndingsOf(working, text)
	}
	return text
}

// withEndingsOf gives each line of text, which ends in LF, the ending that it has in model.
// A line that model lacks gets the ending that is usual there.
func withEndingsOf(model, text string) string {
	crlf, all := strings.Count(model, "\r\n"), strings.Count(model, "\n")
	if crlf == all {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	originals := map[string][]string{}
	for line := range strings.Lines(model) {
		plain := strings.Replace(line, "\r\n", "\n", 1)
		originals[plain] = append(originals[plain], line)
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if same := originals[line]; len(same) > 0 {
			originals[line] = same[1:]
			line = same[0]
		} else if 2*crlf >= all {
			line = strings.Replace(line, "\n", "\r\n", 1)
		}
		out.WriteString(line)
	}
	return out.String()
}
