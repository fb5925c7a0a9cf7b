package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A word is one argument after quote removal. The library's own expander is of no use here:
// it needs the value of every variable, and links the C library to look up home folders.
type word struct {
	text string
	// script is text as a nested shell gets it, with each substitution, which has run by then, as $_.
	script string
	// unknown says that text has a part that stays as it was written. dynamic also covers a glob.
	unknown, dynamic bool
}

// quoting is the set of characters that a backslash escapes.
type quoting string

const (
	unquoted     quoting = "" // every character
	doubleQuoted quoting = "$`\"\\\n"
	hereDocument quoting = "$`\\\n"
)

// words evaluates arguments, each of which braces may turn into several.
func (l *lister) words(args []*syntax.Word, s scope) []word {
	words := make([]word, 0, len(args))
	for _, arg := range args {
		split := *arg // SplitBraces leaves nodes that the later walk for substitutions must not meet.
		if syntax.SplitBraces(&split) {
			words = l.expandBraces(words, split.Parts, int(arg.End().Offset()-arg.Pos().Offset()), s)
		} else {
			words = l.fields(words, arg.Parts, s)
		}
	}
	return words
}

func (l *lister) expandBraces(words []word, parts []syntax.WordPart, size int, s scope) []word {
	if !l.spend(size + wordCost*len(parts)) {
		return words
	}
	for i, part := range parts {
		if braces, ok := part.(*syntax.BraceExp); ok && !braces.Sequence {
			for _, choice := range braces.Elems {
				if l.err == nil {
					words = l.expandBraces(words, slices.Concat(parts[:i], choice.Parts, parts[i+1:]), size, s)
				}
			}
			return words
		}
	}
	return l.fields(words, parts, s)
}

// fields appends the words that one argument becomes. A value outside quotes is split at blanks,
// and an empty word is dropped unless it was quoted.
func (l *lister) fields(words []word, parts []syntax.WordPart, s scope) []word {
	var pieces []word
	globs := hasGlob(parts)
	finish := func() {
		if len(pieces) > 0 && l.spend(wordCost) {
			w := concat(pieces, "")
			w.dynamic = w.dynamic || globs
			words = append(words, w)
		}
		pieces = pieces[:0]
	}
	for i, part := range parts {
		piece := l.evaluatePart(part, i == 0, unquoted, s)
		switch part.(type) {
		case *syntax.DblQuoted, *syntax.SglQuoted:
			pieces = append(pieces, piece)
			continue
		case *syntax.ParamExp, *syntax.CmdSubst:
			if l.customIFS {
				piece = unknownPart(part, s.source)
			}
			globs = globs || strings.ContainsAny(piece.text, "*?[")
			for !piece.unknown {
				blank := strings.IndexAny(piece.text, " \t\n")
				if blank < 0 {
					break
				}
				if blank > 0 {
					pieces = append(pieces, literal(piece.text[:blank]))
				}
				finish()
				piece = piece.after(blank + 1)
			}
		}
		if piece.text != "" {
			pieces = append(pieces, piece)
		}
	}
	finish()
	return words
}

// evaluate gives the one word that parts make where nothing is split, as in an assignment.
func (l *lister) evaluate(parts []syntax.WordPart, q quoting, s scope) word {
	pieces := make([]word, len(parts))
	for i, part := range parts {
		pieces[i] = l.evaluatePart(part, i == 0, q, s)
	}
	w := concat(pieces, "")
	l.spend(len(w.text)) // A function's body is evaluated at each call.
	w.dynamic = w.dynamic || q == unquoted && hasGlob(parts)
	return w
}

func (l *lister) evaluatePart(part syntax.WordPart, first bool, q quoting, s scope) word {
	switch part := part.(type) {
	case *syntax.Lit:
		if first && q == unquoted && strings.HasPrefix(part.Value, "~") {
			return l.tilde(unescape(part.Value, q))
		}
		return literal(unescape(part.Value, q))
	case *syntax.DblQuoted:
		return l.evaluate(part.Parts, doubleQuoted, s)
	case *syntax.SglQuoted:
		if part.Dollar {
			return unescapeC(part.Value)
		}
		return literal(part.Value)
	case *syntax.ParamExp:
		if value, ok := l.parameter(part, s); ok && l.spend(len(value.text)) {
			return value
		}
	case *syntax.CmdSubst:
		if value, ok := l.substitution(part, s); ok && l.spend(len(value.text)) {
			return value
		}
	}
	l.forgetAssignedIn(part)
	return unknownPart(part, s.source)
}

