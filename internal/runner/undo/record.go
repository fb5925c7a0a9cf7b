package undo

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sys/unix"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// formatVersion is raised when an older airsl would misread a record.
const formatVersion = 1

// The members of a record.
const (
	manifestName = "record.json"
	filesFolder  = "files/"
	// fixedFolder has the new content of the files that are rewritten in place.
	fixedFolder = "fixed/"
)

// A manifest lists a run's changes. Its paths are bytes, since a file's name need not be UTF-8.
type manifest struct {
	Version int `json:"version"`
	// Head is the commit on top of which the index was changed.
	Head    string          `json:"head,omitempty"`
	Files   []replacedFile  `json:"files,omitempty"`
	Entries []replacedEntry `json:"entries,omitempty"`
}

// A replacedFile is a working file, with its fingerprints around the fix.
type replacedFile struct {
	Path   []byte `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// A replacedEntry is an entry of the index, around the fix.
type replacedEntry struct {
	Path   []byte `json:"path"`
	Before blob   `json:"before"`
	After  blob   `json:"after"`
}

type blob struct {
	Kind   git.Kind `json:"kind"`
	Object string   `json:"object"`
}

// fingerprint is equal for two entries if git would see no difference. It is "" for no entry.
func fingerprint(entry disk.Entry) (string, error) {
	kind := git.Regular
	switch {
	case !entry.Exists():
		return "", nil
	case entry.IsLink():
		kind = git.Symlink
	case entry.IsExecutable():
		kind = git.Executable
	}
	hash := sha256.New()
	_, err := io.Copy(hash, entry.Reader())
	return fmt.Sprintf("%s sha256:%x", kind, hash.Sum(nil)), err
}

// A Replacement is what a working file is about to become.
type Replacement struct {
	Path string
	// Seen is the state of the file that Next was made for.
	Seen disk.Stamp
	Next disk.Entry
}

// Record saves what the replacements and restagings are about to replace, and returns once that is
// on disk. If they are then not made, the caller discards the record.
func (j Journal) Record(ctx context.Context, replacements []Replacement, restagings []git.Restaging) (discard func(), err error) {
	m := manifest{Version: formatVersion}
	for _, r := range restagings {
		m.Entries = append(m.Entries, replacedEntry{[]byte(r.Path), blob(r.From), blob(r.To)})
	}
	if len(restagings) > 0 {
		if m.Head, err = j.checkout.Head(ctx); err != nil {
			return nil, err
		}
	}
	folder, err := j.lock()
	if err != nil {
		return nil, err
	}
	defer folder.Close()

	draft := filepath.Join(j.dir, "draft") // the lock makes it ours, and so nothing piles up after a kill
	if err := j.write(draft, m, replacements); err != nil {
		_ = os.Remove(draft) // on a full disk, give the room back
		return nil, err
	}
	record, err := j.add(draft)
	if err != nil {
		return nil, err
	}
	_ = folder.Sync() // not every file system can
	return func() { _ = os.Remove(record) }, nil
}

// lock makes the journal's folder, and keeps other runs out of it until the result is closed.
func (j Journal) lock() (*os.File, error) {
	if err := os.MkdirAll(j.dir, 0o777); err != nil {
		return nil, err
	}
	folder, err := os.Open(j.dir)
	if err == nil {
		_ = unix.Flock(int(folder.Fd()), unix.LOCK_EX) // some network file systems have no locks
	}
	return folder, err
}

func (j Journal) write(name string, m manifest, replacements []Replacement) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewWriterSize(file, 64<<10)
	archive := zip.NewWriter(buffered)
	for _, r := range replacements {
		replaced, err := j.save(archive, r)
		if errors.Is(err, disk.ErrChanged) { // so it will not be replaced
			continue
		}
		if err != nil {
			return err
		}
		m.Files = append(m.Files, replaced)
	}
	member, err := archive.CreateHeader(&zip.FileHeader{Name: manifestName, Modified: time.Now()})
	if err != nil {
		return err
	}
	return cmp.Or(json.MarshalWrite(member, m), archive.Close(), buffered.Flush(), file.Sync())
}

// save adds the working file that r replaces to the archive.
func (j Journal) save(archive *zip.Writer, r Replacement) (replaced replacedFile, err error) {
	replaced.Path = []byte(r.Path)
	if replaced.After, err = fingerprint(r.Next); err != nil {
		return replaced, err
	}
	err = disk.WithEntry(paths.Join(j.root, r.Path), func(old disk.Entry, stamp disk.Stamp) error {
		if stamp != r.Seen {
			return disk.ErrChanged
		}
		if replaced.Before, err = fingerprint(old); err != nil || !old.Exists() {
			return err
		}
		if stamp.HasOtherNames() && r.Next.Exists() {
			if err := addMember(archive, fixedFolder+r.Path, r.Next); err != nil {
				return err
			}
		}
		return addMember(archive, filesFolder+r.Path, old)
	})
	return replaced, err
}

func addMember(archive *zip.Writer, name string, entry disk.Entry) error {
	header := &zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Now()}
	header.SetMode(entry.Mode)
	member, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(member, entry.Reader())
	}
	return err
}
