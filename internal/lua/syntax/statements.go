package syntax

func (p *parser) atBlockEnd() bool {
	switch p.token {
	case endOfFile, kwEnd, kwElse, kwElseif, kwUntil:
		return true
	}
	return false
}

// block reads statements in a new scope, which starts with the given locals.
func (p *parser) block(isLoop bool, locals ...*Variable) *Block {
	node := p.openBlock(isLoop)
	p.declare(locals...)
	p.statements(node)
	p.closeBlock()
	return node
}

func (p *parser) statements(node *Block) {
	p.descend()
	for returned := false; !returned && !p.atBlockEnd(); {
		switch p.token {
		case semicolon:
			p.next()
		case doubleColon:
			p.labels()
		default:
			returned = p.token == kwReturn
			node.Stmts = append(node.Stmts, p.statement())
		}
	}
	node.EndLine = p.start.line
	p.ascend()
}

func (p *parser) statement() Stmt {
	at := p.here()
	switch {
	case p.token == kwGoto:
		return p.gotoStatement()
	case p.token == kwBreak:
		return p.breakStatement()
	case p.accept(kwIf):
		return p.ifStatement(at)
	case p.accept(kwWhile):
		return &While{at, p.expr(), p.loopBody(kwWhile, at)}
	case p.accept(kwDo):
		node := &Do{at, p.block(false)}
		p.expectClosing(kwEnd, kwDo, at)
		return node
	case p.accept(kwFor):
		return p.forStatement(at)
	case p.accept(kwRepeat):
		return p.repeatStatement(at)
	case p.accept(kwFunction):
		return p.functionStatement(at)
	case p.accept(kwLocal):
		return p.localStatement(at)
	case p.accept(kwReturn):
		node := &Return{At: at}
		if !p.atBlockEnd() && p.token != semicolon {
			node.Values = p.exprList()
		}
		p.accept(semicolon)
		return node
	}
	return p.exprStatement(at)
}

func (p *parser) ifStatement(at At) Stmt {
	node := &If{At: at}
	for more := true; more; more = p.accept(kwElseif) {
		cond := p.expr()
		p.expect(kwThen)
		node.Branches = append(node.Branches, Branch{cond, p.block(false)})
	}
	if p.accept(kwElse) {
		node.Else = p.block(false)
	}
	p.expectClosing(kwEnd, kwIf, at)
	return node
}

func (p *parser) loopBody(loop Token, at At, locals ...*Variable) *Block {
	p.expect(kwDo)
	body := p.block(true, locals...)
	p.expectClosing(kwEnd, loop, at)
	return body
}

func (p *parser) forStatement(at At) Stmt {
	first := &Variable{Name: p.name()}
	if p.accept(assign) {
		node := &NumericFor{At: at, Var: first, Start: p.expr()}
		p.expect(comma)
		node.Limit = p.expr()
		if p.accept(comma) {
			node.Step = p.expr()
		}
		node.Body = p.loopBody(kwFor, at, first)
		return node
	}
	if p.token != comma && p.token != kwIn {
		p.failNear("'=' or 'in' expected")
	}
	node := &GenericFor{At: at, Vars: []*Variable{first}}
	for p.accept(comma) {
		node.Vars = append(node.Vars, &Variable{Name: p.name()})
	}
	p.expect(kwIn)
	node.Values = p.exprList()
	node.Body = p.loopBody(kwFor, at, node.Vars...)
	return node
}

// repeatStatement keeps the body's scope open for the condition.
func (p *parser) repeatStatement(at At) Stmt {
	node := &Repeat{At: at, Body: p.openBlock(true)}
	p.statements(node.Body)
	p.expectClosing(kwUntil, kwRepeat, at)
	node.Cond = p.expr()
	p.closeBlock()
	return node
}

func (p *parser) functionStatement(at At) Stmt {
	start, links, isMethod := p.start, 0, false
	var target Expr = p.variable()
	for !isMethod && (p.token == dot || p.token == colon) {
		p.lengthen(&links)
		isMethod = p.token == colon
		p.next()
		target = &Index{at, target, p.fieldName()}
	}
	p.markAssigned(target, start)
	return &Assign{at, []Expr{target}, []Expr{p.functionLiteral(at, isMethod)}}
}

func (p *parser) localStatement(at At) Stmt {
	if p.accept(kwFunction) {
		local := &Variable{Name: p.name()}
		p.declare(local)
		return &LocalFunction{at, local, p.functionLiteral(at, false)}
	}
	node, closes := &Local{At: at}, false
	for more := true; more; more = p.accept(comma) {
		start := p.start
		local := &Variable{Name: p.name(), Attribute: p.attribute()}
		if local.Attribute == Close {
			if closes {
				p.failAt(start, "multiple to-be-closed variables in local list")
			}
			closes = true
		}
		node.Vars = append(node.Vars, local)
	}
	if p.accept(assign) {
		node.Values = p.exprList()
	}
	p.declare(node.Vars...)
	return node
}

func (p *parser) attribute() Attribute {
	if !p.accept(Less) {
		return Plain
	}
	start := p.start
	name := p.name()
	p.expect(Greater)
	switch name {
	case "const":
		return Const
	case "close":
		return Close
	}
	p.failAt(start, "unknown attribute '%s'", name)
	return Plain
}

func (p *parser) exprStatement(at At) Stmt {
	start := p.start
	first := p.suffixedExpr()
	if p.token != assign && p.token != comma {
		call, ok := first.(*Call)
		if !ok {
			p.failNear("syntax error")
		}
		return call
	}
	p.markAssigned(first, start)
	node := &Assign{At: at, Targets: []Expr{first}}
	for p.accept(comma) {
		start := p.start
		target := p.suffixedExpr()
		p.markAssigned(target, start)
		node.Targets = append(node.Targets, target)
		if len(node.Targets) > maxNesting {
			p.failNear("too many variables in assignment")
		}
	}
	p.expect(assign)
	node.Values = p.exprList()
	return node
}

func (p *parser) markAssigned(target Expr, at place) {
	switch target := target.(type) {
	case *Index:
	case *Name:
		if target.Local == nil {
			return
		}
		if target.Local.Attribute != Plain {
			p.failAt(at, "attempt to assign to const variable '%s'", target.Name)
		}
		target.Local.Assigned = true
	default:
		p.failNear("syntax error")
	}
}
