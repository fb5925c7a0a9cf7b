package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A lab is a scratch folder with a home folder, and a checkout in "project".
type lab struct {
	*testing.T
	dir      string
	location Location
}

// newLab makes executable files. A text that starts with "-> " makes a link, and $LAB stands for the
// lab's folder. The process is left with no variable but HOME, and so with no search path.
func newLab(t *testing.T, files map[string]string, path ...string) lab {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	l := lab{T: t, dir: dir, location: Location{Dir: dir + "/project", Checkout: dir + "/project"}}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	t.Setenv("HOME", dir+"/home")
	for _, folder := range path {
		l.location.Path = append(l.location.Path, dir+"/"+folder)
	}
	l.write("project/.git/HEAD", "")
	for name, text := range files {
		l.write(name, text)
	}
	return l
}

func (l lab) write(name, text string) {
	l.Helper()
	file, text := filepath.Join(l.dir, name), strings.ReplaceAll(text, "$LAB", l.dir)
	err := os.MkdirAll(filepath.Dir(file), 0o755)
	if target, isLink := strings.CutPrefix(text, "-> "); err == nil && isLink {
		err = os.Symlink(target, file)
	} else if err == nil {
		err = os.WriteFile(file, []byte(text), 0o755)
	}
	if err != nil {
		l.Fatal(err)
	}
}

// outside returns the outermost of places that lie in the lab but not in the checkout, sorted and from the lab's folder.
func (l lab) outside(places []string) (names []string) {
	for _, place := range slices.Sorted(slices.Values(places)) {
		name, isInLab := strings.CutPrefix(place, l.dir+"/")
		isCovered := slices.ContainsFunc(names, func(above string) bool { return strings.HasPrefix(name, above+"/") })
		if isInLab && !isCovered && !strings.HasPrefix(place+"/", l.location.Checkout+"/") {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

func (l lab) wantOutside(places []string, want ...string) {
	l.Helper()
	if got := l.outside(places); !slices.Equal(got, want) {
		l.Errorf("outside the checkout: got %q, want %q", got, want)
	}
}
