package precommit

import (
	"errors"
	"fmt"
	"slices"

	"airsl/internal/lib/shlex"
	"airsl/internal/term"
)

// A Command is how a hook's program is started. The files follow its words.
type Command struct {
	Run, Args []string
	// Dir is the folder to start it in, from which its files are then named.
	Dir string
	// OneByOne says that each file has a run of its own.
	OneByOne bool
	// IgnoresExit says that only a change to a file can fail the hook.
	IgnoresExit bool
}

// Command returns the command of a hook whose entry is one, which is so in any language but Pygrep and Fail.
func (h Hook) Command() (Command, error) {
	switch h.Shell {
	case "":
	case "sh":
		return Command{Run: []string{"sh", "-e", "-c", h.Entry, h.ID}, Args: h.Args}, nil
	case "bash":
		return Command{Run: []string{"bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", h.Entry, h.ID}, Args: h.Args}, nil
	default:
		return Command{}, fmt.Errorf("shell: airsl starts only sh and bash, not %s", term.Quote(h.Shell))
	}
	words, err := shlex.Split(h.Entry)
	if err != nil {
		return Command{}, fmt.Errorf("entry: %w", err)
	}
	c := Command{Run: words, Args: h.Args}
	for len(c.Run) > 2 && c.Run[0] == "pre-commit" && c.Run[1] == "hazmat" {
		if err := c.unwrap(); err != nil {
			return Command{}, fmt.Errorf("entry: pre-commit hazmat: %w", err)
		}
	}
	if len(c.Run) == 0 || c.Run[0] == "" {
		return Command{}, errors.New("entry: the program is missing")
	}
	return c, nil
}

// unwrap takes "pre-commit hazmat TOOL" off the command, and notes what that tool would have done.
func (c *Command) unwrap() error {
	tool := c.Run[2]
	c.Run = slices.Concat(c.Run[3:], c.Args)
	c.Args = nil
	switch {
	case tool == "ignore-exit-code":
		c.IgnoresExit = true
		return nil
	case tool == "n1":
		c.OneByOne = true
	case tool == "cd" && len(c.Run) > 0:
		c.Dir, c.Run = c.Run[0], c.Run[1:]
	default:
		return term.Unknown("tool", tool, []string{"cd DIR", "ignore-exit-code", "n1"})
	}
	last := len(c.Run) - 1
	if last < 0 || c.Run[last] != "--" {
		return fmt.Errorf(`%s needs "--" before the files: end the entry with it, and give args: []`, tool)
	}
	c.Run = c.Run[:last]
	return nil
}
