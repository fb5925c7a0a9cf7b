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
	var held, named unix.Stat_t
	fd := int(lock.Fd())
	// The event that held it may have removed it just before we got the lock.
	if unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) != nil || unix.Fstat(fd, &held) != nil || unix.Lstat(s.dir, &named) != nil ||
		held.Ino != named.Ino || int(held.Uid) != os.Getuid() || held.Mode&0o077 != 0 {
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

func (s *scratch) remove() error {
	if s.dir == "" {
		return nil
	}
	defer s.lock.Close()
	return disk.RemoveScratch(s.dir)
}
