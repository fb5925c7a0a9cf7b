package luadata

import (
	"slices"
	"strings"
)

// skimYAML recognizes the everyday part of YAML: mappings, lists, scalars, and
// flow collections on one line. It builds nothing, where the library's tree is
// many times the size of the text, so it can check a lock file of any size.
//
// It never refuses a text. Whatever it is not sure of, the library judges.
func skimYAML(text string) (documents int, sure bool) {
	if hasOddCharacters(text) {
		return 0, false
	}
	s := skimmer{rest: text}
	for s.advance(); s.indent != endOfText; documents++ {
		if s.indent == documentStart {
			s.advance()
		}
		if s.indent >= 0 && !s.node(-1) {
			return 0, false
		}
		if hasMore := s.indent >= 0; hasMore || s.indent == doubt {
			return 0, false
		}
	}
	return documents, true
}

// A skimmer's methods each read one node, and report whether it is surely valid.
type skimmer struct {
	line         string // what is left of the current line
	indent       int    // the column at which that starts, or one of the constants below
	rest         string // the lines after it
	afterComment bool   // a comment stands before the current line
	depth        int
	keys         []string // of the open mappings
}

const (
	endOfText = -1 - iota
	documentStart
	doubt

	deepestSkimmed = 100
)

// hasOddCharacters finds those that YAML forbids, or may take for a line break.
func hasOddCharacters(text string) bool {
	for i, r := range text {
		switch {
		case r >= ' ' && r < 0x7f, r == '\n', r == '\t':
		case r == '\r' && strings.HasPrefix(text[i:], "\r\n"):
		case r < 0xa0, r == '\u2028', r == '\u2029', r == '\ufeff', r == 0xfffe, r == 0xffff:
			return true
		}
	}
	return false
}

// cutLine splits off the first line of text, without its indentation and line break.
func cutLine(text string) (indent int, line, rest string) {
	line, rest, _ = strings.Cut(text, "\n")
	content := skipSpaces(line)
	return len(line) - len(content), strings.TrimSuffix(content, "\r"), rest
}

func skipSpaces(text string) string {
	for text != "" && text[0] == ' ' {
		text = text[1:]
	}
	return text
}

// advance goes to the next line that holds more than a comment.
func (s *skimmer) advance() {
	for s.afterComment = false; s.rest != ""; {
		s.indent, s.line, s.rest = cutLine(s.rest)
		switch {
		case s.line == "":
			continue
		case s.line[0] == '#':
			s.afterComment = true
			continue
		case s.indent == 0 && s.line == "---":
			s.indent = documentStart
		case strings.IndexByte(s.line, '\t') >= 0,
			s.indent == 0 && (strings.HasPrefix(s.line, "---") || strings.HasPrefix(s.line, "...")):
			s.indent = doubt
		}
		return
	}
	s.indent = endOfText
}

// node reads what stands inside a collection that is indented by parent.
func (s *skimmer) node(parent int) (sure bool) {
	s.depth++
	if s.depth > deepestSkimmed {
		return false
	}
	if isListItem(s.line) {
		sure = s.list(s.indent)
	} else if _, _, isKey := cutKey(s.line, false); isKey {
		sure = s.mapping(s.indent)
	} else {
		sure = parent >= 0 && s.scalar(parent)
	}
	s.depth--
	return sure
}

func isListItem(line string) bool { return line == "-" || strings.HasPrefix(line, "- ") }

func (s *skimmer) list(column int) bool {
	for s.indent == column && isListItem(s.line) {
		if item := skipSpaces(s.line[1:]); item == "" || item[0] == '#' {
			s.advance()
		} else {
			s.indent, s.line = s.indent+len(s.line)-len(item), item
		}
		if s.indent > column && !s.node(column) {
			return false
		}
	}
	return s.indent <= column
}

func (s *skimmer) mapping(column int) bool {
	keys := keySet{first: len(s.keys)}
	for s.indent == column {
		key, value, sure := cutKey(s.line, false)
		if !sure || !keys.add(s, key) {
			return false
		}
		s.line = value
		if value != "" && value[0] != '#' {
			sure = s.scalar(column)
		} else if s.advance(); s.indent > column {
			sure = s.node(column)
		} else if s.indent == column {
			sure = s.list(column)
		}
		if !sure {
			return false
		}
	}
	s.keys = s.keys[:keys.first]
	return s.indent < column
}

// keySet holds the keys of one mapping: a few in the skimmer's list, and more in a map.
type keySet struct {
	first int
	many  map[string]struct{}
}

// add reports whether key is new.
func (k *keySet) add(s *skimmer, key string) bool {
	const few = 16
	if slices.Contains(s.keys[k.first:], key) {
		return false
	}
	if len(s.keys)-k.first < few {
		s.keys = append(s.keys, key)
		return true
	}
	if k.many == nil {
		k.many = map[string]struct{}{}
	}
	before := len(k.many)
	k.many[key] = struct{}{}
	return len(k.many) > before
}
