package preset

import (
	"path"

	"airsl/grants"
	"airsl/internal/format/tomlfile"
	"airsl/internal/paths"
)

// A Config is the policy at a config file's top level. Its paths are as written: relative to Dir.
type Config struct {
	Dir  string // the real folder that the file was named in
	Spec Spec
}

// LoadConfig reads a config file's policy, and leaves its hooks to the runner. An error
// gives the file and the line.
func LoadConfig(name string) (Config, error) {
	file, err := tomlfile.Read("the config file", name)
	if err != nil {
		return Config{}, err
	}
	var config Config
	fields := config.Spec.TopLevel()
	for _, key := range []string{"agents", "check_on_stop", "hook", "include", "override", "stage_fixes"} {
		fields[key] = tomlfile.Ignore
	}
	if err := file.Decode(tomlfile.Table(fields)); err != nil {
		return Config{}, err
	}
	dir, _ := path.Split(name)
	config.Dir, err = paths.Real(dir + ".")
	return config, err
}

// TopLevel returns the decoders that fill s from a config file's top level.
func (s *Spec) TopLevel() tomlfile.Fields {
	fields := s.Fields(PolicyKeys)
	fields["grants"] = func(table any) error { return tomlfile.Table(s.Fields(GrantKeys))(table) }
	fields["limits"] = func(table any) error { return tomlfile.Table(s.Fields(CeilingKeys))(table) }
	return fields
}

// Anchored returns the file's top level with every path made absolute.
func (c Config) Anchored() Spec { return c.Spec.Under(c.Dir) }

// Under returns s with its relative paths joined to dir.
func (s Spec) Under(dir string) Spec {
	return s.MapRelativePaths(func(_ grants.Kind, name string) string { return paths.Join(dir, name) })
}
