// Package extension reads an extension's manifest, and negotiates what it
// requests against a ceiling. It runs no Lua.
package extension

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"airsl/ceilings"
	"airsl/grants"
	"airsl/internal/disk"
	"airsl/internal/source"
)

const (
	manifestName    = "extension.toml"
	maxManifestSize = ceilings.MiB
	apiVersion      = 1
)

// Manifest is an extension.toml, checked and with its variables expanded.
type Manifest struct {
	Name, Version string
	// Entry is the path of the script: the extension's folder, then the entry.
	Entry    string
	Requests []Request
	// Limits has a zero where the manifest sets none.
	Limits ceilings.Limits
}

// Request is one thing that a manifest asks for.
type Request struct {
	// Key is fs.read, fs.write, proc.run, env.read or module.
	Key string
	// Kind is None for a module.
	Kind     grants.Kind
	Value    string
	Optional bool
}

// Load reads the manifest in dir. Vars are all that its paths can expand.
func Load(dir string, vars map[string]string) (Manifest, error) {
	name := grants.Join(dir, manifestName)
	root, err := readTOML(name)
	if err != nil {
		return Manifest{}, err
	}
	d := decoder{vars: vars}
	if err = d.decode(root); err == nil {
		err = checkEntry(dir, d.Entry)
	}
	if err != nil {
		return Manifest{}, fmt.Errorf("%s: %w", grants.Quote(name), err)
	}
	d.Entry = grants.Join(dir, path.Clean(d.Entry))
	return d.Manifest, nil
}

func readTOML(name string) (map[string]any, error) {
	text, err := source.Offline(grants.Quote(name), func(meter disk.Meter) (string, error) {
		files := disk.FS{Grants: grants.Unrestricted(), Meter: meter}
		if info, err := files.Stat(name); err == nil && (!info.IsRegular() || info.Size() > int64(maxManifestSize)) {
			return "", fmt.Errorf("%s must be an ordinary file of at most %s", grants.Quote(name), maxManifestSize)
		}
		return files.ReadFile(name)
	})
	if err != nil {
		return nil, err
	}
	where, root := grants.Quote(name), map[string]any{}
	if strings.ContainsRune(text, 0) {
		return nil, errors.New(where + " holds NUL bytes, as UTF-16 text does; save it as UTF-8")
	}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &root); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			where = fmt.Sprintf("%s:%d", where, line)
		}
		return nil, fmt.Errorf("%s: %s", where, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return root, nil
}

// checkEntry refuses an entry that is no file inside dir, by its text or through a link.
func checkEntry(dir, entry string) error {
	outside := fmt.Errorf("extension.entry: %s is outside the extension's folder", grants.Quote(entry))
	if !filepath.IsLocal(entry) {
		return outside
	}
	realDir, err := grants.RealPath(dir)
	if err != nil {
		return err
	}
	realEntry, err := grants.RealPath(grants.Join(realDir, path.Clean(entry)))
	if err == nil && !grants.Within(realEntry, realDir) {
		return outside
	}
	if info, err := os.Stat(realEntry); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("extension.entry: %s is not a file in the extension's folder", grants.Quote(entry))
	}
	return nil
}
