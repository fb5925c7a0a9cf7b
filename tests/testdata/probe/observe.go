//go:build linux

package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// readAttribute reads, in one of many ways, what the attempt "xattr" has set.
func readAttribute(way, path string) (err error) {
	const key = "user.probe"
	buffer, want, n := make([]byte, 256), "x", 0
	switch way {
	case "get-xattr":
		if n, err = unix.Getxattr(path, key, nil); err == nil {
			n, err = unix.Getxattr(path, key, buffer[:n])
		}
	case "lget-xattr":
		n, err = unix.Lgetxattr(path, key, buffer)
	case "list-xattr":
		n, err = unix.Listxattr(path, buffer)
		want = key
	case "llist-xattr":
		n, err = unix.Llistxattr(path, buffer)
		want = key
	case "get-xattr-at":
		arguments := struct {
			value       unsafe.Pointer
			size, flags uint32
		}{value: unsafe.Pointer(&buffer[0]), size: uint32(len(buffer))}
		length, _, errno := unix.Syscall6(unix.SYS_GETXATTRAT, workingFolder(), uintptr(cString(path)), 0,
			uintptr(cString(key)), uintptr(unsafe.Pointer(&arguments)), unsafe.Sizeof(arguments))
		n, err = int(length), asError(errno)
	case "list-xattr-at":
		length, _, errno := unix.Syscall6(unix.SYS_LISTXATTRAT, workingFolder(), uintptr(cString(path)), 0,
			uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0)
		n, err, want = int(length), asError(errno), key
	case "get-xattr-unopened": // the file is open neither to read nor to write
		fd, _ := unix.Open(path, unix.O_ACCMODE, 0)
		n, err = unix.Fgetxattr(fd, key, buffer)
	case "get-xattr-unopened2":
		fd, _ := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: unix.O_ACCMODE})
		n, err = unix.Fgetxattr(fd, key, buffer)
	}
	if err == nil && !bytes.Contains(buffer[:n], []byte(want)) {
		return fmt.Errorf("got %q", buffer[:n])
	}
	return err
}

func readFileAttributes(path string) error {
	const fileGetattr = 468 // on every processor
	var attributes [24]byte
	_, _, errno := unix.Syscall6(fileGetattr, workingFolder(), uintptr(cString(path)), uintptr(unsafe.Pointer(&attributes)), uintptr(len(attributes)), 0, 0)
	return asError(errno)
}

// watch watches a path. If it may open that too, it must then be told so under the watch's number.
func watch(path string) error {
	inotify, err := unix.InotifyInit1(unix.IN_NONBLOCK)
	if err != nil {
		return err
	}
	number, err := unix.InotifyAddWatch(inotify, path, unix.IN_OPEN)
	if err != nil {
		return err
	}
	if _, err := os.Open(path); err != nil {
		return nil
	}
	event := make([]byte, 4096)
	if _, err := unix.Read(inotify, event); err != nil || int(binary.NativeEndian.Uint32(event)) != number {
		return errors.New("the watch tells nothing")
	}
	return nil
}

func workingFolder() uintptr {
	fd := unix.AT_FDCWD
	return uintptr(fd)
}

func cString(text string) unsafe.Pointer { return unsafe.Pointer(&append([]byte(text), 0)[0]) }

func asError(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}