func unknownPart(part syntax.Node, source string) word {
	w := unknown(sourceOf(part, source))
	if p, ok := part.(*syntax.ParamExp); !ok || p.Param == nil || strings.ContainsAny(w.text, "(`") {
		w.script = "${_}"
	}
	return w
}

func (l *lister) tilde(text string) word {
	if home, ok := l.lookup("HOME"); ok && (text == "~" || text[1] == '/') {
		return concat([]word{home, literal(text[1:])}, "")
	}
	return unknown(text)
}

// parameter gives the value of $x, and of forms such as ${x:-y} and ${x:?} that leave a value as it is.
func (l *lister) parameter(p *syntax.ParamExp, s scope) (word, bool) {
	if p.Param == nil {
		return word{}, false
	}
	value, ok := l.lookup(p.Param.Value)
	rest, named := strings.CutPrefix(strings.TrimLeft(sourceOf(p, s.source), "${"), p.Param.Value)
	if !ok || !named {
		return word{}, false
	}
	if rest == "" || rest == "}" {
		return value, true
	}
	return value, value.text != "" && strings.IndexAny(strings.TrimPrefix(rest, ":"), "-=?") == 0
}

// substitution gives what $(...) prints, if it holds only pwd or a command in Start.Outputs.
func (l *lister) substitution(c *syntax.CmdSubst, s scope) (word, bool) {
	if len(c.Stmts) != 1 || s.remote {
		return word{}, false
	}
	call, ok := c.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		return word{}, false
	}
	text := sourceOf(call, s.source)
	if text == "pwd" {
		return l.lookup("PWD")
	}
	longest := ""
	for start := range l.outputs {
		rest, ok := strings.CutPrefix(text, start)
		isWholeWords := ok && (rest == "" || rest[0] == ' ')
		if isWholeWords && len(start) > len(longest) {
			longest = start
		}
	}
	return literal(l.outputs[longest]), longest != ""
}

func literal(text string) word { return word{text: text, script: text} }

func unknown(text string) word { return word{text: text, script: text, unknown: true, dynamic: true} }

func sourceOf(node syntax.Node, source string) string {
	end := min(int(node.End().Offset()), len(source))
	return source[min(int(node.Pos().Offset()), end):end]
}

// hasGlob reports whether the disk decides what a word becomes.
func hasGlob(parts []syntax.WordPart) bool {
	bracket := false
	for _, part := range parts {
		lit, ok := part.(*syntax.Lit)
		for i := 0; ok && i < len(lit.Value); i++ {
			switch c := lit.Value[i]; {
			case c == '\\':
				i++
			case c == '[':
				bracket = true
			case c == '*', c == '?', c == ']' && bracket:
				return true
			}
		}
	}
	return false
}

func unescape(text string, q quoting) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		mayEscape := text[i] == '\\' && i+1 < len(text)
		if mayEscape && (q == unquoted || strings.IndexByte(string(q), text[i+1]) >= 0) {
			i++
			if text[i] == '\n' {
				continue
			}
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}

// unescapeC reads the body of $'...'. The few escapes that Go lacks, and NUL, make it unknown.
func unescapeC(text string) word {
	var plain []byte
	for rest := text; rest != ""; {
		if rest[0] != '\\' {
			plain = append(plain, rest[0])
			rest = rest[1:]
			continue
		}
		c, multibyte, tail, err := strconv.UnquoteChar(rest, '\'')
		switch {
		case err != nil || c == 0:
			return unknown(text)
		case multibyte:
			plain = append(plain, string(c)...)
		default:
			plain = append(plain, byte(c))
		}
		rest = tail
	}
	return literal(string(plain))
}

// join makes one word of several, as eval does.
func join(words []word) word { return concat(words, " ") }

func concat(words []word, separator string) word {
	if len(words) == 1 {
		return words[0]
	}
	var text, script strings.Builder
	var all word
	for i, w := range words {
		if i > 0 {
			text.WriteString(separator)
			script.WriteString(separator)
		}
		text.WriteString(w.text)
		script.WriteString(w.script)
		all.unknown, all.dynamic = all.unknown || w.unknown, all.dynamic || w.dynamic
	}
	all.text, all.script = text.String(), script.String()
	return all
}

// after returns the word without a literal prefix of n bytes, such as the option that it is glued to.
func (w word) after(n int) word {
	w.text, w.script = w.text[n:], w.script[min(n, len(w.script)):]
	return w
}
