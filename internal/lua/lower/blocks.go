package lower

import (
	"slices"

	"airsl/internal/lua/syntax"
)

// exits tracks a function's open <close> variables. Their number is known at
// every point, so each way out of a block closes a fixed count of them.
type exits struct {
	open   int
	scopes []scope
	// passed has the count at each label that has been written.
	passed map[*syntax.Label]int
}

// scope is a block that is being written. A generic for's closing value has one
// of its own, without a block.
type scope struct {
	block       *syntax.Block
	isLoop      bool
	openOnEntry int
}

func (w *writer) enter(b *syntax.Block, isLoop bool) {
	w.scopes = append(w.scopes, scope{b, isLoop, w.open})
}

// leave ends the innermost scope, and returns how many variables it had open.
func (w *writer) leave() int {
	last := len(w.scopes) - 1
	count := w.open - w.scopes[last].openOnEntry
	w.open, w.scopes = w.open-count, w.scopes[:last]
	return count
}

func (w *writer) block(b *syntax.Block, isLoop bool) {
	end := len(b.Stmts)
	for end > 0 && isEndLabel(b.Stmts[end-1]) {
		end--
	}
	w.enter(b, isLoop)
	for _, s := range b.Stmts[:end] {
		w.statement(s)
	}
	if count := w.leave(); count > 0 && !returns(b) {
		w.close(count)
	}
	for _, label := range b.Stmts[end:] { // they must stay last, for 5.2 to allow the jump
		w.statement(label)
	}
	w.moveTo(b.EndLine)
}

func isEndLabel(s syntax.Stmt) bool {
	label, ok := s.(*syntax.Label)
	return ok && label.AtEnd
}

func returns(b *syntax.Block) bool {
	_, ok := b.Stmts[len(b.Stmts)-1].(*syntax.Return)
	return ok
}

func (w *writer) repeat(s *syntax.Repeat) {
	w.text("repeat ")
	w.enter(s.Body, true)
	for _, inner := range s.Body.Stmts {
		w.statement(inner)
	}
	w.moveTo(s.Body.EndLine)
	w.text(" until ")
	if count := w.leave(); count > 0 {
		w.closingWith(count, []syntax.Expr{s.Cond})
	} else {
		w.condition(s.Cond)
	}
}

func (w *writer) close(count int) {
	w.closingWith(count, nil)
	if count > 0 {
		w.text(";")
	}
}

// closingWith writes values, with count variables closed after they are evaluated.
func (w *writer) closingWith(count int, values []syntax.Expr) {
	if count == 0 {
		w.exprs(values)
		return
	}
	w.begin(Close)
	w.exprs(append([]syntax.Expr{&syntax.Number{Value: float64(count)}}, values...))
	w.text(")")
}

// jump writes a break or goto to a place where that many variables are open.
func (w *writer) jump(openThere int, statement string) {
	w.text("do ")
	w.close(w.open - openThere)
	w.text(statement)
	w.text(" end")
}

func (w *writer) label(label *syntax.Label) {
	if w.passed == nil {
		w.passed = map[*syntax.Label]int{}
	}
	w.passed[label] = w.open
	w.text("::" + label.Name + "::")
	if !label.AtEnd {
		// No code, but without it go-lua clears a local after the label in the
		// same instruction as one before it, which a jump back then misses.
		w.text("repeat until true")
	}
}

func (w *writer) openAtBreak() int {
	for _, s := range slices.Backward(w.scopes) {
		if s.isLoop {
			return s.openOnEntry
		}
	}
	return 0 // the parser has refused a break outside a loop
}

func (w *writer) openAt(label *syntax.Label) int {
	if open, behind := w.passed[label]; behind {
		return open
	}
	// No local is declared between a goto and a label ahead of it.
	open := w.open
	for _, s := range slices.Backward(w.scopes) {
		if s.block == label.In {
			if label.AtEnd {
				return s.openOnEntry
			}
			break
		}
		open = s.openOnEntry
	}
	return open
}
