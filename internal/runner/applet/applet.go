// Package applet holds the small programs that pre-commit has built in: its languages
// "pygrep" and "fail", and its meta hooks.
//
// An applet is airsl itself, started with Flag. So it is confined, gets its files and is
// judged like any other hook's program. Each has a function that returns its command.
package applet

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"airsl/internal/runner/config/precommit"
)

// Flag is the first argument of an applet's command.
const Flag = "--applet"

// command returns an applet's command, which the files follow. An applet takes
// a fixed number of arguments, so that no file's name can be taken for one.
func command(name string, args ...string) []string {
	return append([]string{"airsl", Flag, name}, args...)
}

// Name returns the applet that a command starts.
func Name(command []string) string { return command[2] }

// Fail returns the command that prints a message and its files, and fails.
func Fail(message string) []string { return command(precommit.Fail, message) }

// Run runs the applet that the arguments after Flag name, and reports whether its hook passes.
func Run(args []string, stdout io.Writer) (passes bool, err error) {
	if len(args) < 2 {
		return false, fmt.Errorf("%s is for airsl's own use", Flag)
	}
	out := bufio.NewWriter(stdout)
	defer out.Flush()
	switch name, setting, files := args[0], args[1], args[2:]; name {
	case precommit.Fail:
		fmt.Fprintf(out, "%s\n\n%s\n", setting, strings.Join(files, "\n"))
		return false, nil
	case precommit.Identity:
		fmt.Fprintln(out, strings.Join(files, "\n"))
		return true, nil
	case precommit.Pygrep:
		return grep(out, setting, files)
	default:
		if len(files) == 0 { // Its file is the config, which then has not changed.
			return true, nil
		}
		return checkConfig(out, name, setting)
	}
}
