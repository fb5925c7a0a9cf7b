package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

const (
	lockSuffix = ".lock"
	lockPoll   = 25 * time.Millisecond
)

// An entry is the path of its folder. What builds it may write only in files and scratch.
type entry string

func (s *Store) entry(folder, key string) entry { return entry(s.dir + "/" + folder + "/" + key) }

func (e entry) marker() string  { return string(e) + "/marker.json" }
func (e entry) files() string   { return string(e) + "/files" }
func (e entry) scratch() string { return string(e) + "/scratch" }

// A task is the building of one entry.
type task struct {
	entry entry
	title string // as in "installing x"
	// isDone reports whether the entry is whole.
	isDone func() bool
	// fill gets empty folders, and returns the marker's content.
	fill func() (marker any, err error)
}

// build does t, unless another process does it first. After a failure nothing of the entry is left.
func (s *Store) build(ctx context.Context, t task) error {
	if err := s.buildUnderLock(ctx, t); err != nil {
		return fmt.Errorf("%s: %w", t.title, err)
	}
	return nil
}

func (s *Store) buildUnderLock(ctx context.Context, t task) error {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	unlock, err := t.entry.waitForLock(ctx, func() { s.say("waiting for another airsl, which is " + t.title) })
	if err != nil {
		return err
	}
	defer unlock()
	if t.isDone() {
		return nil
	}
	s.say(t.title)
	if err := t.entry.fill(t.fill); err != nil {
		return errors.Join(err, t.entry.remove())
	}
	return nil
}

func (e entry) fill(work func() (any, error)) error {
	if err := e.remove(); err != nil { // what a killed run left
		return err
	}
	if err := errors.Join(os.MkdirAll(e.files(), 0o700), os.Mkdir(e.scratch(), 0o700)); err != nil {
		return err
	}
	marker, err := work()
	if err != nil {
		return err
	}
	if info, err := os.Lstat(e.files()); err != nil || !info.IsDir() { // hooks will be let in there
		return errors.New("its folder was replaced")
	}
	if err := disk.RemoveScratch(e.scratch()); err != nil {
		return err
	}
	return writeRecord(e.marker(), marker)
}

// remove takes the marker first, so that an entry which is half gone does not count.
func (e entry) remove() error {
	if err := os.Remove(e.marker()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return disk.RemoveScratch(string(e))
}

// errBusy says that another process holds a lock.
var errBusy = errors.New("it is in use")

// waitForLock calls onWait once, if it has to wait.
func (e entry) waitForLock(ctx context.Context, onWait func()) (unlock func(), err error) {
	for isFirst := true; ; isFirst = false {
		if unlock, err = e.tryLock(); !errors.Is(err, errBusy) {
			return unlock, err
		}
		if isFirst {
			onWait()
		}
		select {
		case <-time.After(lockPoll):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// tryLock takes a lock that ends with this process. Its file goes when it is released.
func (e entry) tryLock() (unlock func(), err error) {
	name := string(e) + lockSuffix
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	if isLocked, err := disk.TryLock(file); !isLocked {
		file.Close()
		return nil, cmp.Or(err, errBusy)
	}
	return func() {
		os.Remove(name)
		file.Close()
	}, nil
}

// readRecord reports whether a small JSON file of the store's is there and whole.
func readRecord(name string, into any) bool {
	return json.Unmarshal([]byte(paths.ReadText(name)), into) == nil
}

// writeRecord writes such a file all at once, or not at all.
func writeRecord(name string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return disk.Replace(name, text, 0o600)
}
