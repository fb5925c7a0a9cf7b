package filetype

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"
)

// askIdentify runs a Python expression that may use the identify library, and decodes its value.
func askIdentify(t *testing.T, into any, expression string, args ...string) {
	t.Helper()
	interpreter := need.ProgramIn(t, "AIRSL_TEST_PYTHON", "python")
	program := "import glob, json, sys\nfrom identify import identify, extensions, interpreters\nprint(json.dumps(" + expression + "))"
	python := exec.Command(interpreter, append([]string{"-c", program}, args...)...)
	python.Stderr = os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(output, into); err != nil {
		t.Fatal(err)
	}
}

func TestNamesAreThoseOfIdentify(t *testing.T) {
	var want []string
	askIdentify(t, &want, "sorted(identify.ALL_TAGS)")
	if got := Names(); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

type sample struct {
	name, content string
	mode          fs.FileMode
}

// samples returns a file for each sign that either table knows, and random mixtures of them.
func samples(t *testing.T) []sample {
	var theirs struct{ Extensions, Names, Interpreters []string }
	askIdentify(t, &theirs, `dict(Extensions=["." + e for e in [*extensions.EXTENSIONS, *extensions.EXTENSIONS_NEED_BINARY_CHECK]],
		Names=[*extensions.NAMES], Interpreters=[*interpreters.INTERPRETERS])`)
	merge := func(theirs []string, ours map[string][]string) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(theirs, maps.Keys(ours)))))
	}
	extensions := merge(theirs.Extensions, loadTable().extensions)
	names := merge(theirs.Names, loadTable().names)
	interpreters := merge(theirs.Interpreters, loadTable().interpreters)

	var all []sample
	for _, extension := range extensions {
		all = append(all, sample{"a" + extension, "", 0o644})
	}
	for _, name := range names {
		all = append(all, sample{name, "\x00", 0o644})
	}
	for _, interpreter := range interpreters {
		all = append(all, sample{"a", "#!/bin/" + interpreter, 0o755})
	}
	for c := range 256 {
		all = append(all, sample{"a", string([]byte{byte(c)}), 0o644})
	}
	for _, length := range []int{1023, 1024} {
		all = append(all, sample{"a", strings.Repeat("x", length) + "\x00", 0o644})
	}

	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 300 {
		name := pick("a", ".", ".a", pick(names...)) + pick(".b", "."+pick(names...), pick(extensions...))
		name += pick("", ".", pick(extensions...), strings.ToUpper(pick(extensions...)))
		all = append(all, sample{name, pick("", "\x00", "#!/bin/sh\n"), 0o755})
	}
	for range 600 {
		line := pick("#!", "#!", "#! ", "\ufeff#!") + pick("/bin/", "/usr/bin/env ", "/usr/bin/env -S ", "/bin/env ", `'/a b/`, "/usr/bin/env nix-shell\n#!nix-shell -i ")
		line += pick(interpreters...) + pick("", "", ".1.2", "x", "'") + pick("", " -e", " é", "\v", `\`) + pick("", "\n", "\r\n", "\n\x00", "\n#! -i perl\n")
		all = append(all, sample{"a", line, []fs.FileMode{0o755, 0o755, 0o644}[random.IntN(3)]})
	}
	return all
}

func TestTypesAreThoseOfIdentify(t *testing.T) {
	dir := t.TempDir()
	for i, s := range samples(t) {
		folder := filepath.Join(dir, fmt.Sprint(i))
		err := errors.Join(os.Mkdir(folder, 0o755), os.WriteFile(filepath.Join(folder, s.name), []byte(s.content), s.mode))
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Mkdir(dir+"/0/folder.py", 0o755), os.Symlink("nowhere", dir+"/0/link.py")); err != nil {
		t.Fatal(err)
	}
	var wanted map[string][]string
	askIdentify(t, &wanted, `{p: sorted(identify.tags_from_path(p)) for p in glob.glob(sys.argv[1] + "/*/*", include_hidden=True)}`, dir)
	if len(wanted) < 1500 {
		t.Fatalf("identify saw only %d files", len(wanted))
	}
	every := Names()
	for path, want := range wanted {
		info, err := os.Lstat(path)
		if err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(path) // A link or a folder has none.
		file := File{Path: path, Mode: info.Mode(), Content: func() ([]byte, error) { return content, nil }}
		got := slices.DeleteFunc(slices.Clone(every), func(typ string) bool {
			has, _ := file.Has(typ)
			return !has
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s %s with %.60q: got %q, want %q", info.Mode(), info.Name(), content, got, want)
		}
	}
}

func TestSelectorReadsContentOnlyWhenItMust(t *testing.T) {
	unreadable := errors.New("unreadable")
	for _, c := range []struct {
		selector Selector
		path     string
		mode     fs.FileMode
		takes    bool
		err      error
	}{
		{Selector{All: []string{"text", "python"}}, "a.py", 0o755, true, nil},
		{Selector{All: []string{"python"}}, "a", 0o644, false, nil},
		{Selector{Any: []string{"go", "lua"}, None: []string{"executable"}}, "a.lua", 0o644, true, nil},
		{Selector{Any: []string{"go", "lua"}, None: []string{"executable"}}, "a.lua", 0o755, false, nil},
		{Selector{All: []string{"text"}}, "a", fs.ModeSymlink, false, nil},
		{Selector{All: []string{"python"}}, "a", 0o755, false, unreadable},
		{Selector{None: []string{"binary"}}, "a", 0o644, false, unreadable},
	} {
		takes, err := c.selector.Takes(File{c.path, c.mode, func() ([]byte, error) { return nil, unreadable }})
		if takes != c.takes || !errors.Is(err, c.err) {
			t.Errorf("%+v: got %v, %v", c, takes, err)
		}
	}
}
