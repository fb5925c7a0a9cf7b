package runner

import (
	"path/filepath"
	"slices"
	"strings"

	"airsl/hostmods"
	"airsl/internal/child"
	"airsl/internal/child/refusal"
	"airsl/internal/paths"
	"airsl/internal/runner/cache"
	"airsl/internal/toolchain"
)

// tellRefusals tells what the sandbox refused. A formatter that was not declared a fixer needs
// fix = true, and not the write grant that its refusals would suggest.
func (p program) tellRefusals(cmd child.Command, ended child.Result) {
	j := p.job
	isSearchAbove := func(refused refusal.Refusal) bool { // for settings, above a private folder
		liesBelow := func(dir string) bool { return paths.Within(dir, refused.Subject) }
		return refused.Action == refusal.Read && slices.ContainsFunc(cmd.Private[1:], liesBelow)
	}
	ended.Refusals = slices.DeleteFunc(ended.Refusals, isSearchAbove)
	// Some tools read git's files themselves, and do well without.
	isStoodIn := func(refused refusal.Refusal) bool {
		return refused.Action == refusal.Read && p.isGitConfig(refused.Subject)
	}
	if !p.explain {
		ended.Refusals = slices.DeleteFunc(ended.Refusals, isStoodIn)
	}
	if j.placement != nil {
		ended.Refusals = p.placed().unplaceRefusals(ended.Refusals)
		cmd.Path, cmd.Grants = j.Executable, j.Policy.Grants
	}
	if ended.Status != 0 && !j.Fixes {
		count := len(ended.Refusals)
		ended.Refusals = p.withoutFixes(ended.Refusals)
		if len(ended.Refusals) < count {
			j.say(hostmods.ErrNotAFixer.Error())
		}
	}
	lines := ended.Explain(cmd, refusal.Report{Wording: refusal.Keys, Dir: j.Base, All: p.explain})
	j.say(strings.Join(lines, "\n"))
	j.wasRefused = j.wasRefused || len(lines) > 0
}

// unplaceRefusals gives refusals the user's own paths. It tells at once of those where the
// program left the snapshot for the work tree, since no grant is the answer to that.
func (p placedProgram) unplaceRefusals(refusals []refusal.Refusal) (kept []refusal.Refusal) {
	var strayedTo []string
	for _, refused := range refusals {
		isAbove := paths.Within(p.snapshot.Root, refused.Subject) && refused.Subject != p.snapshot.Root
		isInCache := paths.Within(refused.Subject, cache.Root()) && !paths.Within(refused.Subject, p.snapshot.Dir)
		name := paths.Relative(p.Root, refused.Subject)
		switch {
		case refused.Action == refusal.Read && (isAbove || isInCache): // a search for settings
		case !p.standsIn(refused.Subject) || p.snapshot.IsInstalled(name):
			refused.Subject = p.snapshot.Unplace(refused.Subject)
			kept = append(kept, refused)
		case !paths.IsFolder(refused.Subject): // Python lists the folders of an editable install, and goes on
			strayedTo = append(strayedTo, name)
		}
	}
	if len(strayedTo) > 0 {
		strayedTo = slices.Compact(slices.Sorted(slices.Values(strayedTo)))
		p.job.say("refused the work tree's own " + listPaths(strayedTo) + ", since it runs in a snapshot; if it can't work there, set snapshot = false")
	}
	return kept
}

// withoutFixes leaves out the attempts to write its own files.
func (p program) withoutFixes(refusals []refusal.Refusal) []refusal.Refusal {
	if len(refusals) == 0 {
		return nil
	}
	own := map[string]bool{}
	for _, f := range p.job.files {
		own[p.files.Path(f)] = true
		own[filepath.Dir(p.files.Path(f))] = true
	}
	return slices.DeleteFunc(refusals, func(refused refusal.Refusal) bool {
		isDraft := refused.Temporary && own[filepath.Dir(refused.Subject)]
		needsGrant := toolchain.WrittenTogether(refused.Subject) != nil // since the other files may not be its own
		isOwn := own[refused.Subject] || isDraft
		return refused.Action == refusal.Write && isOwn && !needsGrant
	})
}
