package wire

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

type sample struct {
	Text     string
	Negative int64
	Small    uint8
	Yes, No  bool
	Zero     *int
	Absent   *int
	Children []sample
}

func encoded(t *testing.T, s sample) []byte {
	var stream bytes.Buffer
	if err := NewConn(nil, &stream).Send(&s); err != nil {
		t.Fatal(err)
	}
	return stream.Bytes()
}

var sent = sample{Text: "a\xff\x00", Negative: -5, Small: 200, Yes: true, Zero: new(0), Children: []sample{{Text: "b"}, {}}}

func TestAValueArrivesWhole(t *testing.T) {
	var got sample
	if err := NewConn(bytes.NewReader(encoded(t, sent)), nil).Receive(&got); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("got %+v, %v; want %+v", got, err, sent)
	}
}

func TestALargeFrameArrivesWhole(t *testing.T) {
	large := sample{Text: strings.Repeat("0123456", 2*firstRead)}
	var got sample
	if err := NewConn(bytes.NewReader(encoded(t, large)), nil).Receive(&got); err != nil || got.Text != large.Text {
		t.Errorf("got %d bytes, %v", len(got.Text), err)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	var deep sample
	for range maxDepth + 1 {
		deep = sample{Children: []sample{deep}}
	}
	if err := unmarshal(string(encode(nil, reflect.ValueOf(deep))), new(sample)); err == nil {
		t.Error("it was accepted")
	}
}

func TestADamagedFrameIsRefused(t *testing.T) {
	frame := encoded(t, sent)
	for size := range len(frame) - headerSize {
		cut := append(binary.LittleEndian.AppendUint32(nil, uint32(size)), frame[headerSize:headerSize+size]...)
		if err := NewConn(bytes.NewReader(cut), nil).Receive(new(sample)); err == nil {
			t.Errorf("a frame cut to %d bytes was accepted", size)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 { // Any answer will do but a panic.
		damaged := bytes.Clone(frame)
		damaged[headerSize+random.IntN(len(frame)-headerSize)] = byte(random.Uint32())
		_ = NewConn(bytes.NewReader(damaged), nil).Receive(new(sample))
	}
}
