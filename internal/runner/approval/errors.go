package approval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// notInstalled says that a host called airsl for hooks that nobody has approved here.
func notInstalled(name string) error {
	return errors.New("this project's hooks are not installed on this machine; run " + installCommand(name))
}

// A WiderError says how a config goes beyond what was approved.
type WiderError struct {
	config      string
	shownName   string
	differences []string
	closed      bool // a guard is among the hooks that differ
}

func (j *judge) newWiderError() *WiderError {
	return &WiderError{config: j.in.Name, shownName: j.ShownName(j.in.Name)}
}

func (e *WiderError) add(hook string, differences []string) {
	for _, difference := range differences {
		e.differences = append(e.differences, term.Line(hook)+": "+difference)
	}
}

func (e *WiderError) Error() string {
	// Some agents show only the first line.
	return fmt.Sprintf("%s asks for more than was approved; if you agree, run %s\n  %s", term.Quote(e.shownName), installCommand(e.config), strings.Join(e.differences, "\n  "))
}

func installCommand(name string) string {
	if name == config.DefaultName {
		return "airsl install"
	}
	return "airsl install " + term.Quote(name)
}

// A recordError says that the event's hooks are unknown: the record is missing or damaged.
type recordError struct{ error }

func (e recordError) Unwrap() error { return e.error }

// Denies reports whether an error of this package kept a guard from running, so that the agent's action
// must be denied. FailsClosed says whether the agent's settings expect a guard on this event.
func Denies(err error, failsClosed bool) bool {
	switch err := err.(type) { //nolint:errorlint // Each of the joined errors counts, and not just the first.
	case *WiderError:
		return err.closed
	case recordError:
		return failsClosed
	case interface{ Unwrap() []error }:
		return slices.ContainsFunc(err.Unwrap(), func(err error) bool { return Denies(err, failsClosed) })
	}
	return false
}

// nameInErrors says where a hook stands, if that is not in the config itself.
func nameInErrors(h config.Hook) string {
	if h.File == "" {
		return h.Name
	}
	return h.Name + " in " + h.File
}
