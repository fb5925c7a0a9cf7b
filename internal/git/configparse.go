package git

import (
	"iter"
	"os"
	"strconv"
	"strings"
)

// parse yields each setting of a git config file as "section.subsection.name",
// in lower case, and its value. It skips what it can't read; git reports that.
func parse(text string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		rest := strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
		var section string
		for {
			rest = strings.TrimLeft(rest, " \t\n")
			if rest == "" {
				return
			}
			switch rest[0] {
			case '#', ';':
				_, rest, _ = strings.Cut(rest, "\n")
			case '[':
				section, rest = parseSection(rest[1:])
			default:
				name := rest
				if end := strings.IndexAny(rest, "= \t\n"); end >= 0 {
					name = rest[:end]
				}
				value := "true"
				var assigned bool
				if rest, assigned = strings.CutPrefix(strings.TrimLeft(rest[len(name):], " \t"), "="); assigned {
					value, rest = parseValue(rest)
				}
				if !yield(strings.ToLower(section+"."+name), value) {
					return
				}
			}
		}
	}
}

// parseSection reads `name]` or `name "subsection"]`.
func parseSection(text string) (section, rest string) {
	var name []byte
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n', c == ']' && !quoted:
			return string(name), text[i+1:]
		case c == '"':
			quoted = !quoted
			if quoted {
				name = append(name, '.')
			}
		case c == '\\' && i+1 < len(text):
			i++
			name = append(name, text[i])
		case quoted || c != ' ' && c != '\t':
			name = append(name, c)
		}
	}
	return string(name), ""
}

// parseValue reads a value up to the end of its line or the start of a comment.
func parseValue(text string) (value, rest string) {
	var out []byte
	kept := 0 // the length of out without its unquoted trailing blanks
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n', !quoted && (c == '#' || c == ';'):
			return string(out[:kept]), text[i:]
		case c == '"':
			quoted, kept = !quoted, len(out)
		case c == '\\' && i+1 < len(text):
			i++
			if at := strings.IndexByte(`ntb\"`, text[i]); at >= 0 {
				out = append(out, "\n\t\b\\\""[at])
				kept = len(out)
			}
		case quoted || c != ' ' && c != '\t':
			out = append(out, c)
			kept = len(out)
		case len(out) > 0:
			out = append(out, c)
		}
	}
	return string(out[:kept]), ""
}

// commandLineSettings is parse for what "git -c" and its like pass on in variables.
func commandLineSettings() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
		for i := range count {
			key := os.Getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
			if key == "" || !yield(strings.ToLower(key), os.Getenv("GIT_CONFIG_VALUE_"+strconv.Itoa(i))) {
				return
			}
		}
		for rest := os.Getenv("GIT_CONFIG_PARAMETERS"); strings.HasPrefix(rest, "'"); rest = strings.TrimLeft(rest, blanks) {
			var key, value string
			key, rest = cutQuoted(rest)
			if after, ok := strings.CutPrefix(rest, "="); ok {
				value, rest = cutQuoted(after)
			} else { // before git 2.31, the pair was quoted as one
				key, value, _ = strings.Cut(key, "=")
			}
			if !yield(strings.ToLower(key), value) {
				return
			}
		}
	}
}

// cutQuoted reads one word in the single quotes that git writes for a shell.
func cutQuoted(text string) (word, rest string) {
	for strings.HasPrefix(text, "'") {
		var part string
		part, text, _ = strings.Cut(text[1:], "'")
		word += part
		if len(text) > 1 && text[0] == '\\' {
			word, text = word+text[1:2], text[2:]
		}
	}
	return word, text
}
