package files

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/git"
)

// A merge has three sides: base is what was listed, theirs is that with the fixes, and ours is the
// working file, with the user's edits.
const (
	ours = iota
	base
	theirs
)

// pieceSize is the most of each side that git merges at once. It needs ten times that in memory.
const pieceSize = 4 << 20

// merge returns the working file with f's fixes in it, or errConflict.
func (s *Set) merge(ctx context.Context, f *File, working *io.SectionReader) (merged *io.SectionReader, err error) {
	err = s.withBoth(Fix{file: f, before: f.listed, after: f.newest}, func(listed, fixed *io.SectionReader) error {
		sides := [...]*io.SectionReader{ours: working, base: listed, theirs: fixed}
		merged, err = s.store.keep(max(working.Size(), fixed.Size()), func(out io.Writer) error {
			return s.mergeInPieces(ctx, out, sides, f.Has("ident"))
		})
		return err
	})
	return merged, err
}

// mergeInPieces cuts large sides at lines that they share, and merges what lies between.
func (s *Set) mergeInPieces(ctx context.Context, out io.Writer, sides [3]*io.SectionReader, hasIdent bool) error {
	var readers [3]*bufio.Reader
	isLarge := false
	for i, side := range sides {
		readers[i] = bufio.NewReaderSize(fromStart(side), int(min(side.Size()+1, pieceSize)))
		isLarge = isLarge || side.Size() >= pieceSize
	}
	for {
		piece, isLast, err := nextPiece(readers, hasIdent)
		if err != nil {
			return err
		}
		conversion := conversionOf(piece, hasIdent)
		stored := conversion.toStored(piece)
		merged, err := s.mergeTexts(ctx, stored)
		if err != nil {
			return err
		}
		// Among lines that repeat, a cut can look like a change on both sides, which git would make only once.
		if isLarge && len(merged) != len(stored[ours])+len(stored[theirs])-len(stored[base]) {
			return errConflict
		}
		if _, err := io.WriteString(out, conversion.toWorking(merged, piece[ours])); err != nil || isLast {
			return err
		}
	}
}

// nextPiece takes the part of each side that can be merged without the rest.
func nextPiece(readers [3]*bufio.Reader, hasIdent bool) (piece [3]string, isLast bool, err error) {
	isLast = true
	for i, reader := range readers {
		ahead, err := reader.Peek(reader.Size())
		if err != nil && !errors.Is(err, io.EOF) {
			return piece, false, err
		}
		piece[i], isLast = string(ahead), isLast && err != nil
	}
	if isLast {
		return piece, true, nil
	}
	lines, found := findCut(conversionOf(piece, hasIdent).toStored(piece))
	if !found {
		return piece, false, errConflict
	}
	for i, reader := range readers {
		piece[i] = piece[i][:startOfLine(piece[i], lines[i])]
		_, _ = reader.Discard(len(piece[i])) // they are in its buffer
	}
	return piece, false, nil
}

// findCut looks for a few lines that all sides have, and returns how many lines each has before them.
func findCut(sides [3]string) (lines [3]int, found bool) {
	const tries = 64
	text := sides[base]
	for try := range tries { // from three quarters of the way back to the start
		start := 1 + strings.LastIndexByte(text[:len(text)*3/4/tries*(tries-try)], '\n')
		if start == 0 {
			break
		}
		anchorLines := 3 - try%3 // more of them repeat less, and fewer are more often untouched
		anchor := text[start-1 : start+startOfLine(text[start:], anchorLines)]
		lines[base] = strings.Count(text[:start], "\n")
		lines[ours], lines[theirs] = nearestLine(sides[ours], anchor, lines[base]), nearestLine(sides[theirs], anchor, lines[base])
		if lines[ours] > 0 && lines[theirs] > 0 {
			return lines, true
		}
	}
	return lines, false
}

// nearestLine finds an anchor, which starts with the end of the line before it, as near to a line
// as it can. It returns how many lines come before it, or 0 if the text lacks it.
func nearestLine(text, anchor string, line int) int {
	expected := max(startOfLine(text, line)-1, 0)
	at := strings.LastIndex(text[:min(expected+len(anchor), len(text))], anchor)
	if after := strings.Index(text[expected:], anchor); after >= 0 && (at < 0 || after < expected-at) {
		at = expected + after
	}
	return strings.Count(text[:at+1], "\n")
}

// startOfLine returns the offset after so many lines, or the length of a shorter text.
func startOfLine(text string, lines int) (offset int) {
	for line := range strings.Lines(text) {
		if lines == 0 {
			break
		}
		offset, lines = offset+len(line), lines-1
	}
	return offset
}

func (s *Set) mergeTexts(ctx context.Context, sides [3]string) (string, error) {
	switch {
	case sides[ours] == sides[base]:
		return sides[theirs], nil
	case sides[theirs] == sides[base]:
		return sides[ours], nil
	}
	dir, err := s.NewFolder()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	names := [...]string{ours: "ours", base: "base", theirs: "theirs"}
	for i := range names {
		names[i] = filepath.Join(dir, names[i])
		if err := os.WriteFile(names[i], []byte(sides[i]), 0o600); err != nil {
			return "", err
		}
	}
	merged, clean, err := git.MergeFiles(ctx, names[ours], names[base], names[theirs])
	if !clean {
		return "", cmp.Or(err, errConflict)
	}
	return merged, nil
}
