package snapshot

import (
	"context"
	"path"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// A Loan names the inputs of one hook, as paths from the top. Any hook that runs meanwhile
// could read them, so none may.
type Loan struct {
	// Read are copied from the work tree. A folder that is judged stands for what git ignores in it.
	Read []string
	// Write are the same for places that git ignores, but are links to the real ones.
	Write []string
}

// IsEmpty reports whether there is nothing to lend.
func (l Loan) IsEmpty() bool { return len(l.Read)+len(l.Write) == 0 }

// Lend adds a hook's inputs, until the next Restore.
func (s *Snapshot) Lend(ctx context.Context, loan Loan) error {
	if loan.IsEmpty() {
		return nil
	}
	writable, err := s.ignoredAt(ctx, loan.Write)
	if err != nil {
		return err
	}
	for _, name := range writable {
		isDependency := slices.Contains(s.dependencies, name) && !s.layout.folders[name]
		if isDependency || !s.Has(name) {
			s.addInput(s.loan, name, linkTo(paths.Join(s.WorkTree, name)))
		}
	}
	judged := slices.DeleteFunc(slices.Clone(loan.Read), func(name string) bool { return !s.layout.folders[name] })
	readable, err := s.ignoredAt(ctx, judged)
	if err != nil {
		return err
	}
	for _, name := range slices.Concat(loan.Read, readable) {
		if !s.Has(name) {
			s.addCopy(s.loan, name)
		}
	}
	return s.write(ctx)
}

// ignoredAt returns the outermost places that git ignores, at or below some paths.
func (s *Snapshot) ignoredAt(ctx context.Context, names []string) (ignored []string, err error) {
	if s.Checkout == nil || len(names) == 0 {
		return nil, nil
	}
	return s.Checkout.IgnoredAt(ctx, names)
}

// addInput adds an input to a layout, unless it is a git folder's or airsl's own.
func (s *Snapshot) addInput(to layout, name string, from *source) {
	real := paths.Join(s.WorkTree, name)
	if git.CanTrack(name) && !s.isOwn(real) && !paths.Within(s.Dir, real) {
		from.isInput = true
		to.add(name, from)
	}
}

// addCopy adds a file or folder of the work tree as an input. A copy serves more tools than
// a link does: Go embeds no link. One that is too large to copy at each run is a link all the same.
func (s *Snapshot) addCopy(to layout, name string) {
	const maxFiles, maxBytes = 20_000, 4 * maxCopy
	real := paths.Join(s.WorkTree, name)
	stamp, err := disk.StampOf(real)
	if err != nil {
		return
	}
	found := map[string]disk.Stamp{name: stamp}
	size := stamp.Size
	isSmall := func() bool { return len(found) <= maxFiles && size <= maxBytes }
	if isFolder(stamp) {
		err = walk(real, func(below string, stamp disk.Stamp) bool {
			found[name+"/"+below] = stamp
			size += stamp.Size
			return isSmall() && !strings.EqualFold(path.Base(below), ".git")
		})
	}
	if err != nil || !isSmall() {
		s.addInput(to, name, linkTo(real))
		return
	}
	for name, stamp := range found {
		if from, ok := sourceFor(paths.Join(s.WorkTree, name), stamp); ok {
			s.addInput(to, name, from)
		} else if isFolder(stamp) && git.CanTrack(name) {
			to.addFolder(name)
		}
	}
}
