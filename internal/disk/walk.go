package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"airsl/grants"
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
			slices.SortFunc(all, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
			return all, nil
		}
		if err != nil {
			return nil, err
		}
		f.Meter.Charge(len(batch) * entryCost)
		f.Meter.Reserve(len(batch) * entrySize)
		all = append(all, batch...)
	}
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

// A Visitor sees one path, relative to the root of a walk. For a folder, which a
// link never is, it returns whether to enter it.
type Visitor func(path string, isDir bool) (enter bool)

// Walk visits all that lies below a granted folder: depth first, by name, and
// without following links.
func (f FS) Walk(name string, visit Visitor) error {
	root, entries, err := f.list(name)
	if err != nil {
		return err
	}
	var descend func(prefix string, entries []fs.DirEntry) error
	descend = func(prefix string, entries []fs.DirEntry) error {
		f.Meter.Reserve(len(entries) * len(prefix))
		for _, entry := range entries {
			path := prefix + entry.Name()
			if enter := visit(path, entry.IsDir()); !enter || !entry.IsDir() {
				continue
			}
			folder := grants.Join(root, path)
			if !f.Grants.Allows(f.readKind(), folder) { // procfs, below a grant on /
				continue
			}
			below, err := f.entriesAt(folder)
			if err != nil && !IsAbsent(err) { // what vanished meanwhile is no failure
				return describe(grants.Join(name, path), err)
			}
			if err := descend(path+"/", below); err != nil {
				return err
			}
		}
		return nil
	}
	return descend("", entries)
}
