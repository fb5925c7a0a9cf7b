package hosts

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
)

// ErrTooLarge says that stdin holds more than the caller allowed.
var ErrTooLarge = errors.New("stdin is too large")

// input reads stdin on demand and keeps what it has read. A read can't be interrupted, so each
// runs on a goroutine, and one that its caller gave up on is picked up by the next.
type input struct {
	source  io.Reader
	data    []byte
	err     error // io.EOF once all is read
	pending chan chunk
}

type chunk struct {
	size int
	err  error
}

// minRead holds a usual payload whole.
const minRead = 4 << 10

// readAll returns all of the input, or with an error as much as has come. A limit of 0 is none.
// The bytes never change afterwards.
func (in *input) readAll(ctx context.Context, limit int64) ([]byte, error) {
	if size := in.size(); in.data == nil && size > 0 && (limit == 0 || size <= limit) {
		in.data = make([]byte, 0, size+1)
	}
	for {
		switch {
		case limit > 0 && int64(len(in.data)) > limit:
			return in.data, ErrTooLarge
		case in.source == nil || errors.Is(in.err, io.EOF):
			return in.data, nil
		case in.err != nil:
			return in.data, in.err
		}
		if err := in.readMore(ctx); err != nil {
			return in.data, err
		}
	}
}

func (in *input) readMore(ctx context.Context) error {
	if in.pending == nil {
		if len(in.data) == cap(in.data) {
			in.data = slices.Grow(in.data, max(minRead, len(in.data)/2))
		}
		spare, done := in.data[len(in.data):cap(in.data)], make(chan chunk, 1)
		in.pending = done
		go func() {
			n, err := in.source.Read(spare)
			done <- chunk{n, err}
		}()
	}
	select {
	case c := <-in.pending:
		in.data, in.err, in.pending = in.data[:len(in.data)+c.size], c.err, nil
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
		in.data = in.data[len(in.data):]
	}
}

// isDevice reports whether the input is a terminal or the like, from which no payload comes.
func (in *input) isDevice() bool {
	info := in.stat()
	return info != nil && info.Mode()&fs.ModeCharDevice != 0
}

// size returns the length of an input that is a file, and otherwise 0.
func (in *input) size() int64 {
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
