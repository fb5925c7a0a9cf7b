package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unwrap lists what the program just listed starts in its turn. Nothing that those do reaches the shell.
func (l *lister) unwrap(argv []word, s scope) {
	defer l.restore(l.state)
	switch program, args := path.Base(argv[0].text), argv[1:]; program {
	case "sh", "bash", "dash", "ash", "ksh", "mksh":
		l.newShell(s)
		l.shell(args, syntax.LangBash, s)
	case "zsh":
		l.newShell(s)
		l.shell(args, syntax.LangZsh, s)
	case "fish", "csh", "tcsh":
		options, _ := wrapper{short: "cC", long: "command"}.parse(args)
		if script, ok := findOption(options, "c", "command"); ok {
			l.foreignScript(script, s)
		}
	case "su", "runuser":
		l.newShell(s)
		l.su(args, s)
	case "find":
		l.findActions(args, s)
	case "fd", "fdfind":
		s.dynamic = true
		l.start(wordsAfter(args, "-x", "-X", "--exec", "--exec-batch"), s)
	case "mise", "aws-vault":
		l.start(wordsAfter(args, "--"), s)
	case "nix":
		l.start(wordsAfter(args, "-c", "--command"), s)
	default:
		l.wrapped(program, args, s)
	}
}

// start lists the command that a wrapper starts.
func (l *lister) start(argv []word, s scope) {
	if len(argv) > 0 && l.enter(&s) && l.list(argv, s) {
		s.parent = len(l.commands)
		l.unwrap(argv, s)
	}
}

// wordsAfter returns the words that follow the first of the markers.
func wordsAfter(args []word, markers ...string) []word {
	if i := slices.IndexFunc(args, func(w word) bool { return slices.Contains(markers, w.text) }); i >= 0 {
		return args[i+1:]
	}
	return nil
}

func (l *lister) wrapped(name string, args []word, s scope) {
	w, ok := wrapperNamed(name)
	if !ok {
		return
	}
	options, argv := w.parse(args)
	if w.skip == 1 && len(argv) > 0 { // Options may also follow the operand, as in ssh HOST -t.
		later, rest := w.parse(argv[1:])
		options = append(options, later...)
		argv = rest
	} else {
		argv = argv[min(w.skip, len(argv)):]
	}
	if _, inert := findOption(options, strings.Split(w.inert, "")...); inert {
		return
	}
	for _, o := range options {
		if slices.Contains(strings.Fields(w.chdir), o.name) {
			l.dir = l.resolve(o.value)
		}
	}
	if w.subcommands {
		l.last().Dir = l.dir
		if len(argv) > 0 {
			l.wrapped(name+" "+argv[0].text, argv[1:], s)
		}
		return
	}
	for ; w.assigns && len(argv) > 0; argv = argv[1:] {
		variable, _, isAssignment := strings.Cut(argv[0].text, "=")
		if !isAssignment || !l.spend(wordCost*len(s.assignments)) {
			break
		}
		s.assignments = append(slices.Clip(s.assignments), Assignment{variable, argv[0].after(len(variable) + 1)})
	}
	if w.remote {
		l.state, s.assignments, s.remote = state{}, nil, true
	}
	switch name {
	case "env":
		if split, ok := findOption(options, "S", "split-string"); ok {
			l.script(join(append([]word{literal("env"), split}, argv...)), syntax.LangBash, s)
			return
		}
	case "sudo":
		if _, ok := findOption(options, "i", "login"); ok {
			l.dir = ""
		}
		if _, ok := findOption(options, "i", "s", "login", "shell"); ok && len(argv) == 0 {
			l.fed(syntax.LangBash, s)
		}
	case "ssh":
		if len(argv) == 0 && s.stdin != nil {
			argv, s.stdin = []word{*s.stdin}, nil
		}
	case "watch":
		_, direct := findOption(options, "x", "exec")
		w.joins = !direct
	case "xargs", "parallel":
		s.dynamic, s.stdin = true, nil
	case "git submodule foreach":
		l.dir = ""
	}
	switch script, ok := findOption(options, strings.Fields(w.script)...); {
	case ok:
		l.foreignScript(script, s)
	case w.joins:
		l.foreignScript(join(argv), s)
	default:
		l.start(argv, s)
	}
}

// foreignScript lists a script for a shell that need not be Bash. If Bash can't read all of it,
// the command that was given it is dynamic.
func (l *lister) foreignScript(text word, s scope) {
	l.newShell(s)
	l.script(text, syntax.LangBash, s)
	if isSyntaxError(l.err) {
		l.err, l.commands[s.parent-1].Dynamic = nil, true
	}
}

// shell lists the script of a shell that takes it from -c or from stdin. A script file is not read.
func (l *lister) shell(args []word, language syntax.LangVariant, s scope) {
	var inline, fromStdin bool
	for len(args) > 0 && strings.IndexAny(args[0].text, "-+") == 0 {
		flag, values := args[0].text, 0
		switch {
		case flag == "--version" || flag == "--help":
			return
		case flag == "--rcfile" || flag == "--init-file":
			values = 1
		case !strings.HasPrefix(flag, "--"):
			inline = inline || strings.Contains(flag, "c")
			fromStdin = fromStdin || strings.Contains(flag, "s")
			values = strings.Count(flag, "o") + strings.Count(flag, "O")
		}
		args = args[min(1+values, len(args)):]
	}
	switch {
	case inline && len(args) > 0:
		l.setArguments(args[min(2, len(args)):])
		l.script(args[0], language, s)
	case fromStdin || len(args) == 0 || args[0].text == "/dev/stdin":
		l.fed(language, s)
	}
}

// fed lists the script on the stdin of the shell just listed, or marks that shell as dynamic.
func (l *lister) fed(language syntax.LangVariant, s scope) {
	text := s.stdin
	if text == nil || text.dynamic {
		l.last().Dynamic = true
	}
	if text != nil {
		s.stdin = nil
		l.script(*text, language, s)
	}
}

// su takes its options on either side of the user's name.
func (l *lister) su(args []word, s scope) {
	su := wrapper{short: "cgGsw", long: "command group shell supp-group whitelist-environment"}
	options, rest := su.parse(args)
	later, _ := su.parse(rest[min(1, len(rest)):])
	if script, ok := findOption(append(options, later...), "c", "command"); ok {
		l.script(script, syntax.LangBash, s)
	} else {
		l.fed(syntax.LangBash, s)
	}
}

// findActions lists the commands of -exec and its kin, whose {} is a file that find has yet to find.
func (l *lister) findActions(args []word, s scope) {
	s.dynamic = true
	for i := 0; i < len(args); i++ {
		switch args[i].text {
		case "-exec", "-execdir", "-ok", "-okdir":
			start := i + 1
			endsAt := func(i int) bool { return args[i].text == ";" || args[i].text == "+" && args[i-1].text == "{}" }
			for i < len(args) && !endsAt(i) {
				i++
			}
			before := l.state
			if strings.HasSuffix(args[start-1].text, "dir") {
				l.dir = ""
			}
			l.start(args[start:i], s)
			l.state = before
		}
	}
}
