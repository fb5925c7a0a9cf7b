package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"airsl/internal/lib/disk"

	"golang.org/x/sys/unix"
)

// acquire takes the lock. It polls, since nothing could interrupt a wait in the kernel.
func (s *Snapshot) acquire(ctx context.Context) (err error) {
	const pause, patience = 10 * time.Millisecond, 100
	for attempt := 1; ; attempt++ {
		if s.lock, err = tryLock(s.Dir); s.lock != nil || err != nil {
			return err
		}
		if attempt == patience {
			s.Progress("Waiting for another run of airsl in this work tree.")
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// tryLock returns the locked file of the snapshot in dir, or nil if someone else has it or is removing it.
func tryLock(dir string) (*os.File, error) {
	err := os.MkdirAll(dir, 0o700)
	var lock *os.File
	if err == nil {
		lock, err = os.OpenFile(dir+"/lock", os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW, 0o600)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if isLocked, err := disk.TryLock(lock); !isLocked {
		lock.Close()
		return nil, err
	}
	return lock, nil
}

// UnlessInUse calls do with the snapshot in dir locked, and reports whether an event has it instead.
func UnlessInUse(dir string, do func() error) (isInUse bool, err error) {
	lock, err := tryLock(dir)
	if lock == nil {
		return err == nil, err
	}
	defer lock.Close()
	return false, do()
}
