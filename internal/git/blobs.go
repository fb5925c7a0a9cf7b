package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
)

var errMissing = errors.New("git has no such object")

// A blobReader reads from one "git cat-file --batch". While a script goes through
// the staged files in order it asks ahead, so that git inflates the next blobs
// while the script scans this one.
type blobReader struct {
	share   []entry // the staged entries that this reader serves
	server  Server
	stderr  stderrHead
	pending []string // the names asked for and not yet read
	window  int      // how many to ask ahead
}

func (r *blobReader) close() {
	if r.server != nil {
		r.server.Close()
	}
	*r = blobReader{share: r.share}
}

// read copies the named blob to out. Following are the entries likely to be wanted next.
func (r *blobReader) read(ctx context.Context, name string, following []entry, out Buffer) (err error) {
	inStep := false
	defer func() {
		if !inStep { // an answer is half read, as when out refuses it
			r.close()
		}
	}()

	skip := slices.Index(r.pending, name)
	if skip >= 0 {
		r.window = min(2*r.window, maxReadAhead)
	} else {
		skip, r.window = len(r.pending), 2
		r.ask([]entry{{object: name}})
	}
	// Topping up by halves sends many names in one write.
	if ahead := len(r.pending) - skip - 1; ahead <= r.window/2 && ahead < len(following) {
		r.ask(following[ahead:min(r.window, len(following))])
	}

	for range skip {
		if err := r.answer(ctx, nil); err != nil && !errors.Is(err, errMissing) {
			return err
		}
	}
	err = r.answer(ctx, out)
	inStep = err == nil || errors.Is(err, errMissing)
	return err
}

// ask also asks for submodules, which git answers as missing, so that pending
// keeps in step with the listing.
func (r *blobReader) ask(entries []entry) {
	var request strings.Builder
	for _, e := range entries {
		r.pending = append(r.pending, e.object)
		request.WriteString(e.object)
		request.WriteByte('\n')
	}
	r.server.Send(request.String())
}

// answer copies the next answer's content to out, or drops it if out is nil.
func (r *blobReader) answer(ctx context.Context, out Buffer) error {
	size, err := r.header(ctx)
	if err != nil {
		return err
	}
	if out == nil {
		return r.content(ctx, size, io.Discard)
	}
	out.Grow(size)
	return r.content(ctx, size, out)
}

// header reads "object type size\n", with which an answer starts.
func (r *blobReader) header(ctx context.Context) (size int, err error) {
	r.pending = r.pending[1:]
	header, err := r.line(ctx)
	if err != nil {
		return 0, err
	}
	if size, err = strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1:]); err != nil {
		return 0, errMissing
	}
	return size, nil
}

// content reads "content\n", with which it ends.
func (r *blobReader) content(ctx context.Context, size int, out io.Writer) error {
	for size > 0 {
		received, err := r.receive(ctx)
		if err != nil {
			return err
		}
		n, err := out.Write(received.Next(size))
		if err != nil {
			return err
		}
		size -= n
	}
	_, err := r.line(ctx)
	return err
}

func (r *blobReader) line(ctx context.Context) (string, error) {
	var line string
	for {
		received, err := r.receive(ctx)
		if err != nil {
			return "", err
		}
		part, err := received.ReadString('\n')
		line += part
		if err == nil {
			return line[:len(line)-1], nil
		}
	}
}

func (r *blobReader) receive(ctx context.Context) (*bytes.Buffer, error) {
	received, err := r.server.Receive(ctx)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = failure("cat-file", &r.stderr)
	}
	return received, err
}
