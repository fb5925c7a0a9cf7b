package luadata

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"airsl/internal/lua"
)

// A Source returns up to length bytes of a document, from offset on. It lets a
// check read a document that would not fit in memory.
type Source func(offset, length int) string

const (
	pieceSize = 1 << 20
	// A check reads about this many bytes in the time of one instruction.
	bytesCheckedPerInstruction = 8
)

// pieces reads a Source as UTF-8 without a byte order mark.
type pieces struct {
	thread *lua.Thread
	source Source
	offset int
	ended  bool
	utf16  binary.ByteOrder // nil for UTF-8
	unread string
}

// next returns more text, or "" at the end.
func (p *pieces) next() string {
	if p.ended {
		return ""
	}
	piece := p.source(p.offset, pieceSize)
	first := p.offset == 0
	p.offset, p.ended = p.offset+len(piece), len(piece) < pieceSize
	p.thread.Charge(len(piece) / bytesCheckedPerInstruction)
	if first && strings.HasPrefix(piece, "\xff\xfe") {
		p.utf16 = binary.LittleEndian
	} else if first && strings.HasPrefix(piece, "\xfe\xff") {
		p.utf16 = binary.BigEndian
	}
	if p.utf16 != nil {
		piece = p.fromUTF16([]byte(piece))
	}
	if first {
		return strings.TrimPrefix(piece, "\ufeff")
	}
	return piece
}

// fromUTF16 turns half of a pair that lies in two pieces into U+FFFD, which is just as valid.
func (p *pieces) fromUTF16(piece []byte) string {
	units := make([]uint16, len(piece)/2)
	for i := range units {
		units[i] = p.utf16.Uint16(piece[2*i:])
	}
	return string(utf16.Decode(units))
}

func (p *pieces) Read(to []byte) (int, error) {
	if p.unread == "" {
		p.unread = p.next()
		if p.unread == "" {
			return 0, io.EOF
		}
	}
	n := copy(to, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

// errorIn reads source again to find the line and column of an offset in its text.
func errorIn(t *lua.Thread, format string, source Source, offset int, problem string) error {
	at := &SyntaxError{Format: format, Line: 1, Column: 1, Problem: problem}
	for p := (pieces{thread: t, source: source}); offset > 0 && !p.ended; {
		before := p.next()
		before = before[:min(len(before), offset)]
		offset -= len(before)
		if last := strings.LastIndexByte(before, '\n'); last >= 0 {
			at.Line, at.Column, before = at.Line+strings.Count(before, "\n"), 1, before[last+1:]
		}
		at.Column += utf8.RuneCountInString(before)
	}
	return at
}

// SourceOf returns a Source for a text that is in memory.
func SourceOf(text string) Source {
	return func(offset, length int) string { return text[min(offset, len(text)):min(offset+length, len(text))] }
}

// wholeText reads all of a Source.
func wholeText(t *lua.Thread, source Source) []byte {
	var text bytes.Buffer
	for p := (pieces{thread: t, source: source}); !p.ended; {
		piece := p.next()
		if len(piece) > text.Available() {
			t.Reserve(2*text.Cap() + len(piece))
		}
		text.WriteString(piece)
	}
	return text.Bytes()
}
