package lower

import (
	"math"
	"strconv"

	"airsl/internal/lua/number"
	"airsl/internal/lua/syntax"
)

type writer struct {
	out  []byte
	line int
	function
	// counters holds the loop variables that are always integers.
	counters map[*syntax.Variable]bool
	longIfs  int
}

// function is the state of the function that is being written.
type function struct {
	exits
	isVararg bool
	// unnamed counts the parameters that arrive at the start of "...".
	unnamed int
}

func (w *writer) text(s string) { w.out = append(w.out, s...) }

// moveTo goes down to a line of the source.
func (w *writer) moveTo(line int) {
	for ; w.line < line; w.line++ {
		w.out = append(w.out, '\n')
	}
}

// separate writes the comma before item i of a list.
func (w *writer) separate(i int) {
	if i > 0 {
		w.text(",")
	}
}

func (w *writer) helperName(h Helper) { w.out = append(w.out, hidden[0], 'a'+byte(h)) }

// begin opens a call to a helper.
func (w *writer) begin(h Helper) {
	w.helperName(h)
	w.text("(")
}

// call calls a helper with one value of each operand.
func (w *writer) call(h Helper, operands ...syntax.Expr) {
	w.begin(h)
	for i, operand := range operands {
		w.separate(i)
		w.single(operand)
	}
	w.text(")")
}

// temporary returns a made-up local.
func temporary(role string, n int) *syntax.Name {
	name := hidden + role + strconv.Itoa(n)
	return &syntax.Name{Name: name, Local: &syntax.Variable{Name: name}}
}

func (w *writer) names(variables []*syntax.Variable) {
	for i, v := range variables {
		w.separate(i)
		w.text(v.Name)
	}
}

func (w *writer) number(f float64) {
	switch {
	case math.IsInf(f, 0):
		w.text("(1e308*10)")
	case f < 0: // a hexadecimal numeral that wrapped
		w.text("(-")
		w.number(-f)
		w.text(")")
	case number.IsInteger(f):
		w.out = number.Append(w.out, f)
	default:
		w.out = strconv.AppendFloat(w.out, f, 'e', -1, 64)
	}
}

func (w *writer) quoted(s string) {
	w.text(`"`)
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			w.out = append(w.out, '\\', '0', '0'+c/10, '0'+c%10)
		} else {
			w.out = append(w.out, c)
		}
	}
	w.text(`"`)
}
