package datetime

import (
	"strings"
	"time"
	"unicode"

	"github.com/itchyny/timefmt-go"
)

// cutField returns the start of text that s reads.
func cutField(text string, s step) (field string, ok bool) {
	switch s.verb {
	case 0:
		return s.text, strings.HasPrefix(text, s.text)
	case 'f', 'N':
		return cutFraction(text, s)
	case 'Q':
		field = text[:len(text)-len(strings.TrimLeftFunc(text, inZoneName))]
		return field, field != ""
	case 'n', 't':
		field = leading(text, " \t\n\v\f\r")
		return field, field != ""
	case 'Y', 'G':
		field = cutNumber(text, "-", 4)
	case 's':
		field = cutNumber(text, "-", len(text))
	case 'j':
		field = cutNumber(text, "", 3)
	case 'e', 'k', 'l':
		field = cutNumber(text, " ", 2)
	case 'C', 'd', 'g', 'H', 'I', 'm', 'M', 'S', 'U', 'V', 'W', 'y':
		field = cutNumber(text, "", 2)
	default: // a name or an offset: the longest that timefmt takes
		field = text[:min(len(text), len("September"))]
		for field != "" && !accepts(s, field) {
			field = field[:len(field)-1]
		}
	}
	return field, accepts(s, field)
}

func accepts(s step, field string) bool {
	format := s.bare()
	if s.verb == 'V' { // alone, it would be refused for lacking its kind of year
		field, format = "2000 "+field, "%G %V"
	}
	_, err := timefmt.ParseInLocation(field, format, time.UTC)
	return err == nil
}

// cutNumber returns the start of text that is an optional prefix and up to most digits.
func cutNumber(text, prefix string, most int) string {
	rest := strings.TrimPrefix(text, prefix)
	return text[:len(text)-len(rest)+min(len(leading(rest, digits)), most)]
}

// cutFraction reads any number of digits, whatever the width. With its dot, a fraction is optional.
func cutFraction(text string, s step) (field string, ok bool) {
	if !s.dotted {
		field = leading(text, digits)
		return field, field != ""
	}
	field = cutNumber(text, ".", len(text))
	if len(field) < len(".0") || field[0] != '.' {
		return "", true
	}
	return field, true
}

func inZoneName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/_+-", r)
}
