package files

import (
	"errors"
	"io"
	"slices"
	"unsafe"

	"airsl/internal/lib/disk"
)

// Read returns up to length bytes of f's content, from offset on.
func (s *Set) Read(f *File, offset, length int64) (piece string, err error) {
	err = s.with(f, f.newest, func(content *io.SectionReader) error {
		piece, err = readPiece(content, offset, length)
		return err
	})
	return piece, err
}

// AppendContent appends all of f's content to a buffer.
func (s *Set) AppendContent(to []byte, f *File) ([]byte, error) {
	err := s.with(f, f.newest, func(content *io.SectionReader) error {
		to = slices.Grow(to, int(content.Size()))
		n, err := content.ReadAt(to[len(to):][:content.Size()], 0)
		to = to[:len(to)+n]
		return unlessEOF(err)
	})
	return to, err
}

// Previous returns the size of f before the change, or -1 if there was none, and a piece of it.
func (s *Set) Previous(f *File, offset, length int64) (size int64, piece string, err error) {
	if f.PreviousObject == "" {
		return -1, "", nil
	}
	content, err := s.blobs.read(f.PreviousObject)
	if err != nil {
		return 0, "", err
	}
	piece, err = readPiece(content, offset, length)
	return content.Size(), piece, err
}

// unlessEOF takes a working file that has shrunk for what it now is.
func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func readPiece(content *io.SectionReader, offset, length int64) (string, error) {
	piece := make([]byte, max(min(length, content.Size()-offset), 0))
	n, err := content.ReadAt(piece, offset)
	return unsafe.String(unsafe.SliceData(piece), n), unlessEOF(err) // nothing else refers to piece
}

// with calls use with the bytes of a version of f, wherever they are.
func (s *Set) with(f *File, v version, use func(*io.SectionReader) error) error {
	switch {
	case v.content != nil:
		return use(v.content)
	case v.kind == "":
		return use(sectionOf(nil))
	case s.Origin == WorkTree:
		file, err := disk.OpenExact(s.Path(f))
		if err != nil {
			return err
		}
		defer file.Close()
		return use(io.NewSectionReader(file, 0, v.size))
	}
	if isListed := v.object == f.listed.object; isListed && !f.differs {
		if file, err := disk.OpenExact(s.Path(f)); err == nil {
			defer file.Close()
			return use(io.NewSectionReader(standIn{s, f, file}, 0, v.size))
		}
	}
	content, err := s.blobs.read(v.object)
	if err != nil {
		return err
	}
	return use(content)
}

// A standIn reads a working file in place of the blob that it matched, which is much faster.
// An edit must not pass for what is judged, so once the file has changed it reads the blob.
type standIn struct {
	set     *Set
	file    *File
	working disk.ExactFile
}

func (r standIn) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.working.ReadAt(p, offset)
	if now, _ := disk.StampOf(r.set.Path(r.file)); now == r.file.stamp {
		return n, err
	}
	blob, err := r.set.blobs.read(r.file.listed.object)
	if err != nil {
		return 0, err
	}
	return blob.ReadAt(p, offset)
}
