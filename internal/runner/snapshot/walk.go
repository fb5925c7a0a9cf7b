package snapshot

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"airsl/internal/lib/disk"
)

// A visitor is told of an entry, by its path from where the walk began. For a folder, it
// returns whether to go in.
type visitor func(name string, stamp disk.Stamp) (enter bool)

// walk visits all that is below top, one entry at a time and each folder before its entries.
// It follows no link, and reads folders on every processor.
func walk(top string, visit visitor) error { return newLedger().walk(top, visit) }

// walk reads only the folders whose names the ledger lacks, and enters those.
func (l *ledger) walk(top string, visit visitor) error {
	root, err := openFolder(unix.AT_FDCWD, top)
	if err != nil {
		return &fs.PathError{Op: "open", Path: top, Err: err}
	}
	defer unix.Close(root)
	w := &walker{top: top, root: root, ledger: l, visit: visit, queue: []entry{{}}}
	w.changed.L = &w.mu
	var readers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		readers.Go(w.work)
	}
	readers.Wait()
	return w.err
}

type walker struct {
	top  string
	root int // top, opened

	mu      sync.Mutex
	changed sync.Cond // of queue and reading
	// queue holds the folders that are yet to be read, each named by the start of its entries' paths.
	queue   []entry
	reading int
	ledger  *ledger
	visit   visitor
	err     error
}

// work reads folders until none is left.
func (w *walker) work() {
	l := lister{buffer: make([]byte, 32<<10)}
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.queue) > 0 || w.reading > 0 {
		if len(w.queue) == 0 {
			w.changed.Wait()
			continue
		}
		folder := w.queue[len(w.queue)-1]
		w.queue = w.queue[:len(w.queue)-1]
		known := w.ledger.namesIn(folder)
		w.reading++
		w.mu.Unlock()
		err := l.list(w.root, folder.name, known)
		w.mu.Lock()
		w.reading--
		if err != nil && w.err == nil {
			w.err = &fs.PathError{Op: "list", Path: filepath.Join(w.top, folder.name), Err: err}
		}
		if err == nil && known == "" {
			w.ledger.enterNames(folder, l.names)
		}
		for _, found := range l.entries {
			if w.visit(found.name, found.stamp) && isFolder(found.stamp) {
				w.queue = append(w.queue, entry{found.name + "/", found.stamp})
			}
		}
		w.changed.Broadcast()
	}
}

// A lister reads one folder after another, with the same memory.
type lister struct {
	buffer  []byte
	names   []string
	entries []entry
}

type entry struct {
	name  string
	stamp disk.Stamp
}

// list fills l.entries from a folder below root. It leaves out an entry that has gone meanwhile.
// Known are the folder's names, between slashes, or "" to read them.
func (l *lister) list(root int, prefix, known string) error {
	l.names, l.entries = l.names[:0], l.entries[:0]
	folder, err := openFolder(root, cmp.Or(strings.TrimSuffix(prefix, "/"), "."))
	if err != nil {
		return err
	}
	defer unix.Close(folder)
	if known != "" {
		l.names = slices.AppendSeq(l.names, strings.SplitSeq(known, "/"))
	} else if err := l.readNames(folder); err != nil {
		return err
	}
	for _, name := range l.names {
		stamp, err := disk.StampIn(folder, name)
		if err == nil {
			l.entries = append(l.entries, entry{prefix + name, stamp})
		} else if !errors.Is(err, unix.ENOENT) {
			return err
		}
	}
	return nil
}

func (l *lister) readNames(folder int) error {
	for {
		size, err := unix.ReadDirent(folder, l.buffer)
		if err != nil || size == 0 {
			return err
		}
		_, _, l.names = unix.ParseDirent(l.buffer[:size], -1, l.names)
	}
}

func openFolder(parent int, name string) (int, error) {
	return unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
}

func isFolder(stamp disk.Stamp) bool { return stamp.Type() == unix.S_IFDIR }

// unlock gives a folder's owner back the rights that a program took away.
func unlock(folder string, stamp disk.Stamp) {
	if isFolder(stamp) && stamp.Mode&unix.S_IRWXU != unix.S_IRWXU {
		_ = os.Chmod(folder, 0o755) // what then fails says why
	}
}
