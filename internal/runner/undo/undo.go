package undo

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/term"
)

var (
	errNoRecord     = errors.New("there are no fixes to undo here")
	errChangedSince = errors.New("it has changed since the fix")
	errDamaged      = errors.New("the record is damaged")
)

// A Result says what became of a record.
type Result struct {
	// Restored are the working files that were put back, and Restaged the entries of the index.
	Restored, Restaged []string
	Left               []Left
	// Record is the file that still has the old content.
	Record string
}

// A Left is a working file that was not put back.
type Left struct {
	Path string
	Why  error
}

// Last undoes the newest record that is not undone yet, in the project around the real folder dir.
func Last(ctx context.Context, dir string) (Result, error) {
	j := journalAround(dir)
	if !paths.Exists(j.dir) {
		return Result{}, errNoRecord
	}
	folder, err := j.lock()
	if err != nil {
		return Result{}, err
	}
	defer folder.Close()
	names, err := j.names()
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, undoneSuffix) })
	if len(names) == 0 {
		return Result{}, cmp.Or(err, errNoRecord)
	}
	name := filepath.Join(j.dir, names[len(names)-1])
	result, err := j.undo(ctx, name)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", term.Quote(name), err)
	}
	result.Record = strings.TrimSuffix(name, recordSuffix) + undoneSuffix
	return result, os.Rename(name, result.Record)
}

// A record is an open one.
type record struct {
	manifest
	file    *os.File
	members map[string]*zip.File
}

func readRecord(file *os.File) (*record, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return nil, errDamaged
	}
	r := &record{file: file, members: map[string]*zip.File{}}
	for _, member := range archive.File {
		r.members[member.Name] = member
	}
	listing, err := r.entry(manifestName)
	if err != nil {
		return nil, err
	}
	var format struct {
		Version int `json:"version"`
	}
	if json.UnmarshalRead(listing.Reader(), &format) == nil && format.Version > formatVersion {
		return nil, fmt.Errorf("the record has format %d, and this airsl reads only %d; use a newer one", format.Version, formatVersion)
	}
	if json.UnmarshalRead(listing.Reader(), &r.manifest) != nil {
		return nil, errDamaged
	}
	return r, nil
}

// entry returns a member of the archive. Members are not compressed, so it is a part of the file.
func (r *record) entry(name string) (disk.Entry, error) {
	member := r.members[name]
	if member == nil || member.Method != zip.Store {
		return disk.Entry{}, errDamaged
	}
	start, err := member.DataOffset()
	return disk.Entry{Mode: member.Mode(), Content: io.NewSectionReader(r.file, start, int64(member.UncompressedSize64))}, err
}

// oldEntry returns what a working file was before the fix.
func (r *record) oldEntry(file replacedFile) (disk.Entry, error) {
	if file.Before == "" {
		return disk.Entry{}, nil
	}
	old, err := r.entry(filesFolder + string(file.Path))
	if err != nil {
		return old, err
	}
	if saved, err := fingerprint(old); saved != file.Before {
		return old, cmp.Or(err, errDamaged)
	}
	return old, nil
}

// isHalfWritten reports whether a working file is what a kill left of its fix, or of an undo.
func (r *record) isHalfWritten(file replacedFile, working disk.Entry) bool {
	old, oldErr := r.entry(filesFolder + string(file.Path))
	fixed, fixedErr := r.entry(fixedFolder + string(file.Path))
	hasBoth := oldErr == nil && fixedErr == nil
	return hasBoth && working.Exists() && disk.IsBetween(working, old, fixed)
}

func (j Journal) undo(ctx context.Context, name string) (result Result, err error) {
	file, err := os.Open(name)
	if err != nil {
		return result, err
	}
	defer file.Close()
	r, err := readRecord(file)
	if err != nil {
		return result, err
	}
	// The index goes first. If another git holds it, nothing has changed, and the user can try again.
	if result.Restaged, err = j.restage(ctx, r); err != nil {
		return result, err
	}
	for _, replaced := range slices.Backward(r.Files) {
		path := string(replaced.Path)
		switch restored, err := j.restore(r, replaced); {
		case err != nil:
			result.Left = append(result.Left, Left{path, err})
		case restored:
			result.Restored = append(result.Restored, path)
		}
	}
	slices.Sort(result.Restored)
	if j.checkout != nil {
		_ = j.checkout.Refresh(ctx, j.checkout.IndexFile()) // git status does the same
	}
	return result, nil
}

// restage puts back the entries that still hold their fix, unless there has been a commit since.
func (j Journal) restage(ctx context.Context, r *record) (restaged []string, err error) {
	if len(r.Entries) == 0 || j.checkout == nil {
		return nil, nil
	}
	if head, err := j.checkout.Head(ctx); err != nil || head != r.Head {
		return nil, err
	}
	restagings := make([]git.Restaging, len(r.Entries))
	for i, entry := range r.Entries {
		restagings[i] = git.Restaging{Path: string(entry.Path), From: git.Blob(entry.After), To: git.Blob(entry.Before)}
	}
	made, err := j.checkout.Restage(ctx, j.checkout.IndexFile(), restagings)
	for _, restaging := range made {
		restaged = append(restaged, restaging.Path)
	}
	return restaged, err
}

// restore puts back one working file. It has nothing to do if a killed run never replaced the file.
func (j Journal) restore(r *record, file replacedFile) (restored bool, err error) {
	if !git.IsSafePath(string(file.Path)) {
		return false, errDamaged
	}
	name := paths.Join(j.root, string(file.Path))
	err = disk.WithEntry(name, func(working disk.Entry, seen disk.Stamp) error {
		now, err := fingerprint(working)
		switch {
		case err != nil || now == file.Before:
			return err
		case now != file.After && !r.isHalfWritten(file, working):
			return errChangedSince
		}
		old, err := r.oldEntry(file)
		if err != nil {
			return err
		}
		restored = true
		return disk.Swap(name, seen, old)
	})
	if restored && file.Before == "" {
		j.removeEmptyFolders(filepath.Dir(name))
	}
	return restored, err
}

// removeEmptyFolders removes the folders that were made for a new file. One may stand where a file is to be put back.
func (j Journal) removeEmptyFolders(dir string) {
	for dir != j.root && syscall.Rmdir(dir) == nil {
		dir = filepath.Dir(dir)
	}
}
