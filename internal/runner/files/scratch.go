package files

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"

	"airsl/internal/kernel"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// A scratch is the private folder of one event. Its name is the same at each event in a
// project, since tools key their caches by path. The next event also clears what a killed one left.
type scratch struct {
	project string

	once sync.Once
	dir  string
	lock *os.File
	err  error
}

func (s *scratch) path() (string, error) {
	s.once.Do(func() {
		var parent string
		if parent, s.err = paths.Real(cmp.Or(kernel.TempParent(), os.TempDir())); s.err != nil {
			return
		}
		sum := sha256.Sum256([]byte(s.project))
		s.dir = filepath.Join(parent, fmt.Sprintf("airsl-%d-%x", os.Getuid(), sum[:6]))
		if !s.claim() {
			s.dir, s.err = os.MkdirTemp(parent, "airsl-")
		}
	})
	return s.dir, s.err
}

// claim makes s.dir ours and empty. It fails if another event holds the folder, or another user made it.
func (s *scratch) claim() bool {
	_ = os.Mkdir(s.dir, 0o700) // opening it tells
	lock, err := os.OpenFile(s.dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return false
	}
	if isLocked, _ := disk.TryLock(lock); !isLocked || !isPrivate(lock) {
		lock.Close()
		return false
	}
	s.lock = lock
	left, err := lock.Readdirnames(-1)
	for _, name := range left {
		err = errors.Join(err, disk.RemoveScratch(filepath.Join(s.dir, name)))
	}
	return err == nil
}

// isPrivate reports whether an open file is this user's, and closed to all others.
func isPrivate(file *os.File) bool {
	var stat unix.Stat_t
	return unix.Fstat(int(file.Fd()), &stat) == nil && int(stat.Uid) == os.Getuid() && stat.Mode&0o077 == 0
}

func (s *scratch) remove() error {
	if s.dir == "" {
		return nil
	}
	defer s.lock.Close()
	return disk.RemoveScratch(s.dir)
}
