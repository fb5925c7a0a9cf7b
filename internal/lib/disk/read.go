package disk

import (
	"bytes"
	"errors"
	"io"
	"unsafe"
)

// chunkSize is the unit in which content of unknown or unlimited size is handled.
const chunkSize = 64 << 10

// ReadFile returns a granted file's content, reserving memory before it is taken.
func (f FS) ReadFile(name string) (string, error) {
	file, err := f.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()

	// The spare byte tells a file that has grown from one that was read whole.
	size := int(file.info.Size())
	f.Meter.Reserve(size + 1)
	content := make([]byte, size+1)
	n, err := file.Read(content)
	switch {
	case errors.Is(err, io.EOF):
		return unsafe.String(&content[0], n), nil // nothing else refers to content
	case err != nil:
		return "", err
	}
	return f.readRest(file, content[:n])
}

// readRest reads in chunks and joins them once, which peaks lower than doubling.
func (f FS) readRest(file *File, start []byte) (string, error) {
	chunks, total := [][]byte{start}, len(start)
	for {
		f.Meter.Reserve(chunkSize)
		chunk, err := fill(file, make([]byte, chunkSize))
		if err != nil {
			return "", err
		}
		chunks = append(chunks, chunk)
		total += len(chunk)
		if len(chunk) < chunkSize {
			f.Meter.Reserve(total)
			return unsafe.String(unsafe.SliceData(bytes.Join(chunks, nil)), total), nil
		}
	}
}

// fill returns the part of buffer that it could fill: all, unless the file ended.
func fill(file *File, buffer []byte) ([]byte, error) {
	n, err := io.ReadFull(file, buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return buffer[:n], err
}

// SameContent reports whether two granted files hold the same bytes.
func (f FS) SameContent(nameA, nameB string) (bool, error) {
	a, err := f.Open(nameA)
	if err != nil {
		return false, err
	}
	defer a.Close()
	b, err := f.Open(nameB)
	if err != nil {
		return false, err
	}
	defer b.Close()

	if a.info.IsRegular() && b.info.IsRegular() && a.info.Size() != b.info.Size() {
		return false, nil
	}
	size := a.bufferSize()
	bufferA, bufferB := make([]byte, size), make([]byte, size)
	for {
		f.Meter.Charge(chunkCost)
		chunkA, errA := fill(a, bufferA)
		chunkB, errB := fill(b, bufferB)
		if err := errors.Join(errA, errB); err != nil || !bytes.Equal(chunkA, chunkB) {
			return false, err
		}
		if len(chunkA) < size {
			return true, nil
		}
	}
}

// chunkCost is the charge, in instructions, for passing one chunk through.
const chunkCost = 256

// bufferSize suits streaming the file, without a whole chunk for each small one.
func (f *File) bufferSize() int {
	if !f.info.IsRegular() {
		return chunkSize
	}
	return int(min(f.info.Size()+512, chunkSize))
}
