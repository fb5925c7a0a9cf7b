package refusal

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/toolchain"
)

// shownRefusals keeps a report to a part of the screen.
const shownRefusals = 8

// A Report says how to word refusals.
type Report struct {
	Wording Wording
	// Dir is the real folder that relative grants start from.
	Dir string
	// All lists every refusal, as --explain asks.
	All bool
	// Failed says that the program failed.
	Failed bool
	// Program and Held, its grants, are optional. They let a report foresee more.
	Program string
	Held    grants.Set

	home, project string
	advisor       toolchain.Advisor
}

// Lines returns a line for each refusal that is worth telling, with its grant. After a
// failure a last line may give grants that are likely to see the program through.
func (r Report) Lines(refusals []Refusal) []string {
	if len(refusals) == 0 {
		return nil
	}
	r.home, _ = paths.Real(os.Getenv("HOME"))
	r.project = r.Dir
	if r.Dir != "" {
		r.project = cmp.Or(git.Enclosing(r.Dir).WorkTree, r.Dir)
	}

	r.advisor = toolchain.NewAdvisor()

	var lines []string
	var least []grant
	for _, refused := range refusals {
		refused = r.interpret(refused, refusals)
		g, matters := refused.leastGrant(), r.matters(refused)
		line, isAdvised := r.line(refused)
		isNews := matters && !slices.Contains(least, g) && !slices.Contains(lines, line)
		if !isNews && !r.All {
			continue
		}
		lines = append(lines, line)
		if matters && isAdvised && refused.Reason == "" {
			least = append(least, g)
		}
	}
	if more := len(lines) - shownRefusals; more > 1 && !r.All {
		lines = append(lines[:shownRefusals], fmt.Sprintf("and %d more; --explain lists them all", more))
	}
	enough := r.foresee(least)
	addsToTheLines := len(least) > 1 || !slices.Equal(enough, least)
	if r.Failed && len(enough) > 0 && addsToTheLines {
		lines = append(lines, "to get further, add "+r.word(enough...))
	}
	return lines
}

// matters reports whether a refusal may be the cause of a failure, or have changed a success.
func (r Report) matters(refused Refusal) bool {
	if refused.Probe {
		return false
	}
	isUsersFile := r.inProject(refused.Subject) || r.inHome(refused.Subject)
	return r.Failed || refused.Action == Read && isUsersFile
}

func (r Report) inProject(path string) bool { return isBelow(path, r.project) }

func (r Report) inHome(path string) bool { return isBelow(path, r.home) }

// isBelow is paths.Within for a folder that may be unknown, or too wide to mean anything.
func isBelow(path, folder string) bool { return len(folder) > 1 && paths.Within(path, folder) }

// line words a refusal, and reports whether it advises a grant.
func (r Report) line(refused Refusal) (line string, isAdvised bool) {
	line = "refused to " + string(refused.Action)
	if refused.Subject != "" {
		line += " " + r.show(refused.Subject)
	}
	if refused.Reason != "" {
		line += ", which " + refused.Reason
	}
	store, _ := r.advisor.StoreAt(refused.Subject)
	switch {
	case refused.Final:
		return line + "; no grant allows it", false
	case refused.Reason == "" && r.advisor.HoldsCredentials(refused.Subject):
		return line + ", which may hold credentials", false
	case r.Wording == Keys && refused.Action == Write && refused.Subject == store.Path:
		// What a hook wrote there would run in every other project.
		return line + ", which all your projects share; run " + store.Fetch + " first", false
	case refused.Action == Socket:
		line += "; allow a host with " + r.word(refused.leastGrant()) + ", or a server of its own with " + r.word(grant{key: listenKey})
		if fetch := r.advisor.Fetch(r.Program); fetch != "" {
			line += "; if a package is missing, run " + fetch + " first"
		}
		return line, true
	}
	return line + "; allow it with " + r.word(refused.leastGrant()), true
}
