package stdlib

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"syscall"

	"airsl/grants"
	"airsl/internal/lua"
)

// file is what an io handle holds. Reads are buffered. Writes are not, because
// nothing would flush a handle that a script forgets to close.
type file struct {
	source io.Reader // nil unless it is open for reading
	sink   io.Writer // nil unless it is open for writing
	access grants.Access
	owned  *os.File  // nil for a standard stream
	child  *exec.Cmd // the other end, for popen
	closed bool

	buffer *bufio.Reader
	user   *lua.Thread // whose time a blocked read takes
}

func fileOn(handle *os.File) *file {
	return &file{source: handle, sink: handle, access: Everything, owned: handle}
}

// Read fills the buffer.
func (f *file) Read(p []byte) (int, error) {
	if f.source == nil {
		return 0, syscall.EBADF
	}
	buffer := f.buffer
	f.buffer = nil // a read that outlasts its time goes on writing to p
	n, err := await(f.user, func() (int, error) { return f.source.Read(p) })
	f.buffer = buffer
	return n, err
}

func (f *file) reader(t *lua.Thread) *bufio.Reader {
	f.user = t
	if f.buffer == nil {
		const size = 16 << 10
		t.Reserve(size)
		f.buffer = bufio.NewReaderSize(f, size)
	}
	return f.buffer
}

func (f *file) unread() int64 {
	if f.buffer == nil {
		return 0
	}
	return int64(f.buffer.Buffered())
}

func (f *file) seek(offset int64, whence int) (int64, error) {
	seeker, ok := f.source.(io.Seeker)
	if !ok {
		seeker, ok = f.sink.(io.Seeker)
		if !ok {
			return 0, syscall.ESPIPE
		}
	}
	if whence == io.SeekCurrent {
		offset -= f.unread()
	}
	position, err := seeker.Seek(offset, whence)
	if err == nil && f.buffer != nil {
		f.buffer.Reset(f)
	}
	return position, err
}

func (f *file) write(t *lua.Thread, text string) error {
	if f.sink == nil {
		return syscall.EBADF
	}
	if f.unread() > 0 {
		_, _ = f.seek(0, io.SeekCurrent) // back to where the script has read up to, if it can
	}
	return write(t, f.sink, text)
}

// close ends the call with the outcome of closing f.
func (f *file) close(c lua.Call) int {
	if f.owned == nil {
		return c.Return(lua.Nil, lua.String("cannot close standard file"))
	}
	f.closed, f.buffer = true, nil
	err := f.owned.Close()
	if f.child != nil {
		return returnExit(c, f.child)
	}
	return returnOutcome(c, lua.Bool(true), "", err)
}
