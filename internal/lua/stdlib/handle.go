package stdlib

import (
	"io"

	"airsl/internal/lua"
)

// The methods and metamethods of an io handle.

func handleClose(c lua.Call) int { return checkOpenHandle(c).close(c) }

func handleRelease(c lua.Call) int {
	if f := checkHandle(c); !f.closed {
		f.close(c)
	}
	return 0
}

func handleText(c lua.Call) int {
	if checkHandle(c).closed {
		return c.Return(lua.String("file (closed)"))
	}
	return c.Return(lua.String("file (" + c.Pointer(c.Arg(1)) + ")"))
}

// handleFlush and handleSetvbuf have nothing to do, as writes are never held back.
func handleFlush(c lua.Call) int {
	checkOpenHandle(c)
	return c.Return(lua.Bool(true))
}

func handleSetvbuf(c lua.Call) int {
	checkOpenHandle(c)
	checkOption(c, 2, "", "no", "full", "line")
	c.OptInt(3, 0)
	return c.Return(lua.Bool(true))
}

func (s *streams) handleLines(c lua.Call) int {
	return c.Return(s.lineIterator(c, checkOpenHandle(c), false))
}

func (s *streams) handleRead(c lua.Call) int { return s.readFrom(c, checkOpenHandle(c), 2) }

func (s *streams) handleWrite(c lua.Call) int {
	checkOpenHandle(c)
	return s.writeTo(c, c.Arg(1), 2)
}

func (s *streams) handleSeek(c lua.Call) int {
	f, whence := checkOpenHandle(c), io.SeekCurrent
	s.need(c, f.access, "io.seek")
	switch checkOption(c, 2, "cur", "set", "cur", "end") {
	case "set":
		whence = io.SeekStart
	case "end":
		whence = io.SeekEnd
	}
	position, err := f.seek(int64(c.OptInt(3, 0)), whence)
	return returnOutcome(c, lua.Int(position), "", err)
}
