package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// TryLock locks an open file until it is closed. It reports false if another holds the lock, or if
// the file has lost its name: the last holder may have removed it just before.
func TryLock(file *os.File) (isLocked bool, err error) {
	err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	held, _ := file.Stat()
	named, _ := os.Lstat(file.Name())
	return os.SameFile(held, named), nil
}
