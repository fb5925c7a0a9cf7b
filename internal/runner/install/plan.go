package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/paths"
	"airsl/internal/runner/approval"
	"airsl/internal/runner/config"
	"airsl/internal/runner/supply"
	"airsl/internal/term"
)

// A plan is the changes of one install or uninstall, in the order in which they are made.
type plan struct {
	Destination
	changes []change
	// approval is "approve" or "revoke", or empty if the config's approval stays as it is.
	approval string
	// needsLink says that some file finds airsl without naming its path.
	needsLink bool
	warnings  []string
}

// A change is one file to write, remove or rename.
type change struct {
	path          string
	before, after []byte // nil where there is no file
	mode          fs.FileMode
	movesTo       string
	private       bool // it is one of airsl's own records, and is not shown
}

// planInstall approves before it wires, so that no host ever calls for hooks that are not yet there.
func (d Destination) planInstall(cfg config.Config, supplier *supply.Supplier) (*plan, error) {
	record, err := d.Read()
	if err != nil {
		return nil, err
	}
	draft, err := d.Draft(cfg, record, supplier)
	if err != nil {
		return nil, err
	}
	pl := &plan{Destination: d, warnings: draft.Warnings()}
	if !d.IsCurrent(record, draft) {
		pl.approval = "approve"
	}
	for _, name := range slices.Sorted(maps.Keys(draft.Copies)) {
		err = cmp.Or(err, pl.store(filepath.Join(d.Copies(draft.Version), name), draft.Copies[name]))
	}
	record = record.With(d.Project, draft)
	if dropped := d.Dropped(cfg, record.Find(d.name).Versions...); dropped != "" {
		pl.warnings = append(pl.warnings, dropped)
	}
	err = cmp.Or(err, pl.protect(draft.Protected), pl.store(d.RecordFile(), record.Bytes()), pl.wire(record))
	return pl, err
}

func (d Destination) planUninstall() (*plan, error) {
	record, err := d.Read()
	if err != nil {
		return nil, err
	}
	pl, versions := &plan{Destination: d}, record.Find(d.name).Versions
	record = record.Without(d.name)
	if err := pl.wire(record); err != nil || versions == nil {
		return pl, err
	}
	pl.approval = "revoke"
	err = cmp.Or(pl.store(d.RecordFile(), record.Bytes()), pl.store(d.ProtectedFile(d.name), nil))
	for _, v := range versions {
		err = cmp.Or(err, filepath.WalkDir(d.Copies(v), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return nil // What is gone need not be removed.
			}
			return pl.store(path, nil)
		}))
	}
	return pl, err
}

// protect adds to the config's protected paths. The old ones stay, for other branches.
func (pl *plan) protect(names []string) error {
	return pl.edit(change{path: pl.ProtectedFile(pl.name), mode: 0o644, private: true}, func(before []byte) ([]byte, error) {
		all := strings.FieldsFunc(string(before), func(c rune) bool { return c == 0 })
		for _, name := range names {
			if pl.Repo.GitDir == "" {
				name = pl.Absolute(name)
			}
			all = append(all, name)
		}
		slices.Sort(all)
		return []byte(strings.Join(slices.Compact(all), "\x00") + "\x00"), nil
	})
}

// wire has each host call airsl on just those events that the record's hooks serve.
func (pl *plan) wire(record approval.Record) error {
	subscriptions := record.Subscriptions(pl.Project)
	var gitEvents []string
	if pl.HooksDir != "" {
		gitEvents = hosts.Git.Events()
		isForCommits := func(sub approval.Subscription) bool {
			return sub.Event == config.Event{Host: hosts.Git, Name: "pre-commit"}
		}
		if err := pl.settleLintStaged(slices.ContainsFunc(subscriptions, isForCommits)); err != nil {
			return err
		}
	}
	for _, event := range gitEvents {
		var want wiring
		for _, sub := range subscriptions {
			if sub.Event == (config.Event{Host: hosts.Git, Name: event}) {
				want.callsAirsl = true
				want.replaces = append(want.replaces, sub.Replaces...)
			}
		}
		if err := pl.wireGit(event, want); err != nil {
			return err
		}
	}
	for _, agent := range hosts.Agents() {
		if err := pl.wireAgent(agent, slices.Concat(subscriptions, pl.teammatesSubscriptions(agent, record))); err != nil {
			return err
		}
	}
	return nil
}

func (pl *plan) store(path string, content []byte) error {
	return pl.edit(change{path: path, mode: 0o644, private: true}, func([]byte) ([]byte, error) { return content, nil })
}

// edit plans to give a file the content that rewrite returns, or to remove it for nil.
// A second edit of one file builds on the first, and takes its place.
func (pl *plan) edit(c change, rewrite func(text []byte) ([]byte, error)) (err error) {
	c.before, err = readIfPresent(c.path)
	text := c.before
	if at := slices.IndexFunc(pl.changes, func(earlier change) bool { return earlier.path == c.path }); at >= 0 {
		text = pl.changes[at].after
		pl.changes = slices.Delete(pl.changes, at, at+1)
	}
	if err == nil {
		c.after, err = rewrite(text)
	}
	if err != nil {
		return fmt.Errorf("%s is left alone: %w", term.Quote(c.path), err)
	}
	pl.add(c)
	return nil
}

// add plans a change, unless it changes nothing. A file keeps its mode, but a hook becomes executable.
func (pl *plan) add(c change) {
	lostItsMode := false
	if info, err := os.Stat(c.path); err == nil && c.before != nil {
		lostItsMode = c.mode&^info.Mode()&0o100 != 0
		c.mode = info.Mode().Perm() | c.mode&0o100
	}
	if lostItsMode || !bytes.Equal(c.before, c.after) || (c.before == nil) != (c.after == nil) {
		pl.changes = append(pl.changes, c)
	}
}

// readIfPresent returns nil for no file. A link that leads nowhere reads as empty, so that it is kept.
func readIfPresent(path string) ([]byte, error) {
	if !paths.Exists(path) {
		return nil, nil // Any other cause, such as a lack of permission, shows when the file is written.
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return []byte{}, nil
	}
	return text, errors.Unwrap(err)
}
