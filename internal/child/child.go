package child

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"airsl/ceilings"
	"airsl/grants"
	"airsl/internal/paths"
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
	// Readable are real paths where it may read and run, with no grant.
	Readable []string
	// MissesIn is a real folder, or empty. With a warden, the Result lists what was looked for there in vain.
	MissesIn string
	// MayChange, if set, is asked by a warden before it changes a real path for the program.
	// The warden kills the program if it says no.
	MayChange func(path string) bool
	// Memory bounds the program together with all that it starts; 0 for no bound.
	Memory ceilings.Size

	// isQuery marks a fixed question that airsl itself puts to git. That writes
	// nothing, so it needs no warden.
	isQuery bool
}

// unconfined reports whether cmd's grants leave nothing to keep from a child.
func (cmd Command) unconfined() bool {
	set := cmd.Grants
	hasAllFiles := set.All(grants.Read) && set.All(grants.Write)
	return hasAllFiles && set.All(grants.Env) && set.ChildSockets()
}

// explain names the cause of a failure to start, which the kernel gives as a bare number.
// Withheld are the parts of the program's installation that take a grant.
func (cmd Command) explain(err error, withheld []string) error {
	hasNUL := func(text string) bool { return strings.Contains(text, "\x00") }
	_, isBare := err.(syscall.Errno) //nolint:errorlint // a wrapped one has its cause already
	isRefused := isBare && errors.Is(err, syscall.EACCES)
	lacking := slices.IndexFunc(withheld, func(place string) bool { return !cmd.Grants.Allows(grants.Read, place) })
	shebang := toolchain.Shebang(cmd.Path)
	switch {
	case cmd.Dir != "" && !paths.IsFolder(cmd.Dir):
		err = fmt.Errorf("cwd %s is not a folder", term.Quote(cmd.Dir))
	case slices.ContainsFunc(slices.Concat(cmd.Args, cmd.Env, cmd.Set), hasNUL):
		err = errors.New("an argument or variable holds a NUL byte")
	case shebang != "" && errors.Is(err, syscall.ENOENT):
		err = fmt.Errorf("its #! line names a missing program: %q", shebang)
	case errors.Is(err, syscall.ENOEXEC):
		err = errors.New("it is not a binary and has no #! line")
	case isRefused && lacking >= 0:
		err = cmd.withheldDenial(withheld[lacking])
	case isRefused && cmd.Grants.All(grants.Exec) && !cmd.Grants.IsUnrestricted():
		err = fmt.Errorf("%w (* covers programs on PATH or under a read grant; name any other)", err)
	}
	return fmt.Errorf("can't start %s: %w", term.Quote(cmd.Path), err)
}

func (cmd Command) withheldDenial(place string) error {
	return &grants.Denial{
		Kind:    grants.Read,
		Subject: place,
		Granted: cmd.Grants.List(grants.Read),
		Reason:  "is not on your PATH, and only a file of the checkout or of a package leads there",
		Final:   toolchain.NewAdvisor().HoldsCredentials(place),
	}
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
