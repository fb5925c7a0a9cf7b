package syntax

// Token is the kind of a word or symbol.
type Token uint8

// The tokens.
const (
	endOfFile Token = iota
	identifier
	numeral
	stringLiteral
	strayByte

	And
	kwBreak
	kwDo
	kwElse
	kwElseif
	kwEnd
	False
	kwFor
	kwFunction
	kwGoto
	kwIf
	kwIn
	kwLocal
	Nil
	Not
	Or
	kwRepeat
	kwReturn
	kwThen
	True
	kwUntil
	kwWhile

	// Longer symbols come first, so that the first match is the longest.
	Ellipsis
	Concat
	FloorDivide
	ShiftLeft
	ShiftRight
	Equal
	NotEqual
	LessOrEqual
	GreaterOrEqual
	doubleColon
	Plus
	Minus
	Times
	Divide
	Modulo
	Power
	Length
	BitAnd
	Tilde
	BitOr
	Less
	Greater
	assign
	openParen
	closeParen
	openBrace
	closeBrace
	openBracket
	closeBracket
	semicolon
	colon
	comma
	dot
	tokenCount
)

var tokenText = [tokenCount]string{
	"<eof>", "<name>", "<number>", "<string>", "",
	"and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if",
	"in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
	"...", "..", "//", "<<", ">>", "==", "~=", "<=", ">=", "::",
	"+", "-", "*", "/", "%", "^", "#", "&", "~", "|", "<", ">", "=",
	"(", ")", "{", "}", "[", "]", ";", ":", ",", ".",
}

// String returns the token as it is written.
func (t Token) String() string { return tokenText[t] }

// startingWith lists, for each byte, the keywords or symbols that begin with it.
var startingWith = func() (table [128][4]Token) {
	for t := And; t < tokenCount; t++ {
		row := &table[tokenText[t][0]]
		for i := range row {
			if row[i] == endOfFile {
				row[i] = t
				break
			}
		}
	}
	return table
}()

func keyword(word string) Token {
	for _, t := range startingWith[word[0]] {
		if tokenText[t] == word {
			return t
		}
	}
	return identifier
}

// IsName reports whether text can be written as a variable or after a dot.
func IsName(text string) bool {
	isWord := text != "" && isLetter(text[0]) && skipWord(text, 0) == len(text)
	return isWord && keyword(text) == identifier
}

func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func skipWord(text string, at int) int {
	for at < len(text) && (isLetter(text[at]) || isDigit(text[at])) {
		at++
	}
	return at
}

// unaryPriority is how tightly a unary operator binds.
const unaryPriority = 12

// priority says how tightly each binary operator binds on its left and right.
var priority = [tokenCount]struct{ left, right int }{
	Or: {1, 1}, And: {2, 2},
	Less: {3, 3}, Greater: {3, 3}, LessOrEqual: {3, 3}, GreaterOrEqual: {3, 3}, NotEqual: {3, 3}, Equal: {3, 3},
	BitOr: {4, 4}, Tilde: {5, 5}, BitAnd: {6, 6}, ShiftLeft: {7, 7}, ShiftRight: {7, 7},
	Concat: {9, 8}, Plus: {10, 10}, Minus: {10, 10},
	Times: {11, 11}, Divide: {11, 11}, FloorDivide: {11, 11}, Modulo: {11, 11},
	Power: {14, 13},
}
