package luadata

import "strings"

// scalar reads a scalar or a flow collection, and goes on to the line after it.
func (s *skimmer) scalar(parent int) bool {
	var after string
	var sure bool
	switch s.line[0] {
	case '|', '>':
		return s.blockScalar(parent)
	case '"', '\'':
		after, sure = s.quoted(parent)
	case '[', '{':
		after, sure = s.flow(s.line, s.depth)
	default:
		return startsPlain(s.line) && s.plain(parent)
	}
	s.advance()
	return sure && endsLine(after)
}

// endsLine reports whether text holds at most a comment.
func endsLine(text string) bool {
	comment := skipSpaces(text)
	return comment == "" || comment[0] == '#' && comment != text
}

func (s *skimmer) plain(parent int) bool {
	for {
		after := s.line[unquotedLength(s.line, false):]
		s.advance()
		if after != "" || s.indent <= parent || s.afterComment {
			return endsLine(after)
		}
	}
}

func startsPlain(text string) bool {
	if len(text) > 1 && text[0] == '-' {
		return strings.IndexByte(" ,[]{}", text[1]) < 0
	}
	return text != "" && strings.IndexByte("-?:,[]{}#&*!|>'\"%@`", text[0]) < 0
}

// unquotedLength measures a scalar without quotes, up to a comment or a key's colon.
func unquotedLength(line string, inFlow bool) int {
	for i := range len(line) {
		switch line[i] {
		case ':':
			endsWord := i+1 == len(line) || line[i+1] == ' '
			if endsWord || inFlow && strings.IndexByte(",[]{}", line[i+1]) >= 0 {
				return i
			}
		case '#':
			if i > 0 && line[i-1] == ' ' {
				return i - 1
			}
		case ',', '[', ']', '{', '}', '?':
			if inFlow {
				return i
			}
		}
	}
	return len(line)
}

func (s *skimmer) quoted(parent int) (after string, sure bool) {
	quote, line := s.line[0], s.line[1:]
	for {
		n, sure := quotedLength(line, quote)
		if !sure || n < len(line) {
			return line[min(n+1, len(line)):], sure
		}
		if s.rest == "" {
			return "", false
		}
		s.indent, line, s.rest = cutLine(s.rest)
		if line != "" && s.indent <= parent {
			return "", false
		}
	}
}

// quotedLength measures line up to the closing quote, or all of it if there is none.
func quotedLength(line string, quote byte) (length int, sure bool) {
	for i := 0; i < len(line); i++ {
		switch c, next := line[i], line[i+1:]; {
		case c == '\'' && quote == '\'' && strings.HasPrefix(next, "'"):
			i++
		case c == quote:
			return i, true
		case c != '\\' || quote != '"' || next == "":
		case strings.IndexByte(`"\/bfnrt `, next[0]) >= 0:
			i++
		case len(next) < len("u0000"), next[0] != 'u', next[1]|0x20 == 'd', strings.Trim(next[1:5], "0123456789abcdefABCDEF") != "":
			return 0, false
		}
	}
	return len(line), true
}

func (s *skimmer) blockScalar(parent int) bool {
	header := s.line[1:]
	if header != "" && (header[0] == '-' || header[0] == '+') {
		header = header[1:]
	}
	for column := 0; s.rest != ""; {
		indent, line, rest := cutLine(s.rest)
		if column == 0 { // the first line with text sets it
			if line == "" && indent > 0 || strings.HasPrefix(line, "\t") {
				return false
			}
			if line != "" {
				column = max(indent, parent+1)
			}
		}
		if line != "" && indent < column {
			break
		}
		s.rest = rest
	}
	s.advance()
	return endsLine(header)
}

// flow reads a value that is, or lies inside, [] or {}.
func (s *skimmer) flow(text string, depth int) (after string, sure bool) {
	switch {
	case text == "" || depth > deepestSkimmed:
		return "", false
	case text[0] == '"' || text[0] == '\'':
		n, sure := quotedLength(text[1:], text[0])
		return text[min(n+2, len(text)):], sure && n+1 < len(text)
	case text[0] != '[' && text[0] != '{':
		return text[unquotedLength(text, true):], startsPlain(text)
	}
	closer, keys := "]", keySet{first: len(s.keys)}
	if text[0] == '{' {
		closer = "}"
	}
	for text = skipSpaces(text[1:]); !strings.HasPrefix(text, closer); {
		if closer == "}" {
			var key string
			if key, text, sure = cutKey(text, true); !sure || !keys.add(s, key) {
				return "", false
			}
		}
		text, sure = s.flow(text, depth+1)
		next, more := strings.CutPrefix(skipSpaces(text), ",")
		text = skipSpaces(next)
		if !sure || !more && !strings.HasPrefix(text, closer) {
			return "", false
		}
	}
	s.keys = s.keys[:keys.first]
	return text[1:], true
}

// cutKey splits "key: value". Two keys that it returns are equal if YAML takes them for the same.
func cutKey(text string, inFlow bool) (key, value string, sure bool) {
	const longestKey = 1000
	var end int
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		n, closed := quotedLength(text[1:], text[0])
		key, end = text[1:1+n], min(n+2, len(text))
		sure = closed && !strings.ContainsAny(key, `\'`)
	} else {
		end = unquotedLength(text, inFlow)
		key = strings.TrimRight(text[:end], " ")
		sure = startsPlain(key) && hasOneSpelling(key)
	}
	value, isKey := strings.CutPrefix(text[end:], ":")
	isKey = isKey && (value == "" || value[0] == ' ')
	return key, skipSpaces(value), sure && isKey && end < longestKey
}

// hasOneSpelling is false for a key such as 0x10 or True, and for <<.
func hasOneSpelling(key string) bool {
	switch key {
	case "True", "TRUE", "False", "FALSE", "Null", "NULL", "~", "<<":
		return false
	}
	if c := key[0]; c > '9' || c == '/' || c == '$' {
		return true
	}
	hasLeadingZero := key[0] == '0' && key != "0"
	isInteger := strings.Trim(key, "0123456789") == "" && !hasLeadingZero && len(key) < 19
	mayBeNumberOrTime := strings.Trim(key, "0123456789abcdefABCDEFxXoOinINtTZ_+-.: ") == "" && strings.Count(key, ".") < 2
	return isInteger || !mayBeNumberOrTime
}
