package approval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// A Record is all that has been installed in one repository.
type Record struct {
	Format  int         `json:"format"`
	Configs []Installed `json:"configs"`
}

// Installed is one config file, in each form in which it has been approved.
type Installed struct {
	Name     string    `json:"name"`     // see Project.Relative
	Versions []Version `json:"versions"` // oldest first
	// Latest gives the ID of the version that each worktree installed last.
	Latest map[string]string `json:"latest"`
	// Path lists the folders that were on PATH at install, the last install's first. An editor may start git with fewer.
	Path []string `json:"path"`
	// Stages lists the events on which pre-commit's own hook was found at the last install.
	Stages []string `json:"stages,omitempty"`
}

// A Version is one approved state of a config. Its text is kept beside the record, and is read
// with today's catalogue: so an upgrade that changes an entry's defaults needs no approval.
type Version struct {
	ID   string `json:"id"`
	Text string `json:"text"` // a digest
	// Inputs is the digest of what else its hooks were read from, or "".
	Inputs        string         `json:"inputs,omitempty"`
	Subscriptions []Subscription `json:"wires"`
	// Links tells where each path that was reached through a link led.
	Links map[string]string `json:"links,omitempty"`
	// Code holds the hooks whose code is approved too, by their place in the config.
	Code map[int]code.Code `json:"code,omitempty"`
	// UnlistedUntil, in nanoseconds, approves the files that Code leaves out and that have not been touched since. See migrate.
	UnlistedUntil int64 `json:"unlisted_until,omitempty"`
}

func (v Version) servesAgents() bool {
	return slices.ContainsFunc(v.Subscriptions, func(sub Subscription) bool { return sub.Event.FromAgent() })
}

func (v Version) replacesPreCommit() bool {
	return slices.ContainsFunc(v.Subscriptions, func(sub Subscription) bool { return sub.Replaces != nil })
}

// A Subscription is one hook's need to be called on one of a host's events.
type Subscription struct {
	Event  config.Event  `json:"event"`
	Guards bool          `json:"guards,omitempty"`
	Wait   time.Duration `json:"wait,omitempty"` // the hook's timeout, or 0 for none
	// Replaces lists the configs of pre-commit's that airsl runs in its place, as Project.Relative gives them.
	Replaces []string `json:"replaces,omitempty"`
	// Config is the name of the hook's config, which Record.Subscriptions fills in.
	Config string `json:"-"`
}

// noTimeout stands in for a hook that has none: an agent's own default may be a minute.
const noTimeout = time.Hour

// TotalWait returns how long an event's hooks may take, since they may have to run one after another.
func TotalWait(subscriptions []Subscription, event config.Event) (total time.Duration) {
	for _, sub := range subscriptions {
		if sub.Event == event {
			total += cmp.Or(sub.Wait, noTimeout)
		}
	}
	return total
}

// RecordFile returns the path of the checkout's record.
func (p Project) RecordFile() string { return filepath.Join(p.RecordDir, "approved.json") }

// Copies returns the folder that holds a version's text, and its protectors' scripts.
func (p Project) Copies(v Version) string { return filepath.Join(p.RecordDir, "approved", v.ID) }

// Read returns the checkout's record, which is empty if nothing is installed.
func (p Project) Read() (record Record, err error) {
	text, err := os.ReadFile(p.RecordFile())
	if errors.Is(err, fs.ErrNotExist) {
		return record, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &record)
	}
	if err != nil {
		return Record{}, fmt.Errorf("the record of approved hooks is damaged: %w\n  remove %s, and run airsl install", err, term.Quote(p.RecordFile()))
	}
	switch {
	case record.Format > currentFormat:
		return Record{}, fmt.Errorf("%s was written by a newer airsl, in format %d\n  upgrade airsl", term.Quote(p.RecordFile()), record.Format)
	case record.Format < currentFormat:
		p.migrate(&record)
	}
	return record, nil
}

// Bytes returns the record as its file holds it, and nil if it is empty.
func (r Record) Bytes() []byte {
	if len(r.Configs) == 0 {
		return nil
	}
	r.Format = currentFormat
	text, _ := json.Marshal(r) // Each of its types can be encoded.
	return append(text, '\n')
}

// Find returns what is installed from the config with that name.
func (r Record) Find(name string) Installed {
	if at := slices.IndexFunc(r.Configs, func(in Installed) bool { return in.Name == name }); at >= 0 {
		return r.Configs[at]
	}
	return Installed{Name: name}
}

// Without returns the record less one config.
func (r Record) Without(name string) Record {
	return Record{Configs: slices.DeleteFunc(slices.Clone(r.Configs), func(in Installed) bool { return in.Name == name })}
}

// With returns the record after a draft has been installed in a checkout.
func (r Record) With(p Project, d Draft) Record {
	name, v := d.name, d.Version
	in := r.Find(name)
	in.Stages = d.stages
	in.Versions = append(slices.DeleteFunc(slices.Clone(in.Versions), func(old Version) bool { return old.ID == v.ID }), v)
	latest := map[string]string{}
	maps.Copy(latest, in.Latest)
	latest[p.worktree()] = v.ID
	in.Latest = latest
	for _, dir := range slices.Backward(filepath.SplitList(os.Getenv("PATH"))) {
		if dir, err := filepath.Abs(dir); err == nil {
			dir = p.Relative(dir)
			others := slices.DeleteFunc(slices.Clone(in.Path), func(other string) bool { return other == dir })
			in.Path = slices.Concat([]string{dir}, others)
		}
	}
	configs := append(r.Without(name).Configs, in)
	slices.SortFunc(configs, func(a, b Installed) int { return cmp.Compare(a.Name, b.Name) })
	return Record{Configs: configs}
}

// Subscriptions lists what the hosts must call. git serves every version, since branches share its
// hooks. An agent serves only the latest.
func (r Record) Subscriptions(p Project) (subscriptions []Subscription) {
	for _, in := range r.Configs {
		latest := in.latest(p).ID
		for _, v := range in.Versions {
			for _, sub := range v.Subscriptions {
				sub.Config = in.Name
				if v.ID == latest || !sub.Event.FromAgent() {
					subscriptions = append(subscriptions, sub)
				}
			}
		}
	}
	return subscriptions
}

// latest returns the version that a worktree installed last, or else the main one's, or else the newest.
func (in Installed) latest(p Project) (v Version) {
	id := cmp.Or(in.Latest[p.worktree()], in.Latest[""])
	for _, v = range in.Versions {
		if v.ID == id {
			break
		}
	}
	return v
}
