// Package wire carries Go values between two airsl processes.
//
// Both ends are the same binary, so a message is just its fields in order. gob and
// JSON would each cost more to set up than a short hook runs, and JSON can't carry
// a file's bytes.
package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"unsafe"
)

const (
	// maxMessage is above the largest string that a script can make.
	maxMessage = 3 << 30
	// maxDepth bounds how deep slices and pointers nest, and with that the decoder's stack.
	maxDepth = 32
	// firstRead is as much of a frame as is given room before any of it has come.
	firstRead = 256 << 10
)

var errMalformed = errors.New("malformed message")

// A Conn sends and receives values made of booleans, integers, strings, slices,
// pointers and structs with exported fields.
type Conn struct {
	in    *bufio.Reader
	out   io.Writer
	spare []byte
}

// NewConn returns a Conn over a pair of streams.
func NewConn(in io.Reader, out io.Writer) *Conn { return &Conn{in: bufio.NewReader(in), out: out} }

const headerSize = 4

// Send writes what message points to.
func (c *Conn) Send(message any) error {
	frame := encode(append(c.spare[:0], make([]byte, headerSize)...), reflect.ValueOf(message).Elem())
	if len(frame) > maxMessage {
		return fmt.Errorf("a message of %d bytes is too large to send", len(frame))
	}
	binary.LittleEndian.PutUint32(frame, uint32(len(frame)-headerSize))
	const worthKeeping = 2 << 20
	if cap(frame) <= worthKeeping {
		c.spare = frame
	}
	_, err := c.out.Write(frame)
	return err
}

// Receive fills the zero value that message points to. It returns io.EOF if the peer has gone.
func (c *Conn) Receive(message any) error {
	var header [headerSize]byte
	if _, err := io.ReadFull(c.in, header[:]); err != nil {
		return err
	}
	size := binary.LittleEndian.Uint32(header[:])
	if size > maxMessage {
		return errMalformed
	}
	frame, err := readFrame(c.in, int(size))
	if err != nil {
		return err
	}
	return unmarshal(unsafe.String(unsafe.SliceData(frame), size), message) // nothing else refers to frame
}

// readFrame makes room only as the bytes come, since a size costs its sender nothing to claim.
func readFrame(in io.Reader, size int) ([]byte, error) {
	const growth = 8
	var frame []byte
	for room := firstRead; len(frame) < size; room *= growth {
		longer := make([]byte, min(room, size))
		received := copy(longer, frame)
		if _, err := io.ReadFull(in, longer[received:]); err != nil {
			return nil, err
		}
		frame = longer
	}
	return frame, nil
}

// unmarshal fills the zero value that message points to. Its strings are slices of data.
func unmarshal(data string, message any) error {
	d := decoder{rest: data, unclaimed: len(data)}
	d.decode(reflect.ValueOf(message).Elem(), 0)
	if d.failed || len(d.rest) > 0 {
		return errMalformed
	}
	return nil
}

func encode(out []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Bool, reflect.Pointer:
		if v.IsZero() {
			return append(out, 0)
		}
		out = append(out, 1)
		if v.Kind() == reflect.Pointer {
			out = encode(out, v.Elem())
		}
	case reflect.String:
		out = append(binary.AppendUvarint(out, uint64(v.Len())), v.String()...)
	case reflect.Slice:
		out = binary.AppendUvarint(out, uint64(v.Len()))
		for i := range v.Len() {
			out = encode(out, v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			out = encode(out, v.Field(i))
		}
	default:
		if v.CanUint() {
			return binary.AppendUvarint(out, v.Uint())
		}
		out = binary.AppendUvarint(out, uint64(v.Int()))
	}
	return out
}

// A decoder trusts nothing in a frame: its sender may have run a user's script.
type decoder struct {
	rest   string
	failed bool
	// unclaimed are the bytes that no slice has counted on yet. Without it, each of
	// many nested slices could get room for as many items as the whole frame holds.
	unclaimed int
}

func (d *decoder) fail() { d.rest, d.failed = "", true }

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint([]byte(d.rest[:min(len(d.rest), binary.MaxVarintLen64)]))
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// length reads a count of things that each take at least a byte.
func (d *decoder) length() int {
	n := d.number()
	if n > uint64(len(d.rest)) {
		d.fail()
		return 0
	}
	return int(n)
}

// count reads the length of a slice. Each item takes a byte, and a struct one for each field.
func (d *decoder) count(item reflect.Type) int {
	n, bytesEach := d.length(), 1
	if item.Kind() == reflect.Struct {
		bytesEach = max(item.NumField(), 1)
	}
	d.unclaimed -= n * bytesEach
	if d.unclaimed < 0 {
		d.fail()
		return 0
	}
	return n
}

func (d *decoder) decode(v reflect.Value, depth int) {
	if depth > maxDepth {
		d.fail()
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(d.number() != 0)
	case reflect.Pointer:
		if d.number() != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			d.decode(v.Elem(), depth+1)
		}
	case reflect.String:
		n := d.length()
		v.SetString(d.rest[:n])
		d.rest = d.rest[n:]
	case reflect.Slice:
		n := d.count(v.Type().Elem())
		v.Grow(n)
		v.SetLen(n)
		for i := range n {
			d.decode(v.Index(i), depth+1)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			d.decode(v.Field(i), depth)
		}
	default:
		if v.CanUint() {
			v.SetUint(d.number())
		} else {
			v.SetInt(int64(d.number()))
		}
	}
}
