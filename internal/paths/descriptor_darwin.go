package paths

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// OfDescriptor returns the path of an open file.
func OfDescriptor(file *os.File) (string, error) {
	var path [unix.PathMax]byte
	if _, _, errno := syscall.Syscall(syscall.SYS_FCNTL, file.Fd(), unix.F_GETPATH, uintptr(unsafe.Pointer(&path[0]))); errno != 0 {
		return "", errno
	}
	return unix.ByteSliceToString(path[:]), nil
}
