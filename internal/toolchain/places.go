package toolchain

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// parents, at the start of a place, stands for each folder above the checkout.
const parents = "$PARENTS"

// Places spells out the read grants that start with a known place, such as $GOMODCACHE or
// $PARENTS/.editorconfig, as the real paths that exist. It passes on any other grant as it is.
// Only the user's variables and home folder decide where a place is.
func (l Location) Places(grants []string) Needs {
	b := l.boundary()
	var needs Needs
	var patterns []string
	for _, grant := range grants {
		variable, rest, _ := strings.Cut(grant, "/")
		folder, isKnown := placeOf(variable)
		switch {
		case variable == parents:
			patterns = append(patterns, rest)
		case !isKnown:
			needs.Read = append(needs.Read, grant)
		case folder != "":
			needs.Read = appendNew(needs.Read, b.usersOwn(filepath.Join(folder, rest)))
		}
	}
	for _, file := range b.filesAbove(patterns) {
		needs.Read = appendNew(needs.Read, b.usersOwn(file))
	}
	return needs
}

// placeOf returns what a variable names, or would name by its tool's default.
func placeOf(variable string) (place string, isKnown bool) {
	switch variable {
	case "$HOME":
		return home(), true
	case "$XDG_CONFIG_HOME":
		return configHome(), true
	case "$RUSTUP_HOME":
		return rustupHome(), true
	case "$CARGO_HOME":
		return cargoHome(), true
	case "$UV_PYTHON_INSTALL_DIR":
		return uvPythons(), true
	case "$GOENV":
		return goEnvFile(), true
	case "$GOROOT":
		return goSetting("GOROOT"), true
	case "$GOMODCACHE":
		return goModuleCache(), true
	}
	return "", false
}

// filesAbove returns the files above the checkout whose names match a pattern, the nearest first.
func (l Location) filesAbove(patterns []string) (files []string) {
	for _, dir := range ancestry(cmp.Or(l.Checkout, l.Dir))[1:] {
		for _, pattern := range patterns {
			names := []string{pattern}
			if strings.ContainsAny(pattern, "*?[") {
				names, _ = fs.Glob(os.DirFS(dir), pattern) // only a bad pattern fails
			}
			for _, name := range names {
				if file := filepath.Join(dir, name); paths.IsFile(file) {
					files = append(files, file)
				}
			}
		}
	}
	return files
}

func home() string       { return os.Getenv("HOME") }
func configHome() string { return folderFrom("XDG_CONFIG_HOME", home()+"/.config") }
func dataHome() string   { return folderFrom("XDG_DATA_HOME", home()+"/.local/share") }

func folderFrom(variable, fallback string) string { return cmp.Or(os.Getenv(variable), fallback) }

// hasURLWithUser reports whether some settings have a URL with a login in it.
func hasURLWithUser(settings string) bool {
	return slices.ContainsFunc(strings.Split(settings, "://")[1:], func(rest string) bool {
		end := strings.IndexAny(rest, "@/\n")
		return end >= 0 && rest[end] == '@'
	})
}

// appendNew appends those of items that are neither empty nor in list.
func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
