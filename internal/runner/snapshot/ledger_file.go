package snapshot

import (
	"bufio"
	"errors"
	"maps"
	"os"
	"strings"
	"unsafe"

	"airsl/ceilings"
	"airsl/internal/git"
	"airsl/internal/lib/disk"
)

// The file starts with ledgerFormat and the conversion. Then each record has its path, object
// and kind, and its two stamps. Every text ends in NUL. A later record replaces one of the same path.
const ledgerFormat = "airsl ledger 3"

// loadLedger takes a file that is missing or damaged as empty: all that it saves is time.
func loadLedger(file string) *ledger {
	const largeLedger = 1 << 20 // about 7,000 files
	if info, err := os.Stat(file); err == nil && info.Size() > largeLedger {
		ceilings.ExpectLargeHeap()
	}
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
	l := newLedger()
	l.conversion = next()
	l.files = make(map[string]*record, len(data)/usualRecordSize)
	for at < len(data) {
		name, r := next(), &record{object: next(), kind: git.Kind(next())}
		if at+2*disk.StampSize > len(data) {
			return newLedger()
		}
		r.stamp, r.copyOf = disk.DecodeStamp(data[at:]), disk.DecodeStamp(data[at+disk.StampSize:])
		at += 2 * disk.StampSize
		l.tableOf(name)[name] = r
		l.saved++
	}
	return l
}

// save adds the unsaved records to the file, or writes it anew once a fifth of it is out of date.
// A record of what has gone may stay there, since the next scan drops it.
func (l *ledger) save(file string) error {
	current := len(l.files) + len(l.listings)
	startsAnew := l.saved == 0 || l.saved+len(l.unsaved) > current+current/4
	records, flags := l.unsaved, os.O_APPEND
	if startsAnew {
		_ = os.Remove(file) // ext4 would flush a file that takes another's place
		records, flags = maps.Clone(l.files), os.O_CREATE|os.O_EXCL
		maps.Copy(records, l.listings)
	}
	out, err := os.OpenFile(file, os.O_WRONLY|flags, 0o600)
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
	if startsAnew {
		writeTexts(ledgerFormat, l.conversion)
	}
	for name, r := range records {
		writeTexts(name, r.object, string(r.kind))
		_, _ = data.Write(r.copyOf.Append(r.stamp.Append(data.AvailableBuffer())))
	}
	return errors.Join(data.Flush(), out.Close())
}
