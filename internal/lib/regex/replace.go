package regex

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Split yields the text before, between and after the matches.
func (re *Regex) Split(text string, meter Meter) iter.Seq[string] {
	return func(yield func(string) bool) {
		end := 0
		for match := range re.Matches(text, false, meter) {
			if !yield(text[end:match[0]]) {
				return
			}
			end = match[1]
		}
		yield(text[end:])
	}
}

// Replace passes to write, piece by piece, text with its first match, or with
// all of them, replaced. In with, $1, $name and ${name} stand for a group, or
// for nothing if there is no such group, and $$ is a dollar sign.
func (re *Regex) Replace(text, with string, all bool, meter Meter, write func(string)) {
	template := re.parseTemplate(with, meter)
	groups := slices.ContainsFunc(template, func(p templatePart) bool { return p.group > 0 })
	end := 0
	for match := range re.Matches(text, groups, meter) {
		write(text[end:match[0]])
		for _, part := range template {
			write(part.literal)
			if group, ok := match.Group(text, part.group); ok {
				write(group)
			}
		}
		re.machine.work += len(template)
		end = match[1]
		if !all {
			break
		}
	}
	write(text[end:])
}

// A templatePart is literal text and then a group, if that is not noGroup.
type templatePart struct {
	literal string
	group   int
}

const (
	noGroup      = -1
	stepsPerPart = 8
)

func (re *Regex) parseTemplate(with string, meter Meter) (parts []templatePart) {
	lastBrace := len(with) - strings.LastIndexByte(with, '}') // from the end
	for {
		meter(stepsPerPart + len(re.Names()))
		literal, rest, found := strings.Cut(with, "$")
		if !found {
			return append(parts, templatePart{with, noGroup})
		}
		after := strings.TrimLeftFunc(rest, isASCIIWord)
		name := rest[:len(rest)-len(after)]
		if strings.HasPrefix(rest, "{") && len(rest) > lastBrace {
			name, after, _ = strings.Cut(rest[1:], "}")
		} else if name == "" {
			parts = append(parts, templatePart{with[:len(literal)+1], noGroup})
			with = strings.TrimPrefix(rest, "$")
			continue
		}
		parts = append(parts, templatePart{literal, re.groupNamed(name)})
		with = after
	}
}

func (re *Regex) groupNamed(name string) int {
	if n, err := strconv.ParseUint(name, 10, 31); err == nil {
		return int(n)
	}
	if name == "" {
		return noGroup
	}
	return slices.Index(re.Names(), name)
}
