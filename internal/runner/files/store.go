package files

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const (
	// maxHeld is the largest content that is kept in memory, and heldBudget bounds all of it.
	maxHeld    = 1 << 20
	heldBudget = 8 << 20
)

// A store keeps content until the event ends: in memory while that is cheap, and
// otherwise in one scratch file, the spool.
type store struct {
	folder func() (string, error)

	budget sync.Mutex
	held   int64

	writing sync.Mutex
	spool   *os.File
	end     int64
}

// mayHold takes size bytes from the memory budget, if it has them.
func (s *store) mayHold(size int64) bool {
	s.budget.Lock()
	defer s.budget.Unlock()
	if size > maxHeld || s.held+size > heldBudget {
		return false
	}
	s.held += size
	return true
}

// keep stores what write writes, which is about expected bytes.
func (s *store) keep(expected int64, write func(io.Writer) error) (*io.SectionReader, error) {
	if s.mayHold(expected) {
		held := bytes.NewBuffer(make([]byte, 0, expected))
		err := write(struct{ io.Writer }{held}) // its ReadFrom would grow it
		return sectionOf(held.Bytes()), err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.spool == nil {
		dir, err := s.folder()
		if err != nil {
			return nil, err
		}
		if s.spool, err = os.Create(filepath.Join(dir, "content")); err != nil {
			return nil, err
		}
	}
	tail := io.NewOffsetWriter(s.spool, s.end)
	if err := write(tail); err != nil {
		return nil, err
	}
	size, err := tail.Seek(0, io.SeekCurrent)
	s.end += size
	return io.NewSectionReader(s.spool, s.end-size, size), err
}

// keepCopy stores content that is about to go away.
func (s *store) keepCopy(content *io.SectionReader) (*io.SectionReader, error) {
	return s.keep(content.Size(), func(to io.Writer) error { return copyAll(to, content) })
}

func (s *store) close() {
	if s.spool != nil {
		s.spool.Close()
	}
}

func sectionOf(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

func sectionOfText(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

// fromStart returns a reader of content that no other goroutine shares.
func fromStart(content *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(content, 0, content.Size())
}

// copyAll fails if content turns out shorter than its size.
func copyAll(to io.Writer, content *io.SectionReader) error {
	_, err := io.CopyN(to, fromStart(content), content.Size())
	return err
}

// startsWith reports whether content starts with all the bytes of prefix.
func startsWith(content, prefix *io.SectionReader) (bool, error) {
	if prefix.Size() > content.Size() {
		return false, nil
	}
	const step = 64 << 10
	for offset := int64(0); offset < prefix.Size(); offset += step {
		want, err := readPiece(prefix, offset, step)
		if err != nil {
			return false, err
		}
		if got, err := readPiece(content, offset, int64(len(want))); err != nil || got != want {
			return false, err
		}
	}
	return true, nil
}

func sameBytes(a, b *io.SectionReader) (bool, error) {
	if a.Size() != b.Size() {
		return false, nil
	}
	return startsWith(a, b)
}
