package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
)

// systemPath is the PATH of every timed program. It leaves out version
// managers, whose shims can take longer than the interpreter behind them.
const systemPath = "/usr/bin:/bin"

// A peer is a way to run a row's job.
type peer struct {
	name string
	// argv is followed by the script, which is the row's with this extension.
	argv      []string
	extension string
	// probe, if set, is a command that fails if something else that the script needs is missing.
	probe []string
	// isAirsl says that argv is arguments for the airsl that is being timed.
	isAirsl bool
	// refusesWithSuccess is for grep, which exits 0 when it finds something.
	refusesWithSuccess bool
}

var (
	cLua     = peer{name: "Lua 5.4", argv: []string{"lua5.4"}, extension: ".lua"}
	bwrapLua = peer{name: "bwrap + Lua 5.4", argv: []string{"bwrap", "--ro-bind", "/", "/", "--unshare-all", "lua5.4"}, extension: ".lua"}.needing("bwrap", "--ro-bind", "/", "/", "--unshare-all", "lua5.4", "-v")
	node     = peer{name: "Node", argv: []string{"node"}, extension: ".js"}
	deno     = peer{name: "Deno", argv: []string{"deno", "run", "--no-config", "--no-prompt"}, extension: ".js"}
	python   = peer{name: "Python", argv: []string{"python3"}, extension: ".py"}
	shell    = peer{name: "shell", argv: []string{"dash"}, extension: ".sh"}
	shellJQ  = shell.needing("jq", "--version")
	// Without the site module Python starts sooner, and finds only its standard library.
	barePython = python.with("-S")
)

func (p peer) with(flags ...string) peer {
	p.argv = slices.Concat(p.argv, flags)
	return p
}

func (p peer) needing(probe ...string) peer {
	p.probe = probe
	return p
}

func (p peer) named(name string) peer {
	p.name = name
	return p
}

var errNotOnPath = errors.New("not on PATH")

// locate returns argv with its program's path. The system's copy comes first.
func locate(argv ...string) ([]string, error) {
	for _, dir := range append(filepath.SplitList(systemPath), "") {
		if path, err := exec.LookPath(filepath.Join(dir, argv[0])); err == nil {
			return slices.Concat([]string{path}, argv[1:]), nil
		}
	}
	return nil, fmt.Errorf("%s is %w", argv[0], errNotOnPath)
}

// ask runs an outside program, and returns what it printed.
func (w *workspace) ask(argv ...string) (string, error) {
	argv, err := locate(argv...)
	if err != nil {
		return "", err
	}
	return output(w.command(w.dir, argv...))
}

// commandLine returns how p runs a script, or why it can't on this machine.
func (w *workspace) commandLine(p peer, script string) ([]string, error) {
	if p.isAirsl {
		return append([]string{w.airsl}, p.argv...), nil
	}
	if p.probe != nil {
		if _, err := w.ask(p.probe...); err != nil {
			return nil, err
		}
	}
	if script == "" {
		return locate(p.argv...)
	}
	return locate(p.with(w.path("scripts", script+p.extension)).argv...)
}
