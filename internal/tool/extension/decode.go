package extension

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/format/tomlfile"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// A decoder fills a Manifest from the file in dir.
type decoder struct {
	Manifest
	dir  string
	vars map[string]string
}

func (d *decoder) root() tomlfile.Decoder {
	return tomlfile.Table(tomlfile.Fields{
		"extension": tomlfile.Table(tomlfile.Fields{
			"name":    d.name,
			"version": text(&d.Version),
			"entry":   d.entry,
			"api":     api,
		}, "name", "version", "entry", "api"),
		"capabilities": d.capabilities(false),
		"limits":       tomlfile.Table(tomlfile.Fields{"memory": d.memory, "instructions": d.instructions}),
	}, "extension")
}

func text(into *string) tomlfile.Decoder {
	return func(value any) error {
		*into, _ = value.(string)
		if *into == "" {
			return errors.New("want a string that is not empty")
		}
		return nil
	}
}

func (d *decoder) entry(value any) error {
	var entry string
	if err := text(&entry)(value); err != nil {
		return err
	}
	d.Entry = paths.Join(d.dir, path.Clean(entry))
	return checkEntry(d.dir, entry)
}

func (d *decoder) name(value any) error {
	d.Name, _ = value.(string)
	for word := range strings.SplitSeq(d.Name, "-") {
		if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return errors.New("want a string of a-z and 0-9, with single hyphens inside")
		}
	}
	return nil
}

func api(value any) error {
	if value != int64(apiVersion) {
		return fmt.Errorf("want the number %d, the only version that this airsl has", apiVersion)
	}
	return nil
}

func (d *decoder) memory(value any) error {
	size, ok := value.(string)
	if !ok {
		return errors.New(`want a string such as "8MB"`)
	}
	return d.Limits.Memory.UnmarshalText([]byte(size))
}

func (d *decoder) instructions(value any) error {
	count, ok := value.(int64)
	if !ok {
		return errors.New("want a whole number")
	}
	return d.Limits.Instructions.UnmarshalText(fmt.Append(nil, count))
}

// capabilities takes [capabilities], or the table of optional ones inside it.
func (d *decoder) capabilities(optional bool) tomlfile.Decoder {
	list := func(key string, kind grants.Kind) tomlfile.Decoder {
		return func(value any) error { return d.requests(Request{Key: key, Kind: kind, Optional: optional}, value) }
	}
	return func(value any) error {
		known := tomlfile.Fields{
			"fs":   tomlfile.Table(tomlfile.Fields{"read": list("fs.read", grants.Read), "write": list("fs.write", grants.Write)}),
			"proc": tomlfile.Table(tomlfile.Fields{"run": list("proc.run", grants.Exec)}),
			"env":  tomlfile.Table(tomlfile.Fields{"read": list("env.read", grants.Env)}),
		}
		entries, _ := value.(map[string]any)
		for key, entry := range entries {
			if _, isSwitch := entry.(bool); isSwitch || isModule(key) && known[key] == nil {
				known[key] = func(value any) error { return d.module(Request{Key: "module", Value: key, Optional: optional}, value) }
			}
		}
		if !optional {
			known["optional"] = d.capabilities(true)
		}
		return tomlfile.Table(known)(value)
	}
}

func (d *decoder) module(request Request, value any) error {
	wanted, ok := value.(bool)
	if !ok {
		return errors.New("want true or false")
	}
	if wanted {
		d.Requests = append(d.Requests, request)
	}
	return nil
}

func (d *decoder) requests(request Request, value any) error {
	items, ok := value.([]any)
	for i := 0; ok && i < len(items); i++ {
		request.Value, ok = items[i].(string)
		if !ok {
			break
		}
		var err error
		if request.Kind.IsPath() {
			request.Value, err = expand(request.Value, d.vars)
		}
		if err == nil {
			err = grants.Validate(request.Kind, []string{request.Value})
		}
		if err != nil {
			return err
		}
		d.Requests = append(d.Requests, request)
	}
	if !ok {
		return errors.New("want a list of strings")
	}
	return nil
}

// expand replaces $NAME and ${NAME}, and wants an absolute path with no .. to result.
func expand(written string, vars map[string]string) (string, error) {
	var err error
	// os.Expand drops ${} and an unclosed ${, which would change the path silently.
	for _, rest := range strings.Split(written, "${")[1:] {
		if strings.IndexByte(rest, '}') < 1 {
			err = fmt.Errorf("%s has a ${ with no name or no }", term.Quote(written))
		}
	}
	expanded := os.Expand(written, func(name string) string {
		value := vars[name]
		if value == "" && err == nil { // "$EMPTY/" must not become the root
			err = fmt.Errorf("$%s has no value; give it with --var %[1]s=VALUE", name)
		}
		return value
	})
	if err == nil && (!path.IsAbs(expanded) || slices.Contains(strings.Split(expanded, "/"), "..")) {
		err = fmt.Errorf("%s must be an absolute path with no `..`", term.Quote(expanded))
	}
	return expanded, err
}
