package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call lists a simple command, or assignments that stand alone.
func (l *lister) call(call *syntax.CallExpr, s scope) outcome {
	argv, before := l.words(call.Args, s), l.state
	s.assignments = slices.Clip(s.assignments)
	for _, a := range call.Assigns {
		assignment := l.assignment(a, s)
		l.set(assignment.Name, assignment.value, false)
		s.assignments = append(s.assignments, assignment)
	}
	if len(argv) == 0 {
		if len(call.Assigns) > 0 {
			l.list(nil, s)
		}
		return l.seldomFails(before)
	}
	l.state = before
	return l.command(argv, s)
}

func (l *lister) assignment(a *syntax.Assign, s scope) Assignment {
	var value word
	switch {
	case a.Array != nil:
		value = unknownPart(a.Array, s.source)
	case a.Index != nil:
		value = unknownPart(a, s.source)
	case a.Value != nil:
		value = l.evaluate(a.Value.Parts, unquoted, s)
	}
	if a.Append {
		old, ok := l.lookup(a.Name.Value)
		if !ok || !l.spend(len(old.text)) {
			old = unknown("${" + a.Name.Value + "}")
		}
		value = concat([]word{old, value}, "")
	}
	return Assignment{a.Name.Value, value}
}

// declaration lists export, local and their kin, whose words the parser takes apart.
func (l *lister) declaration(d *syntax.DeclClause, s scope) {
	argv := []word{literal(d.Variant.Value)}
	export := d.Variant.Value == "export"
	plain := d.Variant.Value != "nameref" // An option such as -i or -n changes what a value means.
	s.assignments = slices.Clip(s.assignments)
	for _, a := range d.Args {
		switch {
		case a.Name == nil:
			arg := l.evaluate(a.Value.Parts, unquoted, s)
			argv = append(argv, arg)
			plain = plain && arg.text == "-r"
			if name, _, assigns := strings.Cut(arg.text, "="); assigns {
				s.assignments = append(s.assignments, Assignment{name, arg.after(len(name) + 1)})
				l.forget(name)
			}
		case a.Naked:
			argv = append(argv, literal(sourceOf(a, s.source)))
			if value, ok := l.lookup(a.Name.Value); ok && export {
				l.set(a.Name.Value, value, true)
			} else {
				l.forget(a.Name.Value)
			}
		default:
			assignment := l.assignment(a, s)
			s.assignments = append(s.assignments, assignment)
			argv = append(argv, concat([]word{literal(assignment.Name), assignment.value}, "="))
			assignment.value.unknown = assignment.value.unknown || !plain
			l.set(assignment.Name, assignment.value, export)
		}
	}
	l.list(argv, s)
}

// command lists a command, and follows what it does to the shell or what it starts.
func (l *lister) command(argv []word, s scope) outcome {
	if !l.list(argv, s) {
		return l.eitherWay()
	}
	s.parent = len(l.commands)
	name, args, before := argv[0].text, argv[1:], l.state
	if f := l.functions.named[name]; f != nil {
		return l.callFunction(f, args, s)
	}
	switch name {
	case "cd", "pushd", "popd":
		l.changeDir(name, args)
		return l.seldomFails(before)
	case "mkdir":
		return l.seldomFails(before)
	case "exit":
		l.reach = never
	case "builtin", "command":
		if len(args) > 0 && !strings.HasPrefix(args[0].text, "-") && l.enter(&s) {
			return l.command(args, s)
		}
		l.unwrap(argv, s)
	case "eval":
		script := join(wrapper{}.operands(args))
		l.script(script, syntax.LangBash, s)
		if script.unknown {
			l.ranUnseenScript()
		}
	case "source", ".":
		if len(args) > 0 && args[0].text == "/dev/stdin" {
			l.fed(syntax.LangBash, s)
		}
		l.ranUnseenScript()
	case "trap":
		args = wrapper{}.operands(args)
		if len(args) > 1 {
			l.script(args[0], syntax.LangBash, s)
			l.state = before
		}
	case "set", "shift":
		l.forgetIf(isArgument)
	case "read", "mapfile", "readarray", "getopts", "unset":
		for _, arg := range args {
			l.forget(arg.text)
		}
	case "printf":
		options, _ := wrapper{short: "v"}.parse(args)
		if target, ok := findOption(options, "v"); ok {
			l.forget(target.text)
		}
	default:
		l.unwrap(argv, s)
	}
	return l.eitherWay()
}

// ranUnseenScript forgets the variables that the text has set. Such a script, as one that activates
// an environment, is taken to leave the folder and the caller's variables alone.
func (l *lister) ranUnseenScript() { l.forgetIf(func(v *variable) bool { return !v.given }) }

// changeDir follows cd, pushd and popd. The forms that rotate the stack lose track of it.
func (l *lister) changeDir(builtin string, args []word) {
	options, operands := wrapper{}.parse(args)
	to := ""
	rotates := len(operands) == 0 || len(options) > 0 || strings.HasPrefix(operands[0].text, "+")
	switch {
	case builtin == "popd" && len(args) == 0 && len(l.pushed) > 0:
		to, l.pushed = l.pushed[len(l.pushed)-1], l.pushed[:len(l.pushed)-1]
	case builtin == "popd", builtin == "pushd" && rotates:
		l.pushed = nil
	case len(args) > 0 && args[len(args)-1].text == "-":
		to = l.previousDir
	case len(operands) == 0:
		to = l.resolve(l.tilde("~"))
	case !operands[0].dynamic && l.variable("CDPATH") == nil:
		to = l.resolve(operands[0])
	}
	if builtin == "pushd" && len(operands) > 0 {
		l.pushed = remember(l.pushed, l.dir)
	}
	l.dir, l.previousDir = to, l.dir
}
