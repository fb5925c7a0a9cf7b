package lua

import "strings"

// Buffer builds a string whose size a script controls. It reserves memory
// before it grows, and raises a catchable error if that is refused. It must not
// be copied once written to.
type Buffer struct {
	thread *Thread
	text   strings.Builder
}

// NewBuffer returns an empty buffer that is charged to t.
func (t *Thread) NewBuffer() Buffer { return Buffer{thread: t} }

// Grow makes room for n more bytes. On an empty buffer it takes no more than n.
func (b *Buffer) Grow(n int) {
	if n < 0 || n > b.text.Cap()-b.text.Len() {
		b.thread.Reserve(2*b.text.Cap() + n) // what the builder will take
		b.text.Grow(n)
	}
}

// Add appends s.
func (b *Buffer) Add(s string) {
	b.Grow(len(s))
	b.text.WriteString(s)
}

// AddByte appends c.
func (b *Buffer) AddByte(c byte) {
	b.Grow(1)
	b.text.WriteByte(c)
}

// Write appends p. It never returns an error.
func (b *Buffer) Write(p []byte) (int, error) {
	b.Grow(len(p))
	return b.text.Write(p)
}

// Len returns the number of bytes so far.
func (b *Buffer) Len() int { return b.text.Len() }

// String returns the text without copying it.
func (b *Buffer) String() string { return b.text.String() }

// Value returns the text as a Lua string.
func (b *Buffer) Value() Value { return String(b.text.String()) }
