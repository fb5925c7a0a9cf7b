package hosts

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
)

// ErrTooLarge says that stdin holds more than the caller allowed.
var ErrTooLarge = errors.New("stdin is too large")

// input reads stdin on demand and keeps what it has read. A read can't be interrupted, so each
// runs on a goroutine, and one that its caller gave up on is picked up by the next.
//
// It fills one block after another and joins them once. A growing buffer would leave
// several times its size as garbage.
type input struct {
	source  io.Reader
	blocks  [][]byte
	size    int64
	err     error // io.EOF once all is read
	pending chan read
	json    objectScanner
}

type read struct {
	size int
	err  error
}

const (
	minBlock = 4 << 10 // holds a usual payload whole
	maxBlock = 1 << 20
)

// readUntil returns the input once it has ended or enough reports true, or with an error the start of it.
// A limit of 0 is none. The bytes never change afterwards.
func (in *input) readUntil(ctx context.Context, limit int64, enough func() bool) ([]byte, error) {
	size := in.fileSize()
	fits := limit == 0 || size <= limit
	if in.blocks == nil && size > 0 && fits {
		in.blocks = [][]byte{make([]byte, 0, size+1)}
	}
	for {
		switch {
		case limit > 0 && in.size > limit:
			return in.blocks[0], ErrTooLarge
		case in.source == nil || errors.Is(in.err, io.EOF) || enough():
			return in.join(), nil
		case in.err != nil:
			return in.join(), in.err
		}
		if err := in.readMore(ctx); err != nil {
			return bytes.Join(in.blocks, nil), err // The pending read still needs its block.
		}
	}
}

func (in *input) join() []byte {
	switch {
	case len(in.blocks) == 0:
		return nil
	case len(in.blocks) == 1:
		return in.blocks[0]
	case in.pending != nil:
		return bytes.Join(in.blocks, nil)
	}
	in.blocks = [][]byte{bytes.Join(in.blocks, nil)}
	return in.blocks[0]
}

func (in *input) readMore(ctx context.Context) error {
	if in.pending == nil {
		if n := len(in.blocks); n == 0 || len(in.blocks[n-1]) == cap(in.blocks[n-1]) {
			in.blocks = append(in.blocks, make([]byte, 0, min(max(in.size, minBlock), maxBlock)))
		}
		last, done := in.blocks[len(in.blocks)-1], make(chan read, 1)
		in.pending = done
		go func() {
			n, err := in.source.Read(last[len(last):cap(last)])
			done <- read{n, err}
		}()
	}
	select {
	case r := <-in.pending:
		last := &in.blocks[len(in.blocks)-1]
		*last = (*last)[:len(*last)+r.size]
		in.json.scan((*last)[len(*last)-r.size:])
		in.size, in.err, in.pending = in.size+int64(r.size), r.err, nil
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// ended reports whether there is nothing left to read.
func (in *input) ended() bool { return in.source == nil || in.err != nil }

// discard throws away the rest of the input, and all that was kept.
func (in *input) discard(ctx context.Context) {
	for !in.ended() && in.readMore(ctx) == nil {
		in.blocks = in.blocks[len(in.blocks)-1:]
	}
}

// isDevice reports whether the input is a terminal or the like, from which no payload comes.
func (in *input) isDevice() bool {
	info := in.stat()
	return info != nil && info.Mode()&fs.ModeCharDevice != 0
}

// fileSize returns the length of an input that is a file, and otherwise 0.
func (in *input) fileSize() int64 {
	if info := in.stat(); info != nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return 0
}

func (in *input) stat() fs.FileInfo {
	file, ok := in.source.(fs.File)
	if !ok {
		return nil
	}
	info, _ := file.Stat()
	return info
}

// An objectScanner finds the end of the JSON object with which a stream starts, so that nobody
// waits for a host to close the pipe. It only counts braces: the parser judges the rest.
type objectScanner struct {
	depth             int
	inString, escaped bool
	closed, notObject bool
}

func (s *objectScanner) scan(data []byte) {
	for _, b := range data {
		switch {
		case s.closed || s.notObject:
			return
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.escaped, s.inString = b == '\\', b != '"'
		case b == '{':
			s.depth++
		case s.depth == 0:
			s.notObject = b > ' ' && b < 0x80 // A byte order mark may come first.
		case b == '}':
			s.depth--
			s.closed = s.depth == 0
		default:
			s.inString = b == '"'
		}
	}
}
