package snapshot

import (
	"bufio"
	"errors"
	"os"
	"strings"
	"time"
	"unsafe"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
)

// A ledger records what a folder holds.
type ledger struct {
	// conversion is a digest of all that decided how blobs were checked out.
	conversion string
	files      map[string]*record
	// folders are as the last scan found them, and are not saved.
	folders map[string]bool

	// newest is the time of the last change that was recorded, until the clock is past it.
	newest  time.Time
	scans   int
	isSaved bool
}

// A record describes one file. It holds for as long as the file has that stamp.
type record struct {
	stamp disk.Stamp
	// The file is a checkout of this blob, if there is one, with that kind.
	object string
	kind   git.Kind
	// copyOf is the stamp of a file that has the same content, or zero.
	copyOf disk.Stamp

	holds  *source // as this run has found
	seenBy int     // the number of the last scan that found it
}

// isCheckoutOf reports whether there is a record, and it is of a source's blob.
func (r *record) isCheckoutOf(from *source) bool {
	return r != nil && r.object == from.object && r.kind == from.kind
}

// The file starts with ledgerFormat and the conversion. Then each record has its path, object
// and kind, and its two stamps. Every text ends in NUL.
const ledgerFormat = "airsl ledger 2"

func newLedger() *ledger {
	return &ledger{files: map[string]*record{}, folders: map[string]bool{}}
}

// loadLedger takes a file that is missing or damaged as empty: all that it saves is time.
func loadLedger(file string) *ledger {
	data, _ := os.ReadFile(file)
	text, at := unsafe.String(unsafe.SliceData(data), len(data)), 0 // nothing changes data
	next := func() string {
		field, _, _ := strings.Cut(text[min(at, len(text)):], "\x00")
		at += len(field) + 1
		return field
	}
	if next() != ledgerFormat {
		return newLedger()
	}
	const usualRecordSize = 150
	l := &ledger{conversion: next(), files: make(map[string]*record, len(data)/usualRecordSize), isSaved: true}
	for at < len(data) {
		name, r := next(), &record{object: next(), kind: git.Kind(next())}
		if at+2*disk.StampSize > len(data) {
			return newLedger()
		}
		r.stamp, r.copyOf = disk.DecodeStamp(data[at:]), disk.DecodeStamp(data[at+disk.StampSize:])
		at += 2 * disk.StampSize
		l.files[name] = r
	}
	return l
}

func (l *ledger) save(file string) error {
	if l.isSaved {
		return nil
	}
	_ = os.Remove(file) // ext4 would flush a file that takes another's place
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	data := bufio.NewWriterSize(out, 64<<10) // Flush reports any failure
	writeTexts := func(texts ...string) {
		for _, text := range texts {
			_, _ = data.WriteString(text)
			_ = data.WriteByte(0)
		}
	}
	writeTexts(ledgerFormat, l.conversion)
	for name, r := range l.files {
		writeTexts(name, r.object, string(r.kind))
		_, _ = data.Write(r.copyOf.Append(r.stamp.Append(data.AvailableBuffer())))
	}
	return errors.Join(data.Flush(), out.Close())
}

func (l *ledger) enter(name string, r *record) {
	l.files[name], l.isSaved = r, false
	if changed := r.stamp.Changed(); changed.After(l.newest) {
		l.newest = changed
	}
}

// scan makes the ledger true of the folder at root, but for its git folder. It returns the
// paths of the files that were changed, made or removed.
func (l *ledger) scan(root string) (touched []string, err error) {
	l.folders = map[string]bool{".": true}
	l.scans++
	seen := 0
	if stamp, err := disk.StampOf(root); err == nil {
		unlock(root, stamp)
	}
	err = walk(root, func(name string, stamp disk.Stamp) bool {
		switch known := l.files[name]; {
		case name == ".git":
			return false
		case isFolder(stamp):
			unlock(root+"/"+name, stamp)
			l.folders[name] = true
		case known != nil && known.stamp == stamp:
			known.seenBy = l.scans
			seen++
		case kindOf(stamp) == "": // a pipe would stop any git that took it for an ignore file
			_ = os.Remove(root + "/" + name)
		default:
			l.enter(name, &record{stamp: stamp, seenBy: l.scans})
			seen++
			touched = append(touched, name)
		}
		return true
	})
	for name, r := range l.files {
		if len(l.files) == seen {
			break
		}
		if r.seenBy != l.scans {
			delete(l.files, name)
			touched = append(touched, name)
		}
	}
	l.isSaved = l.isSaved && len(touched) == 0
	return touched, err
}
