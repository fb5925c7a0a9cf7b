package disk

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// TempPrefix starts the name of each Temp, and of nothing that a person would make.
const TempPrefix = "airsl-tmp."

// A Temp is a private folder that lasts as long as its process needs it. The process holds a lock
// on it, so one that a kill has left behind can be told from one in use.
type Temp struct {
	Path string
	lock *os.File
}

// MakeTemp makes a Temp with a new name in parent.
func MakeTemp(parent string) (Temp, error) {
	dir, err := os.MkdirTemp(parent, TempPrefix)
	if err != nil {
		return Temp{}, err
	}
	temp, _ := HoldTemp(dir) // where there are no locks, nobody else can hold it either
	temp.Path = dir
	return temp, nil
}

// HoldTemp takes over a folder. It fails if a process holds it, or it is not this user's alone.
func HoldTemp(dir string) (temp Temp, isHeld bool) {
	lock, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return Temp{}, false
	}
	if isLocked, _ := TryLock(lock); !isLocked || !IsPrivateFolder(dir) {
		lock.Close()
		return Temp{}, false
	}
	return Temp{dir, lock}, true
}

// IsPrivateFolder reports whether a path is a folder of this user's alone, and no link.
func IsPrivateFolder(dir string) bool {
	var stat unix.Stat_t
	return unix.Lstat(dir, &stat) == nil && int(stat.Uid) == os.Geteuid() && stat.Mode&(unix.S_IFMT|0o777) == unix.S_IFDIR|0o700
}

// Empty removes all that is in a held Temp.
func (t Temp) Empty() error {
	left, err := t.lock.Readdirnames(-1)
	for _, name := range left {
		err = errors.Join(err, RemoveScratch(filepath.Join(t.Path, name)))
	}
	return err
}

// Release leaves the folder to others.
func (t Temp) Release() { _ = t.lock.Close() }

// Remove removes the folder. The zero Temp has none.
func (t Temp) Remove() error {
	if t.Path == "" {
		return nil
	}
	defer t.Release()
	return RemoveScratch(t.Path)
}
