package secrets

import "strings"

// This file reads assignments in any language, without knowing which. It errs towards
// finding a value, since a value must still look random to count.

const (
	quotes = "\"'`"
	blanks = " \t"
	// reach is how far from its name a value may start.
	reach = 240
	// longestValue bounds the work for one name. A longer value is a private key or a token with a format.
	longestValue = 1024
)

// valuesOf returns the literal values that the name is given.
func valuesOf(text string, name span) []span {
	text = text[:min(len(text), name.end+reach+longestValue)]
	if isBeforeShortWord(text[name.end:]) {
		return nil
	}
	at := name.end + closingLength(text[name.end:])
	if field := valueField(text, name, at); field > 0 {
		at = field + closingLength(text[field:])
	}
	l := readLink(text, at+annotationLength(text[at:]))
	switch {
	case l.end == len(text) || l.end == name.end || !l.assigns():
		return nil
	case l.isFirst(",") && !isQuotedName(text, name):
		return nil // the next item of a list
	case l.isFirst("(") && strings.Contains(name.in(text), "get"):
		return nil // its arguments only say which secret to get
	}
	if literal, ok := quotedAt(text, l.end); ok && !l.has("(") && !l.has("[") {
		return []span{literal}
	}
	var values []span
	if !l.has(",") && !l.has("(") {
		values = append(values, bareValue(text, name, l))
	}
	if l.has("=") || l.has(":") || l.has("(") {
		values = append(values, literalsIn(text, l)...)
	}
	return values
}

// isBeforeShortWord reports whether a sentence goes on with a word that is neither a secret nor leads to one.
// That is so after most names in comments and prose.
func isBeforeShortWord(rest string) bool {
	rest, hasSpace := strings.CutPrefix(rest, " ")
	length := letter.span(rest)
	return hasSpace && length > 0 && length < shortestSecret && strings.HasPrefix(rest[length:], " ") && !isListed(fillers, rest[:length])
}

// runOf returns how many bytes at the start of text are among chars.
func runOf(text, chars string) int { return len(text) - len(strings.TrimLeft(text, chars)) }

// closingLength measures the quotes and brackets that close a name. JSON inside JSON escapes them.
func closingLength(text string) int {
	return len(strings.TrimRight(text[:runOf(text, quotes+`\]`)], `\`))
}

func isQuotedName(text string, name span) bool {
	return name.start > 0 && strings.IndexByte(quotes+":", text[name.start-1]) >= 0
}

// valueField finds the value of a record that has the name in one field and the value in another, as Kubernetes,
// Terraform and XML settings do. It returns the end of that field's name, or 0.
func valueField(text string, name span, at int) int {
	const gap = 160
	rest := text[at:min(len(text), at+gap)]
	next := strings.TrimLeft(rest, blanks+":")
	opensRecord := next != "" && strings.IndexByte("\r\n{,<", next[0]) >= 0
	wordFollows := len(next) < len(rest) && next != "" && letter.has(next[0])
	if !opensRecord && (at == name.end || !wordFollows) {
		return 0
	}
	for i := 0; i < len(rest); {
		word := rest[i : i+(alnum|dash).span(rest[i:])]
		switch {
		case rest[i] == '}', rest[i] == ')', word == "-", word == "name", word == "Name", strings.HasPrefix(rest[i:], "/>"):
			return 0
		case isValueField(word), word == "string" && i > 0 && rest[i-1] == '<':
			return at + i + len(word)
		case strings.HasPrefix(rest[i:], `">`) && !strings.Contains(rest[:i], "<"): // the element's content
			return at + i
		}
		i += max(len(word), 1)
	}
	return 0
}

func isValueField(word string) bool {
	switch word {
	case "value", "Value", "default", "Default", "defaultValue", "ParameterValue":
		return true
	}
	return false
}

