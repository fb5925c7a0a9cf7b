package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"airsl/internal/paths"

	"golang.org/x/sys/unix"
)

const (
	entriesPerBatch = 512
	entrySize       = 96 // bytes that an entry takes beside its name
	entryCost       = 16 // instructions
)

func openFolder(resolved string) (*os.File, error) {
	fd, err := openNoLinks(resolved, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), resolved), nil
}

// entries returns a folder's entries by name. Their types come with the listing,
// so there is no system call for each.
func (f FS) entries(folder *os.File) ([]fs.DirEntry, error) {
	var all []fs.DirEntry
	for {
		batch, err := folder.ReadDir(entriesPerBatch)
		if errors.Is(err, io.EOF) {
			slices.SortFunc(all, byName)
			return all, nil
		}
		if err != nil {
			return nil, err
		}
		f.payFor(batch)
		all = append(all, batch...)
	}
}

func byName(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }

func (f FS) payFor(entries []fs.DirEntry) {
	f.Meter.Charge(len(entries) * entryCost)
	f.Meter.Reserve(len(entries) * entrySize)
}

func (f FS) entriesAt(resolved string) ([]fs.DirEntry, error) {
	folder, err := openFolder(resolved)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return f.entries(folder)
}

func (f FS) list(name string) (root string, entries []fs.DirEntry, err error) {
	err = f.at(f.readKind(), name, func(resolved string) (err error) {
		root = resolved
		entries, err = f.entriesAt(resolved)
		return err
	})
	return root, entries, describe(name, err)
}

// List returns the sorted names in a granted folder.
func (f FS) List(name string) ([]string, error) {
	_, entries, err := f.list(name)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// Walk visits all that lies below a granted folder: depth first, by name, and
// without following links. Paths are relative to that folder. It goes into the
// folders for which enter is true.
func (f FS) Walk(name string, enter func(path string) bool, visit func(path string)) error {
	root, entries, err := f.list(name)
	if err != nil {
		return err
	}
	return walk{f, name, root, enter, visit}.descend("", entries)
}

type walk struct {
	FS
	name, root string
	enter      func(path string) bool
	visit      func(path string)
}

func (w walk) descend(prefix string, entries []fs.DirEntry) error {
	w.Meter.Reserve(len(entries) * len(prefix))
	var subfolders []subfolder
	var positions []int // in entries
	for i, entry := range entries {
		if entry.IsDir() && w.enter(prefix+entry.Name()) {
			resolved := paths.Join(w.root, prefix+entry.Name())
			if w.Grants.Allows(w.readKind(), resolved) { // not procfs, below a grant on /
				subfolders = append(subfolders, subfolder{resolved: resolved})
				positions = append(positions, i)
			}
		}
	}
	if len(subfolders) >= worthSharing {
		go readAhead(subfolders)
	}
	next := 0
	for i, entry := range entries {
		path := prefix + entry.Name()
		w.visit(path)
		if next == len(positions) || positions[next] != i {
			continue
		}
		below, err := w.listing(&subfolders[next])
		next++
		if err != nil && !IsAbsent(err) { // what vanished meanwhile is no failure
			return describe(paths.Join(w.name, path), err)
		}
		if err := w.descend(path+"/", below); err != nil {
			return err
		}
	}
	return nil
}

func (w walk) listing(s *subfolder) ([]fs.DirEntry, error) {
	if entries := s.take(); entries != nil {
		w.payFor(entries)
		return entries, nil
	}
	return w.entriesAt(s.resolved)
}
