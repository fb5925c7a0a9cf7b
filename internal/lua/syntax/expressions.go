package syntax

func (p *parser) expr() Expr { return p.exprAbove(0) }

func (p *parser) exprList() []Expr {
	list := []Expr{p.expr()}
	for p.accept(comma) {
		list = append(list, p.expr())
	}
	return list
}

// exprAbove reads an expression whose operators bind more tightly than limit.
func (p *parser) exprAbove(limit int) Expr {
	p.descend()
	at := p.here()
	var left Expr
	switch op := p.token; op {
	case Not, Minus, Length, Tilde:
		p.next()
		left = &Unary{at, op, p.exprAbove(unaryPriority)}
	default:
		left = p.simpleExpr()
	}
	for links := 0; priority[p.token].left > limit; p.lengthen(&links) {
		op, line := p.token, p.start.line
		p.next()
		left = &Binary{at, op, line, left, p.exprAbove(priority[op].right)}
	}
	p.ascend()
	return left
}

func (p *parser) simpleExpr() Expr {
	var literal Expr
	switch at := p.here(); p.token {
	case numeral:
		literal = &Number{at, p.number}
	case stringLiteral:
		literal = &String{at, p.text}
	case Nil, True, False, Ellipsis:
		if p.token == Ellipsis && !p.function.isVararg {
			p.failNear("cannot use '...' outside a vararg function")
		}
		literal = &Keyword{at, p.token}
	case openBrace:
		return p.table()
	case kwFunction:
		p.next()
		return p.functionLiteral(at, false)
	default:
		return p.suffixedExpr()
	}
	p.next()
	return literal
}

func (p *parser) variable() *Name {
	node := &Name{At: p.here(), Name: p.name()}
	node.Local = p.resolve(node.Name)
	return node
}

func (p *parser) fieldName() *String { return &String{p.here(), p.name()} }

func (p *parser) primaryExpr() Expr {
	at := p.here()
	if p.token == identifier {
		return p.variable()
	}
	if !p.accept(openParen) {
		p.failNear("unexpected symbol")
	}
	node := &Paren{at, p.expr()}
	p.expectClosing(closeParen, openParen, at)
	return node
}

func (p *parser) suffixedExpr() Expr {
	at, e := p.here(), p.primaryExpr()
	for links := 0; ; p.lengthen(&links) {
		switch {
		case p.accept(dot):
			e = &Index{at, e, p.fieldName()}
		case p.accept(openBracket):
			e = &Index{at, e, p.expr()}
			p.expect(closeBracket)
		case p.accept(colon):
			e = &Call{at, e, p.fieldName(), p.arguments()}
		case p.token == openParen || p.token == openBrace || p.token == stringLiteral:
			e = &Call{at, e, nil, p.arguments()}
		default:
			return e
		}
	}
}

func (p *parser) arguments() (args []Expr) {
	at := p.here()
	if p.token == openBrace || p.token == stringLiteral {
		return []Expr{p.simpleExpr()}
	}
	if !p.accept(openParen) {
		p.failNear("function arguments expected")
	}
	if p.token != closeParen {
		args = p.exprList()
	}
	p.expectClosing(closeParen, openParen, at)
	return args
}

func (p *parser) table() *Table {
	node := &Table{At: p.here()}
	p.next()
	for more := true; more && p.token != closeBrace; more = p.accept(comma) || p.accept(semicolon) {
		var key Expr
		switch {
		case p.accept(openBracket):
			key = p.expr()
			p.expect(closeBracket)
			p.expect(assign)
		case p.token == identifier && p.following() == assign:
			key = p.fieldName()
			p.next()
		}
		node.Fields = append(node.Fields, Field{key, p.expr()})
	}
	p.expectClosing(closeBrace, openBrace, node.At)
	return node
}

// following returns the token after the current one.
func (p *parser) following() Token {
	ahead := p.lexer
	ahead.advance()
	return ahead.token
}

func (p *parser) functionLiteral(at At, isMethod bool) *Function {
	node := &Function{At: at}
	if isMethod {
		node.Params = []*Variable{{Name: "self"}}
	}
	p.expect(openParen)
	for more := p.token != closeParen; more; more = !node.IsVararg && p.accept(comma) {
		if p.token != identifier && p.token != Ellipsis {
			p.failNear("<name> or '...' expected")
		}
		node.IsVararg = p.accept(Ellipsis)
		if !node.IsVararg {
			node.Params = append(node.Params, &Variable{Name: p.name()})
		}
	}
	p.expect(closeParen)
	p.functionBody(node)
	p.expectClosing(kwEnd, kwFunction, at)
	return node
}

func (p *parser) functionBody(node *Function) {
	p.function = &functionScope{outer: p.function, isVararg: node.IsVararg}
	node.Body = p.block(false, node.Params...)
	p.function = p.function.outer
}
