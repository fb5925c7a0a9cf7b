package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/runner/applet"
	"airsl/internal/runner/config/precommit"
	"airsl/internal/runner/store"
	"airsl/internal/term"
)

// setCommand says what the hook runs, as its language has it.
func (d *definedHook) setCommand() (err error) {
	language := d.original.Language
	isBuiltIn := slices.Contains([]string{precommit.System, precommit.Script, precommit.Pygrep, precommit.Fail}, language)
	switch {
	case isBuiltIn && len(d.Environment.Packages) > 0:
		return fmt.Errorf("the language %s installs nothing, so it takes no additional_dependencies", language)
	case isBuiltIn:
		d.Environment = Environment{}
	case !store.Installs(language):
		d.makeUnavailable("airsl installs hooks in python, node and golang, and this one is in " + term.Quote(language) + overrideAdvice(d.Name))
		return nil
	}
	switch language {
	case precommit.Fail:
		d.Kind, d.Run, d.Args = Applet, applet.Fail(d.original.Entry), nil
		d.Serial = true
	case precommit.Pygrep:
		d.Run, err = applet.Pygrep(d.original.Entry, d.Args)
		d.Kind, d.Args = Applet, nil
	default:
		err = d.setProgram()
	}
	return err
}

func (d *definedHook) setProgram() error {
	withArgs := d.original
	withArgs.Args = d.Args
	command, err := withArgs.Command()
	if err != nil {
		return err
	}
	d.Kind, d.Run, d.Args = Program, command.Run, command.Args
	d.Dir = cmp.Or(d.Dir, command.Dir)
	d.PreCommit.IgnoresExit = command.IgnoresExit
	if command.OneByOne {
		d.PreCommit.BatchSize = 1
	}

	program := d.Run[0]
	isScript := d.original.Language == precommit.Script && d.original.Shell == ""
	switch {
	case path.IsAbs(program):
	case isScript && d.Repo.URL != "":
		if !filepath.IsLocal(program) {
			return errors.New("entry: the script's path leads out of its repository")
		}
		d.Run[0], d.Repo.HoldsCode = "./"+path.Clean(program), true
	case isScript || strings.Contains(program, "/"): // Nothing expands a ~ here.
		d.Run[0] = "./" + path.Join(command.Dir, program)
	}
	return nil
}

func (h *Hook) makeUnavailable(why string) { h.Kind, h.Obstacle = Unavailable, why }
