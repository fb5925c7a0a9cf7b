package syntax

import (
	"fmt"
	"strings"
)

// The limits of a source file.
const (
	MaxSourceSize = 16 << 20
	maxNesting    = 200
	// maxChain bounds a+b+c… and a.b.c…, which nest in the tree but not in the source.
	maxChain = 2_000
	// tokensPerProgress is how often Parse reports progress.
	tokensPerProgress = 1024
)

type parser struct {
	lexer
	function *functionScope
	nesting  int
	tokens   int
	progress func(tokens int)
}

// Parse returns the main function of a chunk, or an *Error. A byte order mark
// and a first line that starts with # are skipped. If progress is not nil, it
// is told of the tokens read every so often, and may panic to end the parse.
func Parse(file, source string, progress func(tokens int)) (main *Function, err error) {
	p := &parser{lexer: lexer{file: file, place: place{line: 1}}, progress: progress}
	defer func() {
		if thrown := recover(); thrown != nil {
			syntaxErr, ok := thrown.(*Error)
			if !ok {
				panic(thrown)
			}
			main, err = nil, syntaxErr
		}
	}()
	p.open(source)
	main = &Function{IsVararg: true}
	p.functionBody(main)
	p.expect(endOfFile)
	return main, nil
}

func (p *parser) open(source string) {
	switch {
	case len(source) > MaxSourceSize:
		p.failAt(p.place, "source is larger than %d MiB", MaxSourceSize>>20)
	case strings.HasPrefix(source, "\xff\xfe"), strings.HasPrefix(source, "\xfe\xff"),
		len(source) > 1 && (source[0] == 0) != (source[1] == 0):
		p.failAt(p.place, "source is UTF-16; save it as UTF-8")
	case strings.HasPrefix(source, "\x1bLua"):
		p.failAt(p.place, "attempt to load a binary chunk")
	}
	p.source = strings.TrimPrefix(source, "\xef\xbb\xbf")
	if p.peek(0) == '#' {
		for p.offset < len(p.source) && !isNewline(p.peek(0)) {
			p.offset++
		}
	}
	p.next()
}

func (p *parser) next() {
	p.tokens++
	if p.tokens%tokensPerProgress == 0 && p.progress != nil {
		p.progress(tokensPerProgress)
	}
	p.advance()
}

func (p *parser) here() At { return At{p.start.line} }

func (p *parser) accept(t Token) bool {
	found := p.token == t
	if found {
		p.next()
	}
	return found
}

func quoted(t Token) string {
	if t < And {
		return t.String()
	}
	return "'" + t.String() + "'"
}

func (p *parser) expect(t Token) {
	if !p.accept(t) {
		p.failNear(quoted(t) + " expected")
	}
}

// expectClosing names the opening token if it stands on another line.
func (p *parser) expectClosing(closing, opening Token, opened At) {
	if p.token != closing && opened.Line != p.start.line {
		p.failNear(fmt.Sprintf("%s expected (to close %s at line %d)", quoted(closing), quoted(opening), opened.Line))
	}
	p.expect(closing)
}

func (p *parser) name() string {
	name := p.text
	p.expect(identifier)
	return name
}

func (p *parser) descend() {
	p.nesting++
	if p.nesting > maxNesting {
		p.failNear(fmt.Sprintf("code is nested more than %d levels deep", maxNesting))
	}
}

func (p *parser) ascend() { p.nesting-- }

// lengthen counts one more link in a chain of operators or suffixes.
func (p *parser) lengthen(links *int) {
	*links++
	if *links > maxChain {
		p.failNear(fmt.Sprintf("expression has more than %d parts", maxChain))
	}
}
