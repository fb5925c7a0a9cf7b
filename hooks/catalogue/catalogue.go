// Package catalogue holds the hooks that are built into airsl, which a config names with "use".
//
// An entry is NAME.toml, with NAME.lua beside it if it is a script. The TOML has the keys of a
// [[hook]], which are the entry's defaults, and the few that Entry lists.
package catalogue

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"airsl/internal/format/tomlfile"
	"airsl/internal/term"
)

// FS holds NAME.toml, NAME.lua and the modules in lib. A pattern can't leave a name out,
// so the two for scripts together match all but those that end in "st.lua": the tests.
//
//go:embed *.toml *[^t].lua *[^s]?.lua lib
var FS embed.FS

// An Entry is one hook of the catalogue.
type Entry struct {
	Name    string
	Summary string
	// Get says how to get a missing tool.
	Get string
	// Whole says that a script must see all files in one run, and runs even if there are none.
	Whole bool
	// Filtered says that a script also gets a file with a filter attribute, as git stores it.
	Filtered bool
	// History says that on a push, and with --from, a script gets the files of every new commit.
	History bool
	Options []Option // in the order of their names
	// Keys holds the defaults, as TOML values that are not yet decoded.
	Keys map[string]any

	file tomlfile.File
}

// Names lists the entries, sorted.
func Names() []string {
	names, _ := fs.Glob(FS, "*.toml") // Only a bad pattern fails.
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".toml")
	}
	slices.Sort(names)
	return names
}

// Lookup parses one entry.
func Lookup(name string) (Entry, error) {
	text, err := FS.ReadFile(name + ".toml")
	if err != nil {
		return Entry{}, fmt.Errorf("the catalogue has no hook %q%s", name, cmp.Or(term.DidYouMean(name, Names()), "; airsl list shows them all"))
	}
	e := Entry{Name: name, Keys: map[string]any{}}
	if e.file, err = tomlfile.Parse(name+".toml", text); err != nil {
		return Entry{}, err
	}
	return e, e.file.Decode(e.decode)
}

func (e *Entry) decode(top any) error {
	for key, value := range top.(map[string]any) {
		var err error
		switch key {
		case "summary":
			err = tomlfile.Plain(&e.Summary, "a string")(value)
		case "get":
			err = tomlfile.Plain(&e.Get, "a string")(value)
		case "whole":
			err = tomlfile.Plain(&e.Whole, "true or false")(value)
		case "filtered":
			err = tomlfile.Plain(&e.Filtered, "true or false")(value)
		case "history":
			err = tomlfile.Plain(&e.History, "true or false")(value)
		case "options":
			e.Options, err = decodeOptions(value)
		default:
			e.Keys[key] = value
		}
		if err != nil {
			return tomlfile.InKey(key, err)
		}
	}
	return nil
}

// Defaults returns the entry's [[hook]] keys as they are written, with their comments.
func (e Entry) Defaults() string {
	text, _, _ := strings.Cut(string(e.file.Text()), "\n[options]")
	var defaults strings.Builder
	for line := range strings.Lines(text) {
		if key, _, _ := strings.Cut(line, " = "); !slices.Contains([]string{"summary", "get", "whole", "filtered", "history"}, key) {
			defaults.WriteString(line)
		}
	}
	return strings.TrimSpace(defaults.String()) + "\n"
}

// Source returns a script's Lua, and "" for a tool.
func (e Entry) Source() string {
	text, _ := FS.ReadFile(e.Name + ".lua") // A tool has none.
	return string(text)
}
