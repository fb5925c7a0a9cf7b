package snapshot

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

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

// Links are the real places that a loan has links to. The hook needs rights there.
type Links struct{ Read, Write []string }

// Lend adds a hook's inputs, until the next Restore.
func (s *Snapshot) Lend(ctx context.Context, loan Loan) (links Links, err error) {
	if loan.IsEmpty() {
		return links, nil
	}
	writable, err := s.ignoredAt(ctx, loan.Write)
	if err != nil {
		return links, err
	}
	for _, name := range writable {
		isDependency := slices.Contains(s.dependencies, name) && !s.layout.folders[name]
		if isDependency || !s.Has(name) {
			s.addInput(s.loan, name, linkTo(paths.Join(s.WorkTree, name)))
		}
	}
	links.Write = s.linkedPlaces()
	judged := slices.DeleteFunc(slices.Clone(loan.Read), func(name string) bool { return !s.layout.folders[name] })
	readable, err := s.ignoredAt(ctx, judged)
	if err != nil {
		return links, err
	}
	for _, name := range slices.Concat(loan.Read, readable) {
		if !s.Has(name) {
			s.addCopy(s.loan, name)
		}
	}
	links.Read = s.linkedPlaces()
	if len(s.loan.files) == 0 && len(s.loan.folders) == 1 {
		return links, nil
	}
	s.suspects = slices.AppendSeq(s.suspects, maps.Keys(s.loan.files))
	return links, s.write(ctx)
}

// linkedPlaces returns the real places that the loan has links to. Where the work tree itself
// has a link, a checkout may have chosen where that leads, so it is left out.
func (s *Snapshot) linkedPlaces() (places []string) {
	for name, from := range s.loan.files {
		place := paths.Join(s.WorkTree, name)
		if from.target != place {
			continue
		}
		if real, _ := paths.Real(place); real == place {
			places = append(places, place)
		}
	}
	return places
}

// ignoredAt returns the outermost places that git ignores, at or below some paths.
func (s *Snapshot) ignoredAt(ctx context.Context, names []string) (ignored []string, err error) {
	if s.Checkout == nil {
		return nil, nil
	}
	var judged, others []string
	for _, name := range names {
		real := paths.Join(s.WorkTree, name)
		switch {
		case s.layout.folders[name]:
			judged = append(judged, name)
		case s.IsInstalled(name):
			ignored = append(ignored, name)
		case paths.Exists(real) && isWithinReal(path.Dir(real), path.Dir(real)): // git answers for no path behind a link
			others = append(others, name)
		}
	}
	matched, err := s.Checkout.Ignored(ctx, others)
	ignored = slices.AppendSeq(ignored, maps.Keys(matched))
	if err != nil || len(judged) == 0 {
		return ignored, err
	}
	everywhere, err := s.ignored()
	for _, name := range everywhere {
		if slices.ContainsFunc(judged, func(folder string) bool { return folder == "." || paths.Within(name, folder) }) {
			ignored = append(ignored, name)
		}
	}
	return ignored, err
}

// searchForIgnored starts to search the judged folders that loans will name. One search serves them all.
func (s *Snapshot) searchForIgnored(ctx context.Context, lent []string) {
	s.lent = lent
	folders := slices.DeleteFunc(slices.Clone(lent), func(name string) bool { return !s.layout.folders[name] })
	s.ignored = sync.OnceValues(func() ([]string, error) {
		if s.Checkout == nil || len(folders) == 0 {
			return nil, nil
		}
		return s.Checkout.IgnoredIn(ctx, folders)
	})
	go s.ignored() //nolint:errcheck // the loan that waits for it gets the error
}

// addInput adds an input to a layout, unless it is a git folder's or airsl's own.
func (s *Snapshot) addInput(to layout, name string, from *source) {
	real := paths.Join(s.WorkTree, name)
	if git.IsSafePath(name) && !s.isOwn(real) && !paths.Within(s.Dir, real) {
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
		} else if isFolder(stamp) && git.IsSafePath(name) {
			to.addFolder(name)
		}
	}
}
