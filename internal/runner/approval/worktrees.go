package approval

import (
	"path/filepath"
	"slices"

	"airsl/internal/paths"
	"airsl/internal/runner/code"
)

// A hook in one worktree often runs code from another, whose environment or bin is on the user's
// PATH. That needs no second install while the other has all the code just as it was approved.

// intactElsewhere returns p as it stands in each other worktree that has all of its code.
func (p permit) intactElsewhere() (others []permit) {
	for _, top := range p.Repo.WorkTrees() {
		other := p
		other.Root, _ = paths.Real(top) // a missing one has no code
		if other.Root != "" && other.Root != p.Root && other.isIntact() {
			others = append(others, other)
		}
	}
	return others
}

func (p permit) isIntact() bool {
	for name, was := range p.code.Digests {
		if code.Digest(p.Root, name) != was {
			return false
		}
	}
	return true
}

// isApprovedElsewhere reports whether a file outside the checkout is another worktree's copy of an approved one.
func (p permit) isApprovedElsewhere(name, digest string) bool {
	return filepath.IsAbs(name) && slices.ContainsFunc(p.intactElsewhere(), func(other permit) bool {
		was, isListed := p.code.Digests[other.Relative(name)]
		return isListed && was == digest
	})
}

// isInstalledOnlyElsewhere reports whether an approved file is part of an environment that this worktree lacks.
func (p permit) isInstalledOnlyElsewhere(name string) bool {
	return !paths.Exists(p.Absolute(name)) && slices.ContainsFunc(p.intactElsewhere(), func(other permit) bool {
		environment := code.InstalledIn(other.Absolute(name))
		return paths.Within(environment, other.Root) && !paths.Exists(p.Absolute(other.Relative(environment)))
	})
}
