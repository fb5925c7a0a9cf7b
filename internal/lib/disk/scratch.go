package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// RemoveScratch removes a folder of airsl's own that a program has worked in, even if the program
// made parts of it read-only. It checks no grant and follows no link out of the folder.
func RemoveScratch(dir string) error {
	err := syscall.Rmdir(dir)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if errors.Is(err, syscall.ENOTDIR) { // a file or a link has taken its place
		return os.Remove(dir)
	}
	_ = os.Chmod(dir, 0o700) // if this matters, opening it fails
	// os.RemoveAll would open the folder's parent, which a confined process can't.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if removeEntries(root) != nil {
		makeFoldersWritable(root)
		if err := removeEntries(root); err != nil {
			return err
		}
	}
	return os.Remove(dir)
}

func removeEntries(root *os.Root) error {
	folder, err := root.Open(".")
	if err != nil {
		return err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	for _, name := range names {
		err = errors.Join(err, root.RemoveAll(name))
	}
	return err
}

// makeFoldersWritable does what it can. The removal that follows reports what still stands in the way.
func makeFoldersWritable(root *os.Root) {
	folder, err := root.Open(".")
	if err != nil {
		return
	}
	entries, _ := folder.ReadDir(0) // fs.WalkDir would refuse a name that is not UTF-8
	folder.Close()
	for _, entry := range entries {
		if !entry.IsDir() || root.Chmod(entry.Name(), 0o700) != nil {
			continue
		}
		if below, err := root.OpenRoot(entry.Name()); err == nil {
			makeFoldersWritable(below)
			below.Close()
		}
	}
}
