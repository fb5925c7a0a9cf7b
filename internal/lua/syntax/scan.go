package syntax

import "slices"

// StringsAfter returns the string literals that follow a name, with at most a bracket or a comma between.
// For require that covers require "a", require("a") and pcall(require, "a"). It reads only tokens,
// and stops at the first one that is malformed.
func StringsAfter(name, source string) (found []string) {
	defer stopAtMalformedToken()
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

// StringsInCalls returns, for each call of a function with one of these names, the string
// literals among its arguments, at any depth. Like StringsAfter, it reads only tokens.
func StringsInCalls(names []string, source string) (calls [][]string) {
	defer stopAtMalformedToken()
	p := &parser{lexer: lexer{place: place{line: 1}}}
	followsName, depth := false, 0
	for p.open(source); p.token != endOfFile; p.next() {
		opens := p.token == openParen || p.token == openBrace
		isString := p.token == stringLiteral
		startsCall := followsName && (opens || isString)
		if startsCall && depth == 0 {
			calls = append(calls, nil)
		}
		switch isInCall := depth > 0 || followsName; {
		case isInCall && opens:
			depth++
		case isInCall && isString:
			calls[len(calls)-1] = append(calls[len(calls)-1], p.text)
		case depth > 0 && (p.token == closeParen || p.token == closeBrace):
			depth--
		}
		followsName = p.token == identifier && slices.Contains(names, p.text)
	}
	return calls
}

func stopAtMalformedToken() {
	thrown := recover()
	if _, isSyntaxError := thrown.(*Error); thrown != nil && !isSyntaxError {
		panic(thrown)
	}
}
