package snapshot

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"

	"airsl/internal/lib/disk"
)

// A visitor is told of an entry, by its path from where the walk began. For a folder, it
// returns whether to go in.
type visitor func(name string, stamp disk.Stamp) (enter bool)

// walk visits all that is below top, one entry at a time and each folder before its entries.
// It follows no link, and reads folders on every processor.
func walk(top string, visit visitor) error {
	w := &walker{top: top, visit: visit, buffers: make(chan []byte, runtime.GOMAXPROCS(0))}
	for range cap(w.buffers) {
		w.buffers <- make([]byte, 32<<10)
	}
	w.enter("")
	w.pending.Wait()
	return w.err
}

type walker struct {
	top     string
	buffers chan []byte // one for each folder that is being read
	pending sync.WaitGroup

	mu    sync.Mutex
	visit visitor
	err   error
}

// enter visits a folder's entries, whose paths start with prefix.
func (w *walker) enter(prefix string) {
	buffer := <-w.buffers
	names, stamps, err := list(filepath.Join(w.top, prefix), buffer)
	w.buffers <- buffer

	w.mu.Lock()
	defer w.mu.Unlock()
	w.err = cmp.Or(w.err, err)
	for i, stamp := range stamps {
		name := prefix + names[i]
		if stamp != (disk.Stamp{}) && w.visit(name, stamp) && isFolder(stamp) {
			w.pending.Go(func() { w.enter(name + "/") })
		}
	}
}

// list returns the entries of a folder. One that has gone meanwhile has the zero stamp.
func list(dir string, buffer []byte) (names []string, stamps []disk.Stamp, err error) {
	folder, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, nil, &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	defer unix.Close(folder)
	for {
		size, err := unix.ReadDirent(folder, buffer)
		if err != nil {
			return nil, nil, &fs.PathError{Op: "list", Path: dir, Err: err}
		}
		if size == 0 {
			break
		}
		_, _, names = unix.ParseDirent(buffer[:size], -1, names)
	}
	stamps = make([]disk.Stamp, len(names))
	for i, name := range names {
		if stamps[i], err = disk.StampIn(folder, name); err != nil && !errors.Is(err, unix.ENOENT) {
			return nil, nil, &fs.PathError{Op: "examine", Path: dir + "/" + name, Err: err}
		}
	}
	return names, stamps, nil
}

func isFolder(stamp disk.Stamp) bool { return stamp.Type() == unix.S_IFDIR }

// unlock gives a folder's owner back the rights that a program took away.
func unlock(folder string, stamp disk.Stamp) {
	if isFolder(stamp) && stamp.Mode&unix.S_IRWXU != unix.S_IRWXU {
		_ = os.Chmod(folder, 0o755) // what then fails says why
	}
}
