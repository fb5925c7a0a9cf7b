package warden

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A call is a system call that waits for an answer.
type call struct {
	notification
	listener int
	domain   domain // the caller's
	result   int    // what it returns if it succeeds
}

// notification is the kernel's struct seccomp_notif.
type notification struct {
	id     uint64
	thread uint32
	_      uint32
	number int32
	_      [12]byte
	args   [6]uint64
}

// These stand for the answers that are neither success nor an errno.
var (
	errPass     = errors.New("pass the call on to the kernel")
	errAnswered = errors.New("the call has its answer, or will get one later")
)

func ioctl[T any](fd int, request uintptr, argument *T) error {
	for {
		switch _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(argument))); errno {
		case 0:
			return nil
		case unix.EINTR:
		default:
			return errno
		}
	}
}

func (c *call) receive() error {
	return ioctl(c.listener, unix.SECCOMP_IOCTL_NOTIF_RECV, &c.notification)
}

// isPending reports whether the caller still waits. If so, its id has not passed to
// another process, and all that was read under that id was the caller's.
func (c *call) isPending() bool {
	return ioctl(c.listener, unix.SECCOMP_IOCTL_NOTIF_ID_VALID, &c.id) == nil
}

// perform runs op on the caller's behalf, if it still waits.
func (c *call) perform(op func() error) error {
	if !c.isPending() {
		return errAnswered
	}
	return c.domain.run(op)
}

// answer ends the call with its result, with err's errno, or as errPass says.
func (c *call) answer(err error) {
	response := struct {
		id    uint64
		value int64
		errno int32
		flags uint32
	}{id: c.id}
	switch errno, isErrno := errors.AsType[unix.Errno](err); {
	case isErrno:
		response.errno = -int32(errno)
	case errors.Is(err, errAnswered):
		return
	case errors.Is(err, errPass):
		response.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	case err != nil:
		response.errno = -int32(unix.EACCES)
	default:
		response.value = int64(c.result)
	}
	_ = ioctl(c.listener, unix.SECCOMP_IOCTL_NOTIF_SEND, &response) // the caller may have been killed
}

// give ends the call with a copy of fd, which it closes, as the result of an open with flags.
func (c *call) give(fd, flags int) error {
	defer unix.Close(fd)
	request := struct {
		id                         uint64
		flags, from, to, openFlags uint32
	}{id: c.id, flags: unix.SECCOMP_ADDFD_FLAG_SEND, from: uint32(fd), openFlags: uint32(flags & unix.O_CLOEXEC)}
	if err := ioctl(c.listener, unix.SECCOMP_IOCTL_NOTIF_ADDFD, &request); err != nil {
		return err
	}
	return errAnswered
}

// int returns an argument that the kernel takes as an int.
func (c *call) int(i int) int { return int(int32(c.args[i])) }

// read fills buffer from the caller's memory.
func (c *call) read(address uint64, buffer []byte) error {
	return c.transfer(unix.ProcessVMReadv, address, buffer)
}

// write copies buffer to the caller's memory, if it still waits.
func (c *call) write(address uint64, buffer []byte) error {
	if !c.isPending() {
		return errAnswered
	}
	return c.transfer(unix.ProcessVMWritev, address, buffer)
}

func (c *call) transfer(move func(int, []unix.Iovec, []unix.RemoteIovec, uint) (int, error), address uint64, buffer []byte) error {
	if len(buffer) == 0 {
		return nil
	}
	local := []unix.Iovec{{Base: &buffer[0], Len: uint64(len(buffer))}}
	n, err := move(int(c.thread), local, []unix.RemoteIovec{{Base: uintptr(address), Len: len(buffer)}}, 0)
	if err == nil && n < len(buffer) {
		return unix.EFAULT
	}
	return err
}

// readValue reads a struct of integers from the caller's memory.
func readValue[T any](c *call, address uint64) (value T, err error) {
	err = c.read(address, unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value)))
	return value, err
}

// text reads the C string that an argument points to.
func (c *call) text(i int) (string, error) {
	const piece = 256 // it divides a page, so no read runs into one that is not mapped
	text := make([]byte, 0, 2*piece)
	for address := c.args[i]; len(text) < unix.PathMax; {
		start, size := len(text), piece-address%piece
		text = append(text, make([]byte, size)...)
		if err := c.read(address, text[start:]); err != nil {
			return "", err
		}
		if end := bytes.IndexByte(text[start:], 0); end >= 0 {
			return string(text[:start+end]), nil
		}
		address += size
	}
	return "", unix.ENAMETOOLONG
}

// proc returns the caller's folder in /proc.
func (c *call) proc() string { return "/proc/" + strconv.Itoa(int(c.thread)) }

// process returns the id of the caller's process.
func (c *call) process() (int, error) {
	if thread := int(c.thread); unix.Tgkill(thread, thread, 0) == nil {
		return thread, nil
	}
	return statusField(c.proc(), "Tgid", 10)
}

// copyDescriptor returns a copy of one of the caller's descriptors.
func (c *call) copyDescriptor(fd int) (int, error) {
	pid, err := c.process()
	if err != nil {
		return -1, err
	}
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return -1, err
	}
	defer unix.Close(process)
	if !c.isPending() {
		return -1, errAnswered
	}
	return unix.PidfdGetfd(process, fd, 0)
}

// statusField returns a number from the status file in a folder of /proc.
func statusField(proc, name string, base int) (int, error) {
	status, err := os.ReadFile(proc + "/status")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "\n"+name+":\t")
	field, _, _ := strings.Cut(rest, "\n")
	n, err := strconv.ParseInt(field, base, 32)
	return int(n), err
}
