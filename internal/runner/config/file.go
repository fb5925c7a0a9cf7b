package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"airsl/internal/format/tomlfile"
	"airsl/internal/hosts"
	"airsl/internal/lib/glob"
	"airsl/internal/term"
)

// A file is one file in airsl's own format, before anything that it names has been read.
type file struct {
	// Config has its Agents, its Spec and the Hooks of its own entries.
	Config
	toml tomlfile.File
	// tables holds the [[hook]] of each of Hooks.
	tables []layer

	include    []string
	overrides  []override
	stageFixes *bool // nil if not given
	onStop     OnStop
	// isPersonal says that it is the personal config, or a file that only that one includes.
	isPersonal bool
}

func decodeFile(toml tomlfile.File) (*file, error) {
	f := &file{toml: toml}

	// The hooks come second, since they build on the top level.
	fields := f.Spec.TopLevel()
	fields["agents"] = f.decodeAgents
	fields["include"] = f.decodeInclude
	fields["override"] = f.decodeOverrides
	fields["stage_fixes"] = f.decodeStageFixes
	fields[checkOnStopKey] = func(value any) error { return decodeOnStop(&f.onStop, value) }
	fields["hook"] = tomlfile.Ignore
	if err := toml.Decode(tomlfile.Table(fields)); err != nil {
		return nil, err
	}
	for key := range fields {
		fields[key] = tomlfile.Ignore
	}
	count := 0
	fields["hook"] = tomlfile.Tables(func(table any) error {
		line := toml.Line("hook", strconv.Itoa(count))
		count++
		hooks, err := f.decodeHooks(table, line)
		for _, h := range hooks {
			f.Hooks = append(f.Hooks, h)
			f.tables = append(f.tables, layer{table.(map[string]any), f})
		}
		return err
	})
	return f, toml.Decode(tomlfile.Table(fields))
}

func (f *file) decodeAgents(value any) error {
	var names []string
	err := tomlfile.Strings(&names)(value)
	f.Agents = []hosts.Name{}
	for _, name := range names {
		agent, unknown := term.OneOf("agent", name, hosts.Agents()...)
		f.Agents = append(f.Agents, agent)
		err = cmp.Or(err, unknown)
	}
	return err
}

func (f *file) decodeInclude(value any) error {
	if err := tomlfile.Strings(&f.include)(value); err != nil {
		return err
	}
	for i, name := range f.include {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%q is not below the config's folder", name)
		}
		f.include[i] = filepath.Clean(name)
		if _, err := glob.Parse(name); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) decodeStageFixes(value any) error {
	f.stageFixes = new(bool)
	return tomlfile.Plain(f.stageFixes, "true or false")(value)
}

// faultIn returns err as the fault of one of the file's top-level keys.
func (f *file) faultIn(key string, err error) error {
	return f.toml.Decode(func(any) error { return tomlfile.InKey(key, err) })
}

// checkIncludable refuses the keys that only the config itself, or the personal one, may have.
func (f *file) checkIncludable() error {
	topOnly := errors.New("an included file can't have this key; move it to the config that includes it")
	switch {
	case f.include != nil:
		return f.faultIn("include", topOnly)
	case f.overrides != nil:
		return f.faultIn("override", topOnly)
	case f.stageFixes != nil:
		return f.faultIn("stage_fixes", topOnly)
	case f.onStop != AsTheConfigSays:
		return f.faultIn(checkOnStopKey, topOnly)
	}
	return nil
}
