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
	Project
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
func (p Project) planInstall(cfg config.Config, supplier *supply.Supplier) (*plan, error) {
	record, err := p.Read()
	if err != nil {
		return nil, err
	}
	draft, err := p.Draft(cfg, record, supplier)
	if err != nil {
		return nil, err
	}
	pl := &plan{Project: p, warnings: draft.Warnings()}
	if !p.IsCurrent(record, draft) {
		pl.approval = "approve"
	}
	for _, name := range slices.Sorted(maps.Keys(draft.Copies)) {
		err = cmp.Or(err, pl.store(filepath.Join(p.Copies(draft.Version), name), draft.Copies[name]))
	}
	record = record.With(p.Checkout, draft)
	if dropped := p.Dropped(cfg, record.Find(p.name).Versions...); dropped != "" {
		pl.warnings = append(pl.warnings, dropped)
	}
	err = cmp.Or(err, pl.protect(draft.Protected), pl.store(p.RecordFile(), record.Bytes()), pl.wire(record))
	return pl, err
}

func (p Project) planUninstall() (*plan, error) {
	record, err := p.Read()
	if err != nil {
		return nil, err
	}
	pl, versions := &plan{Project: p}, record.Find(p.name).Versions
	record = record.Without(p.name)
	if err := pl.wire(record); err != nil || versions == nil {
		return pl, err
	}
	pl.approval = "revoke"
	err = cmp.Or(pl.store(p.RecordFile(), record.Bytes()), pl.store(p.ProtectedFile(p.name), nil))
	for _, v := range versions {
		err = cmp.Or(err, filepath.WalkDir(p.Copies(v), func(path string, entry fs.DirEntry, err error) error {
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
	wires := record.Wires(pl.Checkout)
	var gitEvents []string
	if pl.HooksDir != "" {
		gitEvents = hosts.Git.Events()
		isForCommits := func(w approval.Wire) bool { return w.Event == config.Event{Host: hosts.Git, Name: "pre-commit"} }
		if err := pl.settleLintStaged(slices.ContainsFunc(wires, isForCommits)); err != nil {
			return err
		}
	}
	for _, event := range gitEvents {
		var want wiring
		for _, w := range wires {
			if w.Event == (config.Event{Host: hosts.Git, Name: event}) {
				want.callsAirsl, want.replaces = true, append(want.replaces, w.Replaces...)
			}
		}
		if err := pl.wireGit(event, want); err != nil {
			return err
		}
	}
	for _, agent := range hosts.Agents() {
		if err := pl.wireAgent(agent, slices.Concat(wires, pl.teammatesWires(agent, record))); err != nil {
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
