package snapshot

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/toolchain"
)

// addDependencies adds what package managers have installed beside the project's manifests,
// and in the folders where programs run.
func (s *Snapshot) addDependencies(ctx context.Context, runFolders []string) error {
	folders := setOf(append([]string{"."}, runFolders...))
	for name := range s.layout.files {
		if _, base := path.Split(name); toolchain.IsManifest(base) {
			folders[parentOf(name)] = true
		}
	}
	found, err := s.installed(ctx, slices.Sorted(maps.Keys(folders)))
	if err != nil {
		return err
	}
	s.dependencies = nil
	var mirrored []string
	for _, dependency := range found {
		name, real := dependency.Path, paths.Join(s.WorkTree, dependency.Path)
		s.dependencies = append(s.dependencies, name)
		// The checkout chose where a link leads, so that place is not opened up.
		if resolved, _ := paths.Real(real); resolved != real {
			s.addInput(s.layout, name, linkTo(real))
			continue
		}
		for _, place := range dependency.Packages(real) {
			if resolved, _ := paths.Real(place); resolved == place && paths.Exists(place) {
				s.readable = append(s.readable, place)
			}
		}
		switch dependency.Placement {
		case toolchain.Linked:
			s.addInput(s.layout, name, linkTo(real))
		case toolchain.Mirrored:
			s.addInput(s.layout, name, linkTo(paths.Join(s.mirrors(), name)))
			mirrored = append(mirrored, name)
		case toolchain.Copied:
			s.addCopy(s.layout, name)
		}
	}
	return s.mirror(ctx, mirrored)
}

// installed returns the dependencies in folders that are no part of what is judged.
func (s *Snapshot) installed(ctx context.Context, folders []string) ([]toolchain.Dependency, error) {
	found := slices.DeleteFunc(toolchain.Dependencies(s.WorkTree, folders), func(d toolchain.Dependency) bool { return s.Has(d.Path) })
	if s.Checkout == nil {
		return found, nil
	}
	found = slices.DeleteFunc(found, s.hasPulledMarker)
	var doubtful []string
	for _, dependency := range found {
		if dependency.MayBeCommitted {
			doubtful = append(doubtful, dependency.Path)
		}
	}
	ignored, err := s.Checkout.Ignored(ctx, doubtful)
	wasForgotten := func(d toolchain.Dependency) bool { return d.MayBeCommitted && !ignored[d.Path] }
	return slices.DeleteFunc(found, wasForgotten), err
}

// hasPulledMarker reports whether a pull has brought what marks a folder as a dependency, or a link on the way to that.
func (s *Snapshot) hasPulledMarker(dependency toolchain.Dependency) bool {
	if dependency.Marker == "" {
		return false
	}
	folder := paths.Join(s.WorkTree, dependency.Path)
	entry, _, _ := strings.Cut(paths.Relative(folder, dependency.Marker), "/")
	return s.LacksTracked(paths.Join(folder, entry))
}

// LacksTracked reports whether git tracks anything at a real place that the snapshot does not have.
// The work tree may be at another commit than the judged one, and so may a submodule. If git fails, it may.
func (s *Snapshot) LacksTracked(place string) bool {
	list := git.TrackedByNested
	if s.commit != "" {
		list = git.PulledBelow
	}
	tracked, err := list(s.WorkTree, []string{place})
	return err != nil || len(tracked) > 0
}
