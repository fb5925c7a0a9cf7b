package child

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"airsl/ceilings"
	"airsl/grants"
	"airsl/internal/term"
	"airsl/internal/toolchain"
)

// A Command is a program to start.
type Command struct {
	Path   string   // as Grants.CheckExec returned it
	Args   []string // starting with the program's name
	Dir    string   // "" for airsl's own
	Env    []string // before it is cut down to what Grants allows
	Grants grants.Set

	// Set holds NAME=value entries that need no grant, and win over Env.
	Set []string
	// Private are real folders that are the program's own. It may read, write and
	// run what is in them. With a write grant too, it can make no git folder there.
	Private []string
	// Memory bounds the program together with all that it starts; 0 for no bound.
	Memory ceilings.Size

	// isQuery marks a fixed question that airsl itself puts to git. That writes
	// nothing, so it needs no warden.
	isQuery bool
}

// unconfined reports whether cmd's grants leave nothing to keep from a child.
func (cmd Command) unconfined() bool {
	set := cmd.Grants
	return set.All(grants.Read) && set.All(grants.Write) && set.All(grants.Env) && set.ChildSockets()
}

// explain names the cause of a failure to start, which the kernel gives as a bare number.
func (cmd Command) explain(err error) error {
	hasNUL := func(text string) bool { return strings.Contains(text, "\x00") }
	_, isBare := err.(syscall.Errno) //nolint:errorlint // a wrapped one has its cause already
	if info, statErr := os.Stat(cmd.Dir); cmd.Dir != "" && (statErr != nil || !info.IsDir()) {
		err = fmt.Errorf("cwd %s is not a folder", term.Quote(cmd.Dir))
	} else if slices.ContainsFunc(slices.Concat(cmd.Args, cmd.Env, cmd.Set), hasNUL) {
		err = errors.New("an argument or variable holds a NUL byte")
	} else if line := toolchain.Shebang(cmd.Path); line != "" && errors.Is(err, syscall.ENOENT) {
		err = fmt.Errorf("its #! line names a missing program: %q", line)
	} else if errors.Is(err, syscall.ENOEXEC) {
		err = errors.New("it is not a binary and has no #! line")
	} else if isBare && errors.Is(err, syscall.EACCES) && cmd.Grants.All(grants.Exec) && !cmd.Grants.IsUnrestricted() {
		err = fmt.Errorf("%w (* covers programs on PATH or under a read grant; name any other)", err)
	}
	return fmt.Errorf("can't start %s: %w", term.Quote(cmd.Path), err)
}

// overlay returns env with entries added, each in place of any of its name.
func overlay(env, entries []string) []string {
	env = slices.Clone(env)
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		env = append(slices.DeleteFunc(env, func(other string) bool { return strings.HasPrefix(other, name+"=") }), entry)
	}
	return env
}
