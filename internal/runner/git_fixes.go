package runner

import (
	"context"
	"fmt"

	"airsl/internal/runner/files"
	"airsl/internal/runner/report"
	"airsl/internal/term"
)

// doubtfulFixes follows the changes of a fixer that exited 1: it may have found more problems, or crashed.
const doubtfulFixes = "A hook that failed has changed files, so look them over. airsl undo puts them back."

// applyFixes applies what the fixers made, says what became of it, and reports whether git may go on.
func applyFixes(ctx context.Context, space workspace, set *files.Set, anyFailed bool, remark func(string)) (mayGoOn bool, err error) {
	outcome, err := set.Apply(ctx)
	if err != nil {
		return false, err
	}
	missesMerge := outcome.Staged > 0 && space.Event.Name == "pre-merge-commit" // git has made the merge's tree already
	commitHasFixes := !outcome.LacksFixes && !missesMerge
	mayGoOn = !anyFailed && commitHasFixes && !outcome.CommitsNothing

	staged, unstaged := outcome.Staged, outcome.Unstaged
	if staged > 0 && !mayGoOn && !space.checkout.StagesForGood() {
		staged, unstaged = 0, outcome.InWorkTree
	}
	switch {
	case staged > 0 && missesMerge:
		remark("Staged the fixes to " + report.Count(staged, "file") + ". Run git commit to finish the merge with them.")
	case staged > 0:
		remark("Staged the fixes to " + report.Count(staged, "file") + ".")
	}
	switch {
	case unstaged > 0 && staged > 0:
		remark("Fixed " + report.Count(unstaged, "more file") + " in the work tree only.")
	case unstaged > 0:
		remark("Fixed " + report.Count(unstaged, "file") + " in the work tree. Nothing was staged or committed.")
	}
	if outcome.IsDoubtful {
		remark(doubtfulFixes)
	}
	if outcome.CommitsNothing {
		remark("The fixes undid all that was staged, so there is nothing to commit.")
	}
	for _, file := range outcome.Left {
		remark(fmt.Sprintf("Left your copy of %s as it is: %v.", term.Quote(file.Path), file.Why))
	}
	return mayGoOn, nil
}
