package code

import (
	"fmt"
	"path/filepath"
	"slices"

	"airsl/internal/git"
	"airsl/internal/paths"
)

// A program in a worktree or a submodule often finds code in another checkout, as in an
// environment that was activated there. A pull into that one can change it just as well.

// addOtherCheckouts adds what the repository's other checkouts track, of the code that the search leads to there.
func (s *search) addOtherCheckouts() error {
	var pulled []string
	for _, top := range git.CheckoutsAround(s.Root) {
		if paths.Within(top, s.Root) {
			continue
		}
		files, err := s.trackedIn(top)
		if err != nil {
			return fmt.Errorf("can't tell whether its code is as it was approved: %w", err)
		}
		pulled = append(pulled, files...)
	}
	for _, file := range pulled {
		s.found[file] = true
	}
	return nil
}

// trackedIn repeats the search in another checkout, and returns the files that git tracks there.
func (s *search) trackedIn(top string) (files []string, err error) {
	command := s.Command
	command.Root, command.ownRoot = top, s.Root
	command.Program, command.Path = inRealFolder(s.Program), nil
	for _, dir := range s.Path {
		real, _ := paths.Real(dir) // a missing folder holds no program
		command.Path = append(command.Path, real)
	}
	there := command.search(true)
	for file := range s.found {
		there.add(inRealFolder(file))
	}
	for _, name := range s.started {
		there.addFromPath(name)
	}
	there.addStandInsForImports()

	isOwn := func(place string) bool { return paths.Within(place, s.Root) }
	places := slices.DeleteFunc(slices.Concat(there.files(), there.packageFolders()), isOwn)
	if len(places) == 0 {
		return nil, nil
	}
	names, err := git.PulledInOther(top, places)
	for _, name := range names {
		files = append(files, filepath.Join(top, name))
	}
	return files, err
}

// inRealFolder follows the links on the way to a file, but not the file's own.
func inRealFolder(file string) string {
	dir, err := paths.Real(filepath.Dir(file))
	if err != nil || file == "" {
		return file
	}
	return filepath.Join(dir, filepath.Base(file))
}
