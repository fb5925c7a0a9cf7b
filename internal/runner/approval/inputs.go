package approval

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"airsl/internal/paths"
	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
	"airsl/internal/runner/supply"
)

// This file is about the inputs of a config: the files that it includes, the personal config, and
// the manifests of its repositories. A version keeps a copy of them, from which its hooks are made again.

// inputsName is a version's inputs, among its copies. A config that has none has no such file.
const inputsName = "inputs.json"

// Loader returns a reader of the checkout's configs, with pre-commit's hooks also on these stages.
func (p Project) Loader(stages []string) config.Loader {
	return config.Loader{Root: p.Root, Personal: filepath.Join(p.RecordDir, config.PersonalName), Stages: stages, Implies: true}
}

// ShownName returns what to call an installed config. An airsl.toml that does not exist goes by the file that stands for it.
func (p Project) ShownName(name string) string {
	if name != config.DefaultName || paths.Exists(p.Absolute(name)) {
		return name
	}
	if personal := p.Loader(nil).Personal; config.Implied(p.Root) == "" && paths.Exists(personal) {
		return p.Relative(personal)
	}
	return cmp.Or(config.Implied(p.Root), name)
}

// encodeInputs returns a config's inputs as their copy holds them, and their digest.
func encodeInputs(cfg config.Config) (text []byte, digest string) {
	if cfg.Inputs.IsZero() {
		return nil, ""
	}
	text, _ = json.Marshal(cfg.Inputs) // Each of its types can be encoded.
	return text, code.Sum(string(text))
}

// replay returns the config that a version's copies hold.
func (j *judge) replay(v Version) (config.Config, error) {
	text, err := os.ReadFile(filepath.Join(j.Copies(v), textName))
	if err != nil {
		return config.Config{}, err
	}
	var inputs config.Inputs
	if v.Inputs != "" {
		encoded, err := os.ReadFile(filepath.Join(j.Copies(v), inputsName))
		if err != nil {
			return config.Config{}, err
		}
		if err := json.Unmarshal(encoded, &inputs); err != nil {
			return config.Config{}, err
		}
	}
	return config.Replay(j.Root, j.Absolute(j.in.Name), text, inputs)
}

// read reads the config as it is now, and fetches for the hooks that mayFetch accepts.
func (j *judge) read(ctx context.Context, mayFetch func(config.Hook) bool) (config.Config, error) {
	loader := j.Loader(j.in.Stages)
	// Until airsl has taken its place, pre-commit itself runs the config of a branch that has no other.
	loader.Implies = slices.ContainsFunc(j.in.Versions, Version.replacesPreCommit)
	loader.IsDiscreet = j.Repo.WorkTree != ""
	path := j.Absolute(j.in.Name)
	if isThere, err := loader.Finds(path); !isThere {
		return config.Config{}, err // A checkout with no config has no hooks.
	}
	cfg, err := j.supplier.Load(ctx, loader, path, mayFetch)
	if err == nil {
		_, inputs := encodeInputs(cfg)
		j.parsed[code.Sum(string(cfg.Text))+inputs] = cfg
	}
	return cfg, err
}

// mayFetch reports whether a hook's repository is approved: at any rev by the latest
// version, and at its own by an older one. An agent is never kept waiting for a fetch.
func (j *judge) mayFetch(h config.Hook) bool {
	if j.event.FromAgent() {
		return false
	}
	for _, v := range j.in.Versions {
		for _, p := range j.permitsOf(v) {
			coversRev := v.ID == j.latest.ID || p.entry.Repo.Rev == h.Repo.Rev
			if p.entry.Repo.URL == h.Repo.URL && coversRev && p.newHosts(h) == nil {
				return true
			}
		}
	}
	return false
}

// newHosts lists what fetching and installing for h could reach, and for p's entry could not.
func (p permit) newHosts(h config.Hook) (hosts []string) {
	approved := supply.Hosts(p.entry)
	for _, host := range supply.Hosts(h) {
		if !slices.Contains(approved, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
