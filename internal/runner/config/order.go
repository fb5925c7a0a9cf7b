package config

import (
	"errors"
	"fmt"
	"slices"

	"airsl/internal/git"
	"airsl/internal/term"
)

// Follows reports whether the hook's "after" names the other.
func (h Hook) Follows(other Hook) bool {
	return h.Home == other.Home && slices.ContainsFunc(h.After, other.AnswersTo)
}

// linkHooks checks each "after", and adds to it the hooks that those follow. A hook then
// still waits for the first of a chain when one in the middle is skipped.
func (c *Config) linkHooks() error {
	for i := range c.Hooks {
		h := &c.Hooks[i]
		if h.After == nil {
			continue
		}
		earlier := slices.DeleteFunc(slices.Clone(c.Hooks[:i]), func(other Hook) bool {
			return other.Home != h.Home || !slices.ContainsFunc(h.On, other.RunsOn)
		})
		if err := h.checkAfter(earlier); err != nil {
			return c.Fault(*h, fmt.Errorf("after: %w", err))
		}
		all := slices.Clone(h.After)
		for _, other := range earlier {
			if h.Follows(other) {
				all = append(all, other.After...)
			}
		}
		h.After = slices.Compact(slices.Sorted(slices.Values(all)))
	}
	return nil
}

// checkAfter lets a hook name only earlier ones, so that no two can wait for each other.
func (h Hook) checkAfter(earlier []Hook) error {
	if h.FollowsPreCommit() {
		return errors.New("pre-commit's hooks run in their own order")
	}
	var names []string
	for _, other := range earlier {
		names = append(append(names, other.Name), other.Aliases...)
	}
	for _, name := range h.After {
		if !slices.Contains(names, name) && len(h.On) > 0 {
			return fmt.Errorf("no hook above this one, on the same event, is named %s%s", term.Quote(name), term.DidYouMean(name, names))
		}
	}
	return nil
}

// operations are the values of "skip_during".
type operations []string

func operationNames() []string {
	return term.Strings([]git.Operation{git.Merge, git.Rebase, git.CherryPick, git.Revert})
}

func checkOperations(e *entry) error {
	for _, name := range e.SkipDuring {
		if !slices.Contains(operationNames(), name) {
			return term.Unknown("operation", name, operationNames())
		}
	}
	return nil
}
