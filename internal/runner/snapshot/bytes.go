package snapshot

import (
	"bytes"
	"errors"
	"io"
	"os"

	"airsl/internal/lib/disk"
)

// copyFile copies the file at a real path to the one that create makes.
func copyFile(from string, create func() (*os.File, error)) error {
	original, err := disk.OpenExact(from)
	if err != nil {
		return err
	}
	defer original.Close()
	file, err := create()
	if err != nil {
		return err
	}
	_, err = io.Copy(file, io.LimitReader(original.Reader(), original.Stamp.Size)) // the limit keeps the buffer small
	return errors.Join(err, file.Close())
}

// haveSameBytes reports whether two real paths are regular files with the same content.
func haveSameBytes(one, other string) bool {
	a, err := disk.OpenExact(one)
	if err != nil {
		return false
	}
	defer a.Close()
	b, err := disk.OpenExact(other)
	if err != nil {
		return false
	}
	defer b.Close()
	size := a.Stamp.Size
	if size != b.Stamp.Size {
		return false
	}
	const pieceSize = 64 << 10
	ofA, ofB := make([]byte, min(size, pieceSize)), make([]byte, min(size, pieceSize))
	for at := int64(0); at < size; at += pieceSize {
		length := min(size-at, pieceSize)
		_, errA := a.ReadAt(ofA[:length], at)
		_, errB := b.ReadAt(ofB[:length], at)
		if errA != nil || errB != nil || !bytes.Equal(ofA[:length], ofB[:length]) {
			return false
		}
	}
	return true
}
