// Package syntax parses Lua 5.4 into a tree with resolved names and jumps.
// It reports every error that Lua's own compiler would, with a column.
package syntax

// Expr is an expression: one of the pointer types below.
type Expr interface{ StartLine() int }

// Stmt is a statement: one of the pointer types below.
type Stmt interface{ StartLine() int }

// At is the line on which a node starts.
type At struct{ Line int }

// StartLine returns the line.
func (a At) StartLine() int { return a.Line }

// Attribute is what follows a local's name in angle brackets.
type Attribute uint8

// The attributes.
const (
	Plain Attribute = iota
	Const
	Close
)

// Variable is a local or a parameter. Every use of it points at this one value.
type Variable struct {
	Name      string
	Attribute Attribute
	// Assigned says that something assigns to it after its declaration.
	Assigned bool
}

// Expressions.
type (
	// Keyword is nil, true, false or "...".
	Keyword struct {
		At
		Token Token
	}
	// Number is a numeral.
	Number struct {
		At
		Value float64
	}
	// String is a string literal, or the name after a dot.
	String struct {
		At
		Value string
	}
	// Name is a variable. Local is nil for a global.
	Name struct {
		At
		Name  string
		Local *Variable
	}
	// Index is Object[Key] or Object.Key.
	Index struct {
		At
		Object, Key Expr
	}
	// Call is Func(Args), or Func:Method(Args). It is a statement too.
	Call struct {
		At
		Func   Expr
		Method *String
		Args   []Expr
	}
	// Function is a function body. A method's Params start with self.
	Function struct {
		At
		Params   []*Variable
		IsVararg bool
		Body     *Block
	}
	// Table is a table constructor.
	Table struct {
		At
		Fields []Field
	}
	// Binary is Left Op Right.
	Binary struct {
		At
		Op          Token
		OpLine      int
		Left, Right Expr
	}
	// Unary is Op Operand.
	Unary struct {
		At
		Op      Token
		Operand Expr
	}
	// Paren is (Inner), which keeps only the first value.
	Paren struct {
		At
		Inner Expr
	}
)

// Field is an entry of a table constructor. Key is nil for a list item.
type Field struct{ Key, Value Expr }

// Block is a list of statements, and the line of the token that ends it.
type Block struct {
	Stmts   []Stmt
	EndLine int
}

// Statements.
type (
	// Local is "local Vars = Values".
	Local struct {
		At
		Vars   []*Variable
		Values []Expr
	}
	// LocalFunction is "local function Var".
	LocalFunction struct {
		At
		Var  *Variable
		Func *Function
	}
	// Assign is "Targets = Values". "function a.b()" is parsed to one too.
	Assign struct {
		At
		Targets, Values []Expr
	}
	// Do is "do Body end".
	Do struct {
		At
		Body *Block
	}
	// While is "while Cond do Body end".
	While struct {
		At
		Cond Expr
		Body *Block
	}
	// Repeat is "repeat Body until Cond".
	Repeat struct {
		At
		Body *Block
		Cond Expr
	}
	// If is an if statement with its elseif parts. Else may be nil.
	If struct {
		At
		Branches []Branch
		Else     *Block
	}
	// NumericFor is "for Var = Start, Limit, Step". Step may be nil.
	NumericFor struct {
		At
		Var                *Variable
		Start, Limit, Step Expr
		Body               *Block
	}
	// GenericFor is "for Vars in Values".
	GenericFor struct {
		At
		Vars   []*Variable
		Values []Expr
		Body   *Block
	}
	// Return is "return Values".
	Return struct {
		At
		Values []Expr
	}
	// Break is "break".
	Break struct{ At }
	// Goto is "goto Label".
	Goto struct {
		At
		Label *Label
	}
	// Label is "::Name::", a statement of the block In.
	Label struct {
		At
		Name string
		In   *Block
		// AtEnd says that only labels follow, so no local of In is in scope.
		AtEnd bool
	}
)

// Branch is "if Cond then Body", or an elseif.
type Branch struct {
	Cond Expr
	Body *Block
}

// IsMultiple reports whether e can give any number of values.
func IsMultiple(e Expr) bool {
	switch e := e.(type) {
	case *Call:
		return true
	case *Keyword:
		return e.Token == Ellipsis
	}
	return false
}
