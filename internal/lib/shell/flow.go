package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxCopies bounds how often for loops list one command. A longer loop's variable is unknown.
const maxCopies = 32

// An outcome holds the states in which a statement can end.
type outcome struct{ succeeded, failed state }

func (o outcome) merged() state { return merge(o.succeeded, o.failed) }

// eitherWay is the outcome of a statement that leaves the present state, whatever its status.
func (l *lister) eitherWay() outcome { return outcome{l.state, l.state} }

// seldomFails is the outcome of a command that is taken to work, unless the text handles its failure.
func (l *lister) seldomFails(before state) outcome { return outcome{l.state, before.reached(unlikely)} }

// script lists the commands of a word that some shell will take for its program.
func (l *lister) script(text word, language syntax.LangVariant, s scope) {
	if !l.enter(&s) || !l.spend(len(text.script)) {
		return
	}
	s.source, s.dynamic = text.script, s.dynamic || text.dynamic
	for stmt, err := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(strings.NewReader(s.source)) {
		if err != nil && s.depth > 1 {
			err = fmt.Errorf("in a nested script: %w", err)
		}
		l.err = err
		if err == nil {
			l.state = l.statement(stmt, s).merged()
		}
		if l.err != nil {
			return
		}
	}
}

func isSyntaxError(err error) bool {
	return errors.As(err, new(syntax.ParseError)) || errors.As(err, new(syntax.LangError))
}

// sequence lists statements that run one after another, starting in the state from.
func (l *lister) sequence(from state, s scope, stmts ...*syntax.Stmt) outcome {
	end := outcome{from, from}
	for _, stmt := range stmts {
		l.state = end.merged()
		end = l.statement(stmt, s)
	}
	return end
}

func (l *lister) statement(stmt *syntax.Stmt, outer scope) outcome {
	if !l.spend(1) {
		return l.eitherWay()
	}
	l.reach = likely // Whatever is written is listed as if it ran.
	before, listed := l.state, len(l.commands)
	s := l.redirect(stmt.Redirs, outer)
	var end outcome
	var simple syntax.Node
	switch cmd := stmt.Cmd.(type) {
	case nil:
		end = l.eitherWay()
	case *syntax.CallExpr:
		end, simple = l.call(cmd, s), cmd
	case *syntax.DeclClause:
		l.declaration(cmd, s)
		end, simple = l.seldomFails(before), cmd
	case *syntax.BinaryCmd:
		end = l.binary(cmd, s)
	default:
		if l.enter(&s) {
			end = l.compound(cmd, s)
		}
	}
	// Words are expanded before the command runs, and before its redirections apply.
	l.state = before
	if len(l.commands) == listed && len(stmt.Redirs) > 0 {
		l.list(nil, s)
	}
	if simple != nil {
		l.within(simple, outer)
	}
	for _, r := range stmt.Redirs {
		l.within(r, outer)
	}
	switch {
	case stmt.Background:
		return outcome{before, before}
	case stmt.Negated:
		return outcome{end.failed, end.succeeded}
	}
	return end
}

func (l *lister) binary(cmd *syntax.BinaryCmd, s scope) outcome {
	before, first := l.state, len(l.commands)+1
	x := l.statement(cmd.X, s)
	switch cmd.Op {
	case syntax.AndStmt:
		y := l.sequence(x.succeeded, s, cmd.Y)
		return outcome{y.succeeded, merge(x.failed, y.failed)}
	case syntax.OrStmt:
		y := l.sequence(x.failed, s, cmd.Y)
		return outcome{merge(x.succeeded, y.succeeded), y.failed}
	}
	// Each side of a pipe is a subshell.
	l.state = before
	s.stdin, s.pipedFrom = l.output(cmd.X, s), l.lastStage(first, s)
	l.statement(cmd.Y, s)
	return outcome{before, before}
}

