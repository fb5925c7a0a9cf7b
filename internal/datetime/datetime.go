// Package datetime reads and writes times as text: RFC 3339, or by a strftime
// format. Nothing here depends on the machine's own zone.
package datetime

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/itchyny/timefmt-go"
)

// RFC3339 is the strftime format of a time in UTC that Parse reads by default.
const RFC3339 = "%Y-%m-%dT%H:%M:%SZ"

// maxLength bounds a format, and a text to parse, in bytes.
const maxLength = 512

var errTooLong = errors.New("a time or its format is at most 512 bytes long")

// Format writes Unix seconds in UTC, rounded down.
func Format(seconds float64, format string) (string, error) {
	const year0, year10000 = -62167219200, 253402300800
	if !(year0 <= seconds && seconds < year10000) { // true for NaN too
		return "", fmt.Errorf("%v seconds is outside the years 0 to 9999", seconds)
	}
	if len(format) > maxLength {
		return "", errTooLong
	}
	return timefmt.Format(time.Unix(int64(math.Floor(seconds)), 0).UTC(), format), nil
}

// Zones finds a zone by its IANA name, such as Europe/Paris.
type Zones func(name string) (*time.Location, error)

func errorAt(text string, offset int, problem string) error {
	return fmt.Errorf("invalid time %q at character %d: %s", text, utf8.RuneCountInString(text[:offset])+1, problem)
}

// ParseRFC3339 reads a date and a time with an offset, a zone in brackets, or
// both, in which case the offset decides.
func ParseRFC3339(text string, zones Zones) (time.Time, error) {
	if len(text) > maxLength {
		return time.Time{}, errTooLong
	}
	stamp, zone, bracketed := strings.Cut(text, "[")
	zone, closed := strings.CutSuffix(zone, "]")
	if bracketed && !closed {
		return time.Time{}, errorAt(text, len(text), "expected ]")
	}
	spelt := []byte(stamp)
	for i, b := range spelt {
		if b == 'z' {
			spelt[i] = 'Z'
		} else if i == len(time.DateOnly) && (b == ' ' || b == 't') {
			spelt[i] = 'T'
		}
	}
	parsed, err := time.ParseInLocation(time.RFC3339, string(spelt), time.UTC)
	problem, failed := errors.AsType[*time.ParseError](err)
	switch {
	case !failed:
		return parsed, err
	case bracketed && problem.LayoutElem == "Z07:00" && problem.ValueElem == "":
		location, err := zones(zone)
		if err != nil {
			return time.Time{}, err
		}
		return time.ParseInLocation("2006-01-02T15:04:05", string(spelt), location)
	case strings.HasSuffix(problem.Message, "out of range"):
		return time.Time{}, fmt.Errorf("invalid time %q%s", text, problem.Message)
	}
	return time.Time{}, errorAt(text, len(stamp)-len(problem.ValueElem), "expected RFC 3339, such as 2024-05-17T09:30:00Z")
}

// Parse reads text by a strftime format. A time with no offset (%z) and no
// zone (%Q) is in UTC.
func Parse(text, format string, zones Zones) (time.Time, error) {
	if len(text) > maxLength || len(format) > maxLength {
		return time.Time{}, errTooLong
	}
	location, steps := time.UTC, splitFormat(format)
	for i, step := range steps {
		if step != "%Q" {
			continue
		}
		name := text[reach(text, steps[:i]):]
		if end := strings.IndexFunc(name, endsZoneName); end >= 0 {
			name = name[:end]
		}
		var err error
		if location, err = zones(name); err != nil {
			return time.Time{}, err
		}
		steps[i] = name
	}
	format = strings.Join(steps, "")
	parsed, err := timefmt.ParseInLocation(text, format, location)
	if err != nil {
		return time.Time{}, errorAt(text, reach(text, steps), errors.Unwrap(err).Error())
	}
	if name, offset := parsed.Zone(); location == time.UTC && offset == 0 && name != "" && name != "UTC" && name != "GMT" && !strings.Contains(format, "%z") {
		return time.Time{}, errorAt(text, max(strings.Index(text, name), 0), name+" names no one offset; use %z or %Q")
	}
	if overflows(text, format) {
		return time.Time{}, fmt.Errorf("invalid time %q: day out of range", text)
	}
	return parsed, nil
}

func endsZoneName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/_+-", r)
}

// splitFormat returns each conversion and each other byte of format. It drops
// the padding flags, as in %-d, which say nothing to a parser.
func splitFormat(format string) (steps []string) {
	for format != "" {
		step, rest := format[:1], format[1:]
		if step == "%" {
			rest = strings.TrimLeft(rest, "-_0^#")
			end := min(len(rest)-len(strings.TrimLeft(rest, ":"))+1, len(rest))
			step, rest = "%"+rest[:end], rest[end:]
		}
		steps, format = append(steps, step), rest
	}
	return steps
}

// reach returns how much of text the steps read before one fails, which
// timefmt does not tell.
func reach(text string, steps []string) (offset int) {
	const widest = 40 // more than any one conversion reads
	for _, step := range steps {
		// Alone, a week number would be refused for lacking its kind of year.
		step = strings.Replace(step, "%V", "%U", 1)
		end := min(offset+widest, len(text))
		for ; end > offset; end-- {
			if _, err := timefmt.ParseInLocation(text[offset:end], step, time.UTC); err == nil {
				break
			}
		}
		if end == offset {
			break
		}
		offset = end
	}
	return offset
}

// overflows reports a day, such as 30 February, that timefmt has rolled into
// the next month or year. Read in a month and a year of full length, it differs.
func overflows(text, format string) bool {
	with := func(moreText, moreFormat string) time.Time {
		parsed, _ := timefmt.ParseInLocation(text+" 00"+moreText, format+" %S"+moreFormat, time.UTC)
		return parsed
	}
	if strings.Contains(format, "%j") {
		return with("", "").YearDay() == 1 && with(" 2000", " %Y").YearDay() == 366
	}
	return !strings.Contains(format, "%s") && with("", "").Day() != with(" 01", " %m").Day()
}