// annotationLength measures a type that stands between a name and its equals sign, as in `KEY: Optional[str] = `.
func annotationLength(rest string) int {
	const longest = 40
	annotation, _, assigns := strings.Cut(rest[:min(len(rest), longest)], " = ")
	if !assigns || !strings.HasPrefix(annotation, ": ") || strings.ContainsAny(annotation, "\"\n,;()") {
		return 0
	}
	return len(annotation)
}

// A link is what stands between a name and its value, such as ` := ` or `: Bearer `.
type link struct {
	span
	text string
}

func (l link) has(operator string) bool { return strings.Contains(l.text, operator) }

// assigns tells a link from another operator, such as that of a bit mask or a condition.
func (l link) assigns() bool {
	return containsAny(l.text, "=", ":", ",", "(", ">", "||", "??") || !strings.ContainsAny(l.text, `|?[])\`)
}

func (l link) isFirst(operator string) bool {
	return strings.HasPrefix(strings.TrimLeft(l.text, blanks), operator)
}

// fillers are the types, schemes and small words that may be part of a link.
const fillers = " string or is by BY to Bearer bearer Basic Token token Bot ApiKey Api-Key SSWS base64 "

func readLink(text string, start int) link {
	at := start
	for at < min(len(text), start+reach) {
		n := linkPartLength(text[start:at], text[at:])
		if n == 0 {
			break
		}
		at += n
	}
	return link{span{start, at}, text[start:at]}
}

// linkPartLength returns the length of the next part of a link, or 0 at its end.
func linkPartLength(link, rest string) int {
	word := rest[:(alnum | dash).span(rest[:min(len(rest), 16)])]
	switch c := rest[0]; {
	case c == ' ', c == '\t':
		return 1
	case c == '\r', c == '\n':
		return lineBreakLength(link, rest)
	case strings.HasSuffix(link, "=") && !strings.Contains(link, " ") && strings.IndexByte(`=>\`, c) < 0:
		return 0 // KEY=value, where the value may start with any character
	case strings.IndexByte("=:?|>,()[]", c) >= 0, hasAnyPrefix(rest, "!=", `\"`, "\\\r", "\\\n"):
		return 1
	case c == '-' && (strings.HasSuffix(link, ":") || len(word) == 1): // ${KEY:-value}, and YAML's lists and blocks
		return 1
	case word != "" && isListed(fillers, word) && len(rest) > len(word) && strings.IndexByte(" :", rest[len(word)]) >= 0:
		return len(word)
	}
	return 0
}

// lineBreakLength measures a line break and the indentation after it, if the link goes on there.
func lineBreakLength(link, rest string) int {
	lineEnd := runOf(rest[:min(len(rest), 2)], "\r\n")
	indent := runOf(rest[lineEnd:], blanks)
	open := strings.TrimRight(link, blanks)
	if indent == 0 || open == "" || strings.IndexByte(`=:|>-([\,`, open[len(open)-1]) < 0 {
		return 0
	}
	return lineEnd + indent
}

// quotedAt returns the content of the string that starts at text[at], less a scheme such as Bearer.
func quotedAt(text string, at int) (span, bool) {
	if at >= len(text) || strings.IndexByte(quotes, text[at]) < 0 {
		return span{}, false
	}
	start := at + runOf(text[at:min(len(text), at+3)], text[at:at+1])
	if start == at+2 { // an empty string
		return span{at + 1, at + 1}, true
	}
	length := strings.IndexAny(text[start:], text[at:at+1]+"\n")
	if length < 0 {
		return span{}, false
	}
	content := strings.TrimRight(text[start:start+length], "\\\r")
	end := start + len(content)
	if scheme, _, ok := strings.Cut(content, " "); ok && isListed(fillers, scheme) {
		start += len(scheme) + 1
	}
	return span{start, end}, true
}

