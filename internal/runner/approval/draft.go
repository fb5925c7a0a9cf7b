package approval

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"airsl/grants"
	"airsl/internal/paths"
	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/internal/runner/supply"
)

// textName is a version's text, among its copies.
const textName = "config.toml"

// A Draft is a config as it stands, ready to be approved.
type Draft struct {
	Version
	// Copies holds the files that go in Project.Copies.
	Copies map[string][]byte
	// Protected lists the files that decide which hooks run, as Project.Relative gives them.
	Protected []string

	name   string
	stages []string
	hooks  []*resolve.Hook
}

// Draft records all that installing a config approves, where record has been installed so far.
func (p Project) Draft(cfg config.Config, record Record, supplier *supply.Supplier) (Draft, error) {
	file, err := paths.Real(cfg.Path)
	if err != nil {
		return Draft{}, err
	}
	d := Draft{
		Version:   Version{Text: code.Sum(string(cfg.Text)), Subscriptions: p.SubscriptionsOf(cfg), Links: map[string]string{}, Code: map[int]code.Code{}},
		Copies:    map[string][]byte{textName: cfg.Text},
		Protected: []string{p.Relative(cfg.Path), p.Relative(file)},
		name:      p.Relative(cfg.Path),
	}
	d.stages = cfg.Inputs.Stages
	if inputs, digest := encodeInputs(cfg); inputs != nil {
		d.Copies[inputsName], d.Inputs = inputs, digest
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Inputs.Files)) {
		path := filepath.Join(cfg.Dir, name)
		target, _ := paths.Real(path) // It has just been read.
		d.Protected = append(d.Protected, p.Relative(path), p.Relative(target))
	}
	resolver := resolve.New(p.forResolving(record, supplier), resolve.Occasion{})
	for i, entry := range cfg.Hooks {
		h := resolver.Resolve(cfg.Dir, entry)
		d.hooks = append(d.hooks, h)
		for _, target := range h.Targets {
			written := lexical(cfg.HomeOf(entry), target.Name)
			if target.Real != "" && written != target.Real && !h.IsInRepo(target) {
				d.Links[p.Relative(written)] = p.Relative(target.Real)
			}
		}
		if err := d.addCode(p, i, h); err != nil {
			return Draft{}, cfg.Fault(entry, err)
		}
	}
	whole, err := json.Marshal([]any{d.name, d.Version, d.Copies})
	d.ID = code.Sum(string(whole))
	return d, err
}

// Warnings says which of the draft's programs could not run as things stand, such as one that is not installed.
func (d Draft) Warnings() (warnings []string) {
	for _, h := range d.hooks {
		isInstalledByAirsl := h.Hook.Environment.Language != ""
		if h.Fault != nil && h.IsProgram() && !isInstalledByAirsl {
			cause, _, _ := strings.Cut(h.Fault.Error(), "\n")
			warnings = append(warnings, h.Title+" will fail: "+cause)
		}
	}
	return warnings
}

// SubscriptionsOf lists what a config needs of the hosts.
func (p Project) SubscriptionsOf(cfg config.Config) (subscriptions []Subscription) {
	for _, event := range cfg.Stages {
		sub := Subscription{Event: event, Config: p.Relative(cfg.Path)}
		for _, name := range slices.Sorted(maps.Keys(cfg.Inputs.Files)) {
			sub.Replaces = append(sub.Replaces, p.Relative(filepath.Join(cfg.Dir, name)))
		}
		subscriptions = append(subscriptions, sub)
	}
	for _, h := range cfg.Hooks {
		for _, event := range h.On {
			sub := Subscription{Event: event, Config: p.Relative(cfg.Path)}
			if event.FromAgent() {
				sub.Guards, sub.Wait = h.Guards(event), time.Duration(h.Spec.Limits().Timeout)
			} else if serves(subscriptions, event) {
				continue
			}
			subscriptions = append(subscriptions, sub)
		}
	}
	for _, event := range cfg.Errands() {
		if !serves(subscriptions, event) {
			subscriptions = append(subscriptions, Subscription{Event: event, Config: p.Relative(cfg.Path), Wait: errandTime})
		}
	}
	return subscriptions
}

// errandTime is what airsl's own work on an event may take.
const errandTime = 10 * time.Second

func (d *Draft) addCode(p Project, i int, h *resolve.Hook) error {
	files := h.Code
	if h.IsPinned() {
		d.Code[i] = h.Code
	} else if h.Kind == config.Script {
		files = code.OfScript(p.Root, h.Target(resolve.ScriptKey), h.Source)
	}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(files.Digests)), maps.Keys(files.Started)) {
		if !code.IsListing(name) {
			d.Protected = append(d.Protected, name)
		}
	}
	if h.Kind != config.Script || !h.IsProtector() {
		return nil
	}
	return d.copyScript(p, h)
}

// maxCopied bounds what a protector may embed, since all of it is copied.
const maxCopied = 64 << 20

// copyScript copies a protector's script, modules and embedded files.
func (d *Draft) copyScript(p Project, h *resolve.Hook) error {
	var files []string
	for _, name := range slices.Sorted(maps.Keys(h.Code.Digests)) {
		if path := p.Absolute(name); paths.IsFile(path) {
			files = append(files, path)
		}
	}
	for _, target := range h.Targets {
		if target.Is(grants.Embed) {
			files = append(files, regularFiles(target.Real)...)
		}
	}
	size := 0
	for _, path := range files {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		size += len(text)
		if size > maxCopied {
			return fmt.Errorf("a guard's files are copied, and these are larger than %d MiB", maxCopied>>20)
		}
		d.Copies[copyName(p.Relative(path))] = text
	}
	return nil
}

// regularFiles lists the files at or below a path, but for git's own.
func regularFiles(top string) (files []string) {
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // As in a run, what is absent fails when it is read.
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type().IsRegular():
			files = append(files, path)
		}
		return nil
	})
	return files
}

// copyName returns where a file's copy lies, among its version's.
func copyName(relative string) string {
	if filepath.IsAbs(relative) {
		return filepath.Join("outside", relative)
	}
	return filepath.Join("checkout", relative)
}

// ProtectedFile returns the file that lists a config's protected paths. In a repository
// they may be relative to the work tree; elsewhere they must be absolute.
func (p Project) ProtectedFile(name string) string {
	if p.Repo.GitDir == "" {
		return filepath.Join(paths.StateDir(), "protected", code.Sum(p.Absolute(name)))
	}
	return filepath.Join(p.RecordDir, "protected", code.Sum(name))
}

// IsCurrent reports whether a draft says just what has been installed. Comments and layout don't count.
func (p Project) IsCurrent(record Record, d Draft) bool {
	j := newJudge(p, record.Find(d.name), config.Event{}, nil)
	return slices.ContainsFunc(j.in.Versions, func(v Version) bool {
		counts := v.ID == j.latest.ID || !v.servesAgents() && !j.latest.servesAgents()
		return counts && slices.EqualFunc(j.permitsOf(v), d.hooks, permit.isExactly)
	})
}

// isExactly reports whether h is the very hook that p was given for, with the same links and code.
func (p permit) isExactly(h *resolve.Hook) bool {
	return p.entry.Same(h.Hook) && len(p.widenings(h)) == 0 && len(p.changedCode(h.Code)) == 0
}
