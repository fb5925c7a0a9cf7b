package lower

import (
	"math"
	"slices"
	"strconv"

	"airsl/internal/lua/number"
	"airsl/internal/lua/syntax"
)

// Operation is the last argument of the Operate helper: an operator's token and
// two flags. Within one expression, integers keep all 64 bits, so that hashes
// such as (h * 16777619) & 0xffffffff come out as in 5.4.
type Operation uint16

const (
	// Wide lets the result be an int64, since the next operator takes one.
	Wide Operation = 1 << (8 + iota)
	// Wrapping lets arithmetic wrap at 64 bits, since only the low ones are used.
	Wrapping
)

// BitNot stands for the unary ~, whose token is also the binary one's.
const BitNot = syntax.Not

// Operator returns the token.
func (o Operation) Operator() syntax.Token { return syntax.Token(o) }

// longChain is the most operands of "and" or "or", and the most branches of an
// if, that go-lua gets in one piece. It takes cubic time over a list of jumps.
const longChain = 32

func isBitwise(op syntax.Token) bool {
	switch op {
	case syntax.BitAnd, syntax.BitOr, syntax.Tilde, syntax.ShiftLeft, syntax.ShiftRight:
		return true
	}
	return false
}

func (w *writer) unary(e *syntax.Unary) {
	switch e.Op {
	case syntax.Tilde:
		w.operate(BitNot, e.Operand, &syntax.Number{}, 0)
	case syntax.Not:
		w.text("not ")
		w.condition(e.Operand)
	default:
		w.text(e.Op.String())
		w.text(" ")
		w.expr(e.Operand)
	}
}

// binary writes the operands of "and" and "or" with logical. The operators that
// are left bind as in 5.4, so the source's own parentheses are enough.
func (w *writer) binary(e *syntax.Binary, logical func(syntax.Expr)) {
	operand := w.expr
	switch op := e.Op; {
	case op == syntax.Concat:
		w.call(Concat, concatenated(e)...)
		return
	case op == syntax.And || op == syntax.Or:
		w.logical(op, chained(e), logical)
		return
	case isBitwise(op), op == syntax.Modulo, op == syntax.FloorDivide, op == syntax.Power && !isExactPower(e):
		w.operate(op, e.Left, e.Right, 0)
		return
	case (op == syntax.Equal || op == syntax.NotEqual) && (isNil(e.Left) || isNil(e.Right)):
		operand = w.presence
	}
	operand(e.Left)
	w.moveTo(e.OpLine)
	w.text(" ")
	w.text(e.Op.String())
	w.text(" ")
	operand(e.Right)
}

// isExactPower reports whether go-lua's own ^ rounds e correctly: x^2, or 2^n.
func isExactPower(e *syntax.Binary) bool {
	base, _ := literal(e.Left)
	exponent, isLiteral := literal(e.Right)
	isWhole := isLiteral && exponent == float64(int(exponent))
	return exponent == 2 || base == 2 && isWhole
}

// isPowerOfTwo reports whether e is a numeral such as 0x100000000, or 2^32.
// Wrapping at 64 bits leaves a remainder by one of those exact.
func isPowerOfTwo(e syntax.Expr) bool {
	if power, ok := e.(*syntax.Binary); ok && power.Op == syntax.Power {
		base, _ := literal(power.Left)
		exponent, _ := literal(power.Right)
		fitsADouble := exponent >= 1 && exponent <= 53
		return base == 2 && fitsADouble && isExactPower(power)
	}
	n, _ := literal(e)
	fraction, _ := math.Frexp(n)
	return fraction == 0.5 && n >= 1 && n <= number.MaxInteger
}

func (w *writer) operate(op syntax.Token, left, right syntax.Expr, flags Operation) {
	operands := Wide | flags&Wrapping
	switch {
	case isBitwise(op), op == BitNot, op == syntax.Modulo && isPowerOfTwo(right):
		operands = Wide | Wrapping
	case op == syntax.Power:
		operands = 0
	}
	w.begin(Operate)
	for _, operand := range [...]syntax.Expr{left, right} {
		w.operand(operand, operands)
		w.text(",")
	}
	w.text(strconv.Itoa(int(Operation(op)|flags)) + ")")
}

// operand writes an operand of the Operate helper, with all its bits if flags allow.
func (w *writer) operand(e syntax.Expr, flags Operation) {
	if flags == 0 || !mayBeWide(e) {
		w.single(e)
		return
	}
	w.moveTo(e.StartLine())
	switch e := e.(type) {
	case *syntax.Paren:
		w.operand(e.Inner, flags)
	case *syntax.Unary:
		w.operate(BitNot, e.Operand, &syntax.Number{}, flags)
	case *syntax.Binary:
		w.operate(e.Op, e.Left, e.Right, flags)
	}
}

// mayBeWide reports whether e holds a product or a bitwise operator, which can
// need more than a double's 53 bits.
func mayBeWide(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Paren:
		return mayBeWide(e.Inner)
	case *syntax.Unary:
		return e.Op == syntax.Tilde
	case *syntax.Binary:
		if e.Op == syntax.Plus || e.Op == syntax.Minus {
			return mayBeWide(e.Right) || mayBeWide(e.Left)
		}
		return e.Op == syntax.Times || isBitwise(e.Op)
	}
	return false
}

// logical cuts a long chain into groups, each passed through a helper as a value.
func (w *writer) logical(op syntax.Token, operands []syntax.Expr, write func(syntax.Expr)) {
	separator := ""
	for group := range slices.Chunk(operands, longChain) {
		w.text(separator)
		separator = ""
		if len(operands) > longChain {
			w.begin(Rest)
			w.text("0,(")
		}
		for _, operand := range group {
			w.text(separator)
			write(operand)
			separator = " " + op.String() + " "
		}
		if len(operands) > longChain {
			w.text("))")
		}
	}
}

// chained returns the operands of a or b or c, which nests to the left.
func chained(e *syntax.Binary) (operands []syntax.Expr) {
	for {
		operands = append(operands, e.Right)
		left, ok := e.Left.(*syntax.Binary)
		if !ok || left.Op != e.Op {
			operands = append(operands, e.Left)
			slices.Reverse(operands)
			return operands
		}
		e = left
	}
}

// concatenated returns the operands of a .. b .. c, which nests to the right.
func concatenated(e syntax.Expr) (operands []syntax.Expr) {
	for {
		chain, ok := e.(*syntax.Binary)
		if !ok || chain.Op != syntax.Concat {
			return append(operands, e)
		}
		operands = append(operands, chain.Left)
		e = chain.Right
	}
}