// lastStage finds the last stage of the pipeline whose commands are listed from position first on.
func (l *lister) lastStage(first int, s scope) int {
	if first > len(l.commands) {
		return 0
	}
	feeder := l.commands[len(l.commands)-1].PipedFrom
	if feeder == s.pipedFrom {
		return first
	}
	stage := len(l.commands)
	for stage > first && l.commands[stage-2].PipedFrom == feeder {
		stage--
	}
	return stage
}

func (l *lister) compound(cmd syntax.Command, s scope) outcome {
	before := l.state
	switch cmd := cmd.(type) {
	case *syntax.Block:
		return l.sequence(before, s, cmd.Stmts...)
	case *syntax.Subshell:
		l.sequence(before, s, cmd.Stmts...)
		l.state = before
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return l.statement(cmd.Stmt, s)
		}
	case *syntax.FuncDecl:
		l.declareFunction(cmd, s)
	case *syntax.IfClause:
		l.branches(cmd, s)
	case *syntax.CaseClause:
		l.cases(cmd, s)
	case *syntax.WhileClause:
		l.loop(slices.Concat(cmd.Cond, cmd.Do), s)
	case *syntax.ForClause:
		l.forLoop(cmd, s)
	default:
		l.within(cmd, s)
		l.forgetAssignedIn(cmd)
	}
	return l.eitherWay()
}

func (l *lister) branches(clause *syntax.IfClause, s scope) {
	untaken, end := l.state, l.reached(never)
	for ; clause != nil; clause = clause.Else {
		test := l.sequence(untaken, s, clause.Cond...)
		end = merge(end, l.sequence(test.succeeded, s, clause.Then...).merged())
		untaken = test.failed.reached(likely)
		if len(clause.Cond) == 0 { // else
			untaken.reach = never
		}
	}
	l.state = merge(end, untaken)
}

func (l *lister) cases(clause *syntax.CaseClause, s scope) {
	l.within(clause.Word, s)
	before, end := l.state, l.state
	from := before
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			l.within(pattern, s)
		}
		end = merge(end, l.sequence(from, s, item.Stmts...).merged())
		from = before
		if item.Op != syntax.Break { // It may fall through.
			from = end
		}
	}
	l.state = end
}

// loop lists a body that runs any number of times. If a pass changes something that was known,
// the body is listed afresh without that knowledge.
func (l *lister) loop(body []*syntax.Stmt, s scope) {
	for listed := len(l.commands); l.err == nil; l.commands = l.commands[:listed] {
		before := l.state
		l.state = merge(before, l.sequence(before, s, body...).merged())
		if l.dir == before.dir && l.previousDir == before.previousDir &&
			len(l.pushed) == len(before.pushed) && len(l.variables) == len(before.variables) {
			return
		}
	}
}

func (l *lister) forLoop(clause *syntax.ForClause, s scope) {
	l.within(clause.Loop, s)
	each, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		l.forgetAssignedIn(clause.Loop)
		l.loop(clause.Do, s)
		return
	}
	items := l.words(each.Items, s)
	if len(items) == 0 || len(items)*s.copies > maxCopies || clause.Select {
		items = []word{unknown("")}
	}
	s.copies *= len(items)
	end := l.reached(never)
	for _, item := range items {
		l.set(each.Name.Value, item, false)
		if item.dynamic { // A glob stands for any number of names.
			l.loop(clause.Do, s)
		} else {
			l.state = l.sequence(l.state, s, clause.Do...).merged()
		}
		end = merge(end, l.state) // Any pass may be the last, through break.
	}
	l.state = end
}

// within lists the substitutions anywhere below node. Each runs in a subshell.
func (l *lister) within(node syntax.Node, s scope) {
	syntax.Walk(node, func(n syntax.Node) bool {
		var stmts []*syntax.Stmt
		switch n := n.(type) {
		case *syntax.Stmt:
			stmts = []*syntax.Stmt{n}
		case *syntax.CmdSubst:
			stmts = n.Stmts
		case *syntax.ProcSubst:
			stmts = n.Stmts
		default:
			return l.spend(1)
		}
		if inner, before := s, l.state; l.enter(&inner) {
			l.sequence(before, inner, stmts...)
			l.state = before
		}
		return false
	})
}
