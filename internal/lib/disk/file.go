package disk

import (
	"context"
	"errors"
	"io"
	"time"

	"golang.org/x/sys/unix"

	"airsl/grants"
)

// pollInterval is how long a wait on a FIFO or device goes without a look at the context.
const pollInterval = 20 * time.Millisecond

// A File is an open file whose reads and writes end with the meter's context. It
// is a bare descriptor, which spares the system calls that os.File spends on
// registering each file with the poller.
type File struct {
	fd     int
	name   string
	info   Info // zero for a file opened to write
	ctx    context.Context
	offset int64
}

// open never blocks: not on a FIFO, and not on a terminal.
func (f FS) open(kind grants.Kind, name string, flags int, perm uint32) (*File, error) {
	file := &File{name: name, ctx: f.Meter.Context()}
	flags |= unix.O_NONBLOCK | unix.O_NOCTTY
	var err error
	if f.isUnchecked() { // /dev/stdin and its like have no real path
		file.fd, err = uninterrupted(func() (int, error) { return unix.Open(name, flags|unix.O_CLOEXEC, perm) })
	} else {
		err = f.at(kind, name, func(resolved string) (err error) {
			file.fd, err = openNoLinks(resolved, flags, perm)
			return err
		})
	}
	if err != nil {
		return nil, describe(name, err)
	}
	return file, nil
}

// Open opens a granted file, which is not a folder, for reading.
func (f FS) Open(name string) (*File, error) {
	file, err := f.open(f.readKind(), name, unix.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	switch err = unix.Fstat(file.fd, &file.info.sys); {
	case err != nil:
	case file.info.IsDir():
		err = unix.EISDIR
	case file.info.Size() == 0 && !f.isUnchecked() && inProcfs(file.fd):
		err = grants.ProcfsDenial(f.readKind(), name)
	default:
		return file, nil
	}
	file.Close()
	return nil, describe(name, err)
}

// Read implements io.Reader.
func (f *File) Read(p []byte) (int, error) {
	// A FIFO that no writer has opened yet reads as empty, so wait first.
	n, err := f.transfer(unix.Read, p, unix.POLLIN, !f.info.IsRegular())
	f.offset += int64(n)
	// A short read that ends at the file's size spares asking again.
	isAtEnd := n == 0 || f.info.IsRegular() && f.offset == f.info.Size()
	if err == nil && n < len(p) && isAtEnd {
		return n, io.EOF
	}
	return n, err
}

// Write implements io.Writer. A regular file gets p in one system call, so that
// parallel appends don't interleave.
func (f *File) Write(p []byte) (int, error) {
	written := 0
	for written < len(p) {
		n, err := f.transfer(unix.Write, p[written:], unix.POLLOUT, false)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (f *File) transfer(call func(int, []byte) (int, error), p []byte, event int16, wait bool) (int, error) {
	for ; f.ctx.Err() == nil; wait = true {
		if wait {
			ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(f.fd), Events: event}}, int(pollInterval.Milliseconds()))
			if ready <= 0 {
				continue
			}
		}
		n, err := uninterrupted(func() (int, error) { return call(f.fd, p) })
		if !errors.Is(err, unix.EAGAIN) {
			return max(n, 0), describe(f.name, err)
		}
	}
	return 0, describe(f.name, context.Cause(f.ctx))
}

// Close releases the file. It must be called exactly once.
func (f *File) Close() error { return describe(f.name, unix.Close(f.fd)) }
