package luadata

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"airsl/internal/lua"
)

// A jsonOutput collects text under the meter. It goes in pieces that are joined
// once, which copies less and peaks lower than doubling.
type jsonOutput struct {
	thread *lua.Thread
	out    []byte
	filled [][]byte // what was written before out
}

// room makes space in out for n bytes and the punctuation around them.
func (o *jsonOutput) room(n int) {
	const punctuation = 32
	if n+punctuation > cap(o.out)-len(o.out) {
		o.startPiece(n + punctuation)
	}
}

func (o *jsonOutput) startPiece(least int) {
	const smallest, largest = 512, 64 << 10
	size := max(min(2*cap(o.out), largest), least, smallest)
	o.thread.Reserve(size)
	if len(o.out) > 0 {
		o.filled = append(o.filled, o.out)
	}
	o.out = make([]byte, 0, size)
}

func (o *jsonOutput) bytes() []byte {
	if o.filled == nil {
		return o.out
	}
	size := len(o.out)
	for _, piece := range o.filled {
		size += len(piece)
	}
	o.thread.Reserve(size)
	return bytes.Join(append(o.filled, o.out), nil)
}

// string copies the start of text that needs no escape, which is mostly all of
// it, and leaves the rest to the library, which takes several times as long.
func (o *jsonOutput) string(text string) {
	plain := plainLength(text)
	o.room(plain + escapedSize(text[plain:]))
	if plain == len(text) {
		o.out = append(append(append(o.out, '"'), text...), '"')
		return
	}
	start := len(o.out)
	o.out, _ = jsontext.AppendQuote(o.out[:start+plain], text[plain:]) // its error says that it wrote U+FFFD
	o.out[start] = '"'
	copy(o.out[start+1:], text[:plain]) // its last byte covers the library's opening quote
}

// plainLength returns how many bytes at the start of text are ASCII that stands for itself.
func plainLength(text string) (n int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(text); n += 8 {
		// A byte gets its high bit from being outside ASCII, or from a borrow.
		w := binary.LittleEndian.Uint64([]byte(text[n : n+8]))
		if (w|(w-' '*ones)|((w^'"'*ones)-ones)|((w^'\\'*ones)-ones))&highs != 0 {
			break
		}
	}
	isPlain := func(b byte) bool {
		isPrintable := ' ' <= b && b < utf8.RuneSelf
		return isPrintable && b != '"' && b != '\\'
	}
	for n < len(text) && isPlain(text[n]) {
		n++
	}
	return n
}

// escapedSize is about the most that text can take once escaped.
func escapedSize(text string) int {
	const longestEscape, long = len(`\u0000`), 1024
	if len(text) <= long {
		return len(text) * longestEscape
	}
	size := len(text)
	for i := range len(text) {
		if b := text[i]; b == '\n' || b == '\t' || b == '"' || b == '\\' {
			size++
		} else if b < ' ' {
			size += longestEscape
		}
	}
	return size
}
