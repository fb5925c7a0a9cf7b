package toolchain

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

var golang = ecosystem{
	tools: []tool{
		{names: []string{"go", "goimports", "gofumpt", "staticcheck", "govulncheck", "revive", "gosec"}},
		{names: []string{"golangci-lint"}, reads: []string{"$PARENTS/.golangci.*", "$HOME/.golangci.yml", "$HOME/.golangci.yaml"}},
	},
	starts:    []string{"go"},
	reads:     []string{"$GOENV", "$GOROOT", "$GOMODCACHE"},
	variables: goVariables[:],
	// On macOS Go ignores XDG_CACHE_HOME. The last keeps its usage counters out of the home folder.
	caches: []string{"GOCACHE=$CACHE/go-build", "GOLANGCI_LINT_CACHE=$CACHE/golangci-lint", "TEST_TELEMETRY_DIR=$CACHE/telemetry"},
	adjust: adjustGo,
	habits: goHabits,
}

// goVariables steer a build, and hold no secret.
var goVariables = [...]string{
	"GOENV", "XDG_CONFIG_HOME", "GOROOT", "GOPATH", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN", "GOWORK", "GOPRIVATE",
	"GONOSUMDB", "GOEXPERIMENT", "GOOS", "GOARCH", "CGO_ENABLED", "CGO_CFLAGS", "CGO_LDFLAGS", "CC", "CXX",
}

func adjustGo(needs *Needs, location Location, words []string) {
	set := map[string]string{}
	if secret := goLogins(); secret != nil {
		// go passes over a file that it can't read, so it is told the rest of what is there.
		needs.withhold(secret...)
		for _, name := range goVariables {
			set[name] = goSetting(name)
		}
	}
	if goSetting("GOTMPDIR") != "" { // the user's own can't be written
		set["GOTMPDIR"] = "$CACHE"
	}
	if flag := flagToWriteNothing(location, words); flag != "" {
		set["GOFLAGS"] = strings.TrimSpace(flag + " " + goSetting("GOFLAGS"))
	}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if set[name] != "" {
			needs.Set = append(needs.Set, name+"="+set[name])
		}
	}
}

// flagToWriteNothing returns the flag that makes a check of a command whose output can't be written, or "".
func flagToWriteNothing(location Location, words []string) string {
	// -diff means something else to other commands, so no shell line may get it.
	isTidy := len(words) >= 3 && slices.Equal(words[:3], []string{"go", "mod", "tidy"})
	switch {
	case isTidy && !location.Fixes && !location.mayWrite("go.mod"): // it opens go.mod for writing even if that is tidy
		return "-diff"
	case slices.Contains(words, "build") && !location.mayWrite("."): // an -o of the user's wins over this one
		return "-o=" + os.DevNull
	}
	return ""
}

func goHabits() habits {
	caches, _ := os.UserCacheDir()
	settings, _ := os.UserConfigDir()
	return habits{
		store:  goModuleCache(),
		fetch:  "go mod download (go mod tidy, for a hook that tidies)", // which also needs the tests of dependencies
		cache:  paths.Join(caches, "go-build"),
		probes: []string{paths.Join(settings, "go/telemetry"), goModuleCache() + "/cache/lock"},
		logins: goLogins(),
	}
}

// goLogins returns the file of "go env -w" if a URL in it has a user, as that of a private proxy may.
func goLogins() []string {
	if hasURLWithUser(paths.ReadText(goEnvFile())) {
		return []string{goEnvFile()}
	}
	return nil
}

// goToolchains is the part of go that chooses a version.
func goToolchains() manager {
	return manager{name: "go", folders: []string{os.Getenv("GOROOT")}, variables: []string{"GOROOT", "GOTOOLCHAIN"}}
}

func goEnvFile() string {
	dir, _ := os.UserConfigDir()
	return cmp.Or(os.Getenv("GOENV"), filepath.Join(dir, "go", "env"))
}

// goSetting returns a variable, or else what "go env -w" stored for it.
// Asking go would add its launch to each commit.
func goSetting(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	for line := range strings.Lines(paths.ReadText(goEnvFile())) {
		if value, ok := strings.CutPrefix(line, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func goModuleCache() string {
	workspace, _, _ := strings.Cut(goSetting("GOPATH"), string(filepath.ListSeparator))
	workspace = cmp.Or(workspace, filepath.Join(home(), "go"))
	return cmp.Or(goSetting("GOMODCACHE"), filepath.Join(workspace, "pkg", "mod"))
}
