package syntax

import (
	"fmt"
	"slices"
)

// maxLocals is Lua's limit on the locals of one function that are in scope at once.
const maxLocals = 200

type functionScope struct {
	outer    *functionScope
	isVararg bool
	locals   []*Variable
	block    *blockScope
}

type blockScope struct {
	outer      *blockScope
	node       *Block
	isLoop     bool
	firstLocal int
	labels     map[string]*Label
	// pending holds the gotos in this block, or left over from inner ones,
	// that look for a label further down.
	pending map[string][]pendingGoto
}

type pendingGoto struct {
	node   *Goto
	at     place
	locals int // how many of the function's locals are in scope at the jump
}

func (p *parser) openBlock(isLoop bool) *Block {
	f := p.function
	f.block = &blockScope{outer: f.block, node: &Block{}, isLoop: isLoop, firstLocal: len(f.locals)}
	return f.block.node
}

func (p *parser) closeBlock() {
	f, b := p.function, p.function.block
	f.block, f.locals = b.outer, f.locals[:b.firstLocal]
	lost, first := "", place{offset: len(p.source)}
	for name, jumps := range b.pending {
		for _, jump := range jumps {
			jump.locals = b.firstLocal
			if b.outer != nil {
				b.outer.await(name, jump)
			} else if jump.at.offset < first.offset {
				lost, first = name, jump.at
			}
		}
	}
	if lost != "" {
		p.failAt(first, "no visible label '%s' for goto", lost)
	}
}

func (b *blockScope) await(label string, jump pendingGoto) {
	if b.pending == nil {
		b.pending = map[string][]pendingGoto{}
	}
	b.pending[label] = append(b.pending[label], jump)
}

func (p *parser) declare(variables ...*Variable) {
	f := p.function
	f.locals = append(f.locals, variables...)
	if len(f.locals) > maxLocals {
		p.failNear(fmt.Sprintf("too many local variables (limit is %d)", maxLocals))
	}
}

// resolve returns the local that name means here, or nil for a global.
func (p *parser) resolve(name string) *Variable {
	for f := p.function; f != nil; f = f.outer {
		for _, local := range slices.Backward(f.locals) {
			if local.Name == name {
				return local
			}
		}
	}
	return nil
}

func (p *parser) visibleLabel(name string) *Label {
	for b := p.function.block; b != nil; b = b.outer {
		if label := b.labels[name]; label != nil {
			return label
		}
	}
	return nil
}

func (p *parser) gotoStatement() Stmt {
	node, at := &Goto{At: p.here()}, p.start
	p.next()
	name := p.name()
	node.Label = p.visibleLabel(name)
	if node.Label == nil {
		p.function.block.await(name, pendingGoto{node, at, len(p.function.locals)})
	}
	return node
}

func (p *parser) breakStatement() Stmt {
	b := p.function.block
	for b != nil && !b.isLoop {
		b = b.outer
	}
	if b == nil {
		p.failAt(p.start, "break outside a loop")
	}
	node := &Break{p.here()}
	p.next()
	return node
}

// labels reads a run of labels. At the end of a block they are past the scope
// of its locals, which is what lets "goto continue" skip a declaration.
func (p *parser) labels() {
	f, b := p.function, p.function.block
	var run []*Label
	for p.token == doubleColon {
		label, at := &Label{At: p.here(), In: b.node}, p.start
		p.next()
		label.Name = p.name()
		p.expect(doubleColon)
		if earlier := p.visibleLabel(label.Name); earlier != nil {
			p.failAt(at, "label '%s' already defined on line %d", label.Name, earlier.Line)
		}
		if b.labels == nil {
			b.labels = map[string]*Label{}
		}
		b.labels[label.Name] = label
		b.node.Stmts = append(b.node.Stmts, label)
		run = append(run, label)
		for p.token == semicolon {
			p.next()
		}
	}
	for _, label := range run {
		label.AtEnd = p.atBlockEnd() && p.token != kwUntil
		for _, jump := range b.pending[label.Name] {
			if jump.locals < len(f.locals) && !label.AtEnd {
				p.failAt(jump.at, "goto '%s' jumps into the scope of local '%s'", label.Name, f.locals[jump.locals].Name)
			}
			jump.node.Label = label
		}
		delete(b.pending, label.Name)
	}
}
