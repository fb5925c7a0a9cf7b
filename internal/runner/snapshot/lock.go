package snapshot

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// acquire takes the lock. It polls, since nothing could interrupt a wait in the kernel.
func (s *Snapshot) acquire(ctx context.Context) error {
	const pause, patience = 10 * time.Millisecond, 100
	lock, err := os.OpenFile(s.Dir+"/lock", os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if err == nil {
			s.lock = lock
			return nil
		}
		if !errors.Is(err, unix.EWOULDBLOCK) {
			return errors.Join(err, lock.Close())
		}
		if attempt == patience {
			s.Progress("Waiting for another run of airsl in this work tree.")
		}
		select {
		case <-ctx.Done():
			return errors.Join(context.Cause(ctx), lock.Close())
		case <-time.After(pause):
		}
	}
}
