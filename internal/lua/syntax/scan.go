package syntax

// StringsAfter returns the string literals that follow a name, with at most a bracket or a comma between.
// For require that covers require "a", require("a") and pcall(require, "a"). It reads only tokens,
// and stops at the first one that is malformed.
func StringsAfter(name, source string) (found []string) {
	defer func() {
		thrown := recover()
		if _, isSyntaxError := thrown.(*Error); thrown != nil && !isSyntaxError {
			panic(thrown)
		}
	}()
	p := &parser{lexer: lexer{place: place{line: 1}}}
	followsName := false
	for p.open(source); p.token != endOfFile; p.next() {
		if followsName && p.token == stringLiteral {
			found = append(found, p.text)
		}
		isBetween := p.token == openParen || p.token == comma
		isName := p.token == identifier && p.text == name
		followsName = isName || followsName && isBetween
	}
	return found
}
