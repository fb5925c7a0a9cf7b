package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// writeGitFolder makes the programs' git folder hold the replica, and nothing that one of them left there.
// What is right already stays, since some disks take a millisecond to remove a file or folder.
func (s *Snapshot) writeGitFolder() error {
	dir := s.gitDir()
	if s.replica == nil {
		return disk.RemoveScratch(dir)
	}
	files, folders := s.replica.Content(dir, s.linksToIgnore())
	wanted := newLayout(0)
	for _, folder := range folders {
		wanted.open(folder)
	}
	for name := range files {
		wanted.open(parentOf(name))
	}
	kept, err := keepOnly(dir, files, wanted.folders)
	if err != nil {
		return err
	}
	var errs []error
	for folder := range wanted.folders {
		if !kept[folder] {
			errs = append(errs, os.MkdirAll(dir+"/"+folder, 0o755))
		}
	}
	for name, text := range files {
		if !kept[name] {
			errs = append(errs, os.WriteFile(dir+"/"+name, []byte(text), 0o644))
		}
	}
	if err := git.CopyIndex(s.index(), dir+"/index"); !errors.Is(err, fs.ErrNotExist) {
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// linksToIgnore returns the inputs that are links. A rule for a folder does not match a link that stands in for it.
func (s *Snapshot) linksToIgnore() []string {
	links := slices.Clone(s.dependencies)
	for name, from := range s.loan.files {
		if from.target != "" {
			links = append(links, name)
		}
	}
	return links
}

// keepOnly removes from dir all but the folders, and the files that hold their text. It returns the paths that are left.
func keepOnly(dir string, files map[string]string, folders map[string]bool) (kept map[string]bool, err error) {
	isRight := func(name string, stamp disk.Stamp) bool {
		if isFolder(stamp) {
			return folders[name] && stamp.Mode&unix.S_IRWXU == unix.S_IRWXU
		}
		text, isWanted := files[name]
		isPlain := kindOf(stamp) == git.Regular && stamp.Mode&unix.S_IRUSR != 0 && !stamp.HasOtherNames()
		mayHoldIt := isWanted && isPlain && stamp.Size == int64(len(text))
		return mayHoldIt && paths.ReadText(dir+"/"+name) == text
	}
	if top, err := disk.StampOf(dir); err != nil || !isRight(".", top) {
		return nil, disk.RemoveScratch(dir)
	}
	kept = map[string]bool{".": true}
	var errs []error
	walkErr := walk(dir, func(name string, stamp disk.Stamp) bool {
		kept[name] = isRight(name, stamp)
		if !kept[name] {
			errs = append(errs, disk.RemoveScratch(dir+"/"+name))
		}
		return kept[name]
	})
	return kept, errors.Join(append(errs, walkErr)...)
}
