package toolchain

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"airsl/internal/paths"
)

var golang = ecosystem{
	tools: []tool{
		{names: []string{"go", "gofmt", "goimports", "gofumpt", "staticcheck", "govulncheck", "revive", "gosec"}},
		{names: []string{"golangci-lint"}, reads: []string{"$PARENTS/.golangci.*", "$HOME/.golangci.yml", "$HOME/.golangci.yaml"}},
	},
	starts: []string{"go"},
	reads:  []string{"$GOENV", "$GOROOT", "$GOMODCACHE"},
	variables: []string{
		"GOENV", "XDG_CONFIG_HOME", "GOROOT", "GOPATH", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN", "GOWORK", "GOPRIVATE",
		"GONOSUMDB", "GOEXPERIMENT", "GOOS", "GOARCH", "CGO_ENABLED", "CGO_CFLAGS", "CGO_LDFLAGS", "CC", "CXX",
	},
	// On macOS Go ignores XDG_CACHE_HOME. The last keeps its usage counters out of the home folder.
	caches:    []string{"GOCACHE=$CACHE/go-build", "GOLANGCI_LINT_CACHE=$CACHE/golangci-lint", "TEST_TELEMETRY_DIR=$CACHE/telemetry"},
	configure: configureGo,
}

func configureGo() []string {
	if goSetting("GOTMPDIR") != "" { // the user's own can't be written
		return []string{"GOTMPDIR=$CACHE"}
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

// goModule returns the module that a folder below dir is part of. "./..." stops at a nested one.
func goModule(dir, folder string) string {
	for folder != "." && !paths.Resolves(filepath.Join(dir, folder, "go.mod")) {
		folder = path.Dir(folder)
	}
	return folder
}
