package language

import (
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"
)

// An install leaves what it likes: links to anywhere, pipes and huge files. These functions read it all the same.

// ReadIn returns the content of a regular file in root, of at most limit bytes.
func ReadIn(root *os.Root, name string, limit int64) ([]byte, error) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than %d KiB", name, limit>>10)
	}
	return io.ReadAll(io.LimitReader(file, limit))
}

// namesIn returns the sorted entries of a folder in root. A link to a folder has none, so no walk goes in circles.
func namesIn(root *os.Root, dir string) []string {
	if info, err := root.Lstat(dir); err != nil || !info.IsDir() {
		return nil
	}
	folder, err := root.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // what it could not list has no pin
	slices.Sort(names)
	return names
}