// literalsIn returns the strings in the expression after a link, as in `= []byte("…")` or `("user", "…")`.
// It leaves out those that have a name of their own.
func literalsIn(text string, l link) (literals []span) {
	depth := strings.Count(l.text, "(") + strings.Count(l.text, "[") - strings.Count(l.text, ")") - strings.Count(l.text, "]")
	for at := l.end; at < min(len(text), l.end+reach); at++ {
		switch c := text[at]; {
		case c == '(', c == '[':
			depth++
		case c == ')', c == ']':
			depth--
		case c == '{', c == ';', c == '#', c == '<', depth < 0, depth == 0 && (c == ',' || c == '\n'):
			return literals
		case strings.IndexByte(quotes, c) >= 0:
			literal, ok := quotedAt(text, at)
			if !ok {
				return literals
			}
			if !hasOwnName(text[l.end:at]) {
				literals = append(literals, literal)
			}
			at = literal.end
		}
	}
	return literals
}

// hasOwnName reports whether an expression so far ends in a keyword argument, other than a default.
func hasOwnName(expression string) bool {
	expression = strings.TrimRight(expression, blanks)
	name := strings.TrimRight(expression, "=: ")
	return len(name) < len(expression) && !strings.HasSuffix(name, "?") && !strings.HasSuffix(name, "default")
}

// bareValue returns the value with no quotes that follows a link. It is empty if code follows instead.
func bareValue(text string, name span, l link) span {
	rest := text[l.end:]
	whole := rest[:lengthUntil(rest, blanks+quotes+"\r\n\x00")]
	before := byte('\n')
	if name.start > 0 {
		before = text[name.start-1]
	}
	switch {
	case l.text == ">":
		whole = whole[:lengthUntil(whole, "<")]
	case before == '?' || before == '&': // a URL's query
		whole = whole[:lengthUntil(whole, `&;#<>)\,`)]
	case before == '{': // ${KEY:-value}
		whole = whole[:lengthUntil(whole, "},")]
	case !startsLine(text, name) || strings.HasSuffix(whole, ";") || !strings.ContainsAny(l.text, "=:"):
		whole = whole[:lengthUntil(whole, `;,<>\`)]
		whole = strings.TrimRight(whole, ".)]}")
	case strings.Contains(l.text, " "):
		whole = strings.TrimSuffix(whole, ",")
	}
	// In a sentence, the next word may be a long one of another language.
	isProse := strings.Trim(l.text, blanks) == "" && !startsLine(text, name) && classesIn(whole) == lower
	if isProse || isCode(whole) || strings.HasSuffix(whole, ":") {
		return span{l.end, l.end}
	}
	return span{l.end, l.end + len(whole)}
}

func lengthUntil(text, stops string) int {
	if n := strings.IndexAny(text, stops); n >= 0 {
		return n
	}
	return len(text)
}

// startsLine reports whether the name is the first on its line, as in a settings file.
func startsLine(text string, name span) bool {
	before := strings.TrimRight(text[max(0, name.start-reach):name.start], blanks+"-#\uFEFF")
	for _, keyword := range [...]string{"export", "ENV", "ARG", "set"} {
		before = strings.TrimRight(strings.TrimSuffix(before, keyword), blanks)
	}
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
}

// isCode tells an expression, such as t.keys[i+1] or e.k1||n, from a password with punctuation in it.
func isCode(text string) bool {
	const longestIdentifier = 24
	if isDense(text) && !strings.ContainsAny(text, ".,") {
		return false
	}
	text = strings.TrimLeft(text, "&*!$@")
	head := text[:(alnum | dash | dot).span(text)]
	if containsAny(strings.TrimRight(text, "="), "||", "&&", "->", "::", "=>", "()", "==") {
		return true
	}
	if strings.Contains(head, ".") && letter.has(head[0]) {
		longest := 0
		for part := range strings.SplitSeq(head, ".") {
			longest = max(longest, len(part))
		}
		if longest < longestIdentifier && (!isNoise(head) || longest < 6) {
			return true
		}
	}
	if len(head) == len(text) || strings.IndexByte("([{", text[len(head)]) < 0 {
		return false
	}
	hasWords := !isNoise(head) && len(head) >= 4 && digit&classesIn(head) == 0
	return hasWords || strings.ContainsAny(text[len(text)-1:], "()[]{},")
}
