package preset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strconv"

	"airsl/ceilings"
	"airsl/grants"
)

// A Config is a config file. Its paths are as written: relative to Dir.
type Config struct {
	Dir   string // the real folder that the file was named in
	Spec  Spec   // the top level
	Hooks []Hook
}

// A Hook is one [[hook]] entry.
type Hook struct {
	Line    int
	On      []string // HOST:EVENT, as written
	Script  string
	Match   string
	OnError OnError // empty if not given
	Spec    Spec    // the entry's own keys over the file's top level
}

// OnError says what a hook's failure means for the action that it guards.
type OnError string

// The settings of a hook's on_error key.
const (
	FailOpen   OnError = "open"
	FailClosed OnError = "closed"
)

// UnmarshalText accepts a setting's name.
func (o *OnError) UnmarshalText(text []byte) (err error) {
	*o, err = oneOf("setting", string(text), FailOpen, FailClosed)
	return err
}

const maxConfigSize = ceilings.MiB

// LoadConfig reads a config file. An error in it gives the file and the line.
func LoadConfig(name string) (Config, error) {
	text, err := readConfig(name)
	if err != nil {
		return Config{}, fmt.Errorf("config file %s: %w", grants.Quote(name), err)
	}
	config, err := parseConfig(grants.Quote(name), text)
	if err != nil {
		return Config{}, err
	}
	dir, _ := path.Split(name)
	config.Dir, err = grants.RealPath(dir + ".")
	return config, err
}

// Anchored returns the file's top level with every path made absolute.
func (c Config) Anchored() Spec {
	return c.Spec.MapRelativePaths(func(_ grants.Kind, name string) string { return grants.Join(c.Dir, name) })
}

func readConfig(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, int64(maxConfigSize)+1))
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case len(text) > int(maxConfigSize):
		return nil, fmt.Errorf("it is larger than %s", maxConfigSize)
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("it holds NUL bytes, as UTF-16 text does; save it as UTF-8")
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), nil
}

func parseConfig(name string, text []byte) (Config, error) {
	doc, root, err := parseDocument(name, text)
	if err != nil {
		return Config{}, err
	}
	var config Config
	top := &config.Spec
	err = table(fields{
		"policy": textValue(&top.Preset),
		"grants": table(grantFields(&top.Grants)),
		"limits": table(limitFields(top)),
		"hook": tables(func(entry any) error {
			hook, err := decodeHook(entry)
			hook.Line = doc.line("hook", strconv.Itoa(len(config.Hooks)))
			config.Hooks = append(config.Hooks, hook)
			return err
		}),
	})(root)
	if err != nil {
		return Config{}, doc.locate(err)
	}
	for i := range config.Hooks {
		config.Hooks[i].Spec = config.Hooks[i].Spec.Over(config.Spec)
	}
	return config, nil
}

func decodeHook(entry any) (Hook, error) {
	var hook Hook
	err := table(grantFields(&hook.Spec.Grants), limitFields(&hook.Spec), fields{
		"policy":   textValue(&hook.Spec.Preset),
		"on":       stringList(&hook.On),
		"script":   plain(&hook.Script, "a string"),
		"match":    plain(&hook.Match, "a string"),
		"on_error": textValue(&hook.OnError),
	})(entry)
	switch {
	case err != nil:
	case len(hook.On) == 0:
		err = errors.New(`"on" is missing; name an event, such as on = "git:pre-commit"`)
	case hook.Script == "":
		err = errors.New(`"script" is missing`)
	}
	return hook, err
}

func grantFields(req *grants.Request) fields {
	known := fields{
		"child_sockets": plain(&req.ChildSockets, "true or false"),
		"access": func(value any) (err error) {
			var names []string
			if err = stringList(&names)(value); err == nil {
				req.Access, err = ParseAccess(names)
			}
			return err
		},
	}
	for kind := range grants.Kinds() {
		known[kind.String()] = func(value any) error {
			values := req.Values(kind)
			if err := stringList(values)(value); err != nil {
				return err
			}
			if bad, ok := errors.AsType[*grants.ValueError](grants.Validate(kind, *values)); ok {
				return fmt.Errorf("%s: %w", grants.Quote(bad.Value), bad.Err)
			}
			return nil
		}
	}
	return known
}

func limitFields(spec *Spec) fields {
	return fields{
		"memory":       optional(&spec.Memory),
		"instructions": optional(&spec.Instructions),
		"timeout":      optional(&spec.Timeout),
	}
}
