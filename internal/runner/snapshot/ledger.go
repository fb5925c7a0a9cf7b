package snapshot

import (
	"maps"
	"os"
	"strings"
	"time"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
)

// A ledger records what a folder holds.
type ledger struct {
	// conversion is a digest of all that decided how blobs were checked out.
	conversion string
	files      map[string]*record
	// listings hold the names in a folder as their object, between slashes. Their paths end in a slash.
	listings map[string]*record
	// folders are as the last scan found them, and are not saved.
	folders map[string]bool

	// newest is the time of the last change that was recorded, until the clock is past it.
	newest time.Time
	scans  int

	// saved counts the records in the ledger's file, or is 0 if that is of no use. It lacks the unsaved.
	saved   int
	unsaved map[string]*record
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

func newLedger() *ledger {
	return &ledger{
		files: map[string]*record{}, listings: map[string]*record{}, unsaved: map[string]*record{}, folders: map[string]bool{},
	}
}

func (l *ledger) tableOf(name string) map[string]*record {
	if strings.HasSuffix(name, "/") {
		return l.listings
	}
	return l.files
}

func (l *ledger) enter(name string, r *record) {
	l.tableOf(name)[name], l.unsaved[name] = r, r
	if changed := r.stamp.Changed(); changed.After(l.newest) {
		l.newest = changed
	}
}

// namesIn returns the listing of a folder, or "" if it may have other names by now.
func (l *ledger) namesIn(folder entry) string {
	if known := l.listings[folder.name]; known != nil && known.stamp == folder.stamp {
		return known.object
	}
	return ""
}

// enterNames keeps the names that a folder had after its stamp was taken.
func (l *ledger) enterNames(folder entry, names []string) {
	if len(names) > 0 && settled(folder.stamp) != (disk.Stamp{}) {
		l.enter(folder.name, &record{stamp: folder.stamp, object: strings.Join(names, "/")})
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
	err = l.walk(root, func(name string, stamp disk.Stamp) bool {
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
	maps.DeleteFunc(l.listings, func(name string, _ *record) bool { return !l.folders[parentOf(name)] })
	return touched, err
}
