package language

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

type golang struct{}

func (golang) programs(wish) []string { return []string{"go"} }

func (golang) probe() []string { return []string{"env", "GOROOT", "GOVERSION"} }

func (golang) describe(root string, v version) Interpreter {
	program, _ := paths.Real(root + "/bin/go") // a path that fails here fails to run
	return Interpreter{Path: program, Series: v.cut(2).String(), Files: []string{root}}
}

func (golang) Parse(packages []string) (Packages, error) { return options{}.parse(packages) }

func (golang) BuildTools(string) []string { return nil }

func (golang) IsHealthy(dir string) bool { return paths.IsFolder(dir + "/bin") }

// Activate adds go itself, which linters run, and gofmt.
func (golang) Activate(dir string, interpreter Interpreter) (path, variables []string) {
	return []string{dir + "/bin", filepath.Dir(interpreter.Path)}, nil
}

// Settings gives each entry of GOPROXY the separator that follows it as its role. For "direct"
// and "off" that word comes first.
func (golang) Settings(interpreter Interpreter) (Settings, error) {
	get := readGoSettings(interpreter)
	var s Settings
	for rest := get("GOPROXY") + ","; rest != ""; {
		end := strings.IndexAny(rest, ",|")
		entry, separator := strings.TrimSpace(rest[:end]), rest[end:end+1]
		rest = rest[end+1:]
		if entry == "" || entry == "direct" || entry == "off" {
			s.Registries = append(s.Registries, Registry{Role: entry + separator})
			continue
		}
		if !strings.Contains(entry, "://") {
			entry = "https://" + entry
		}
		r, err := newRegistry(separator, entry)
		if err != nil {
			return Settings{}, fmt.Errorf("GOPROXY: %w", err)
		}
		s.Registries = append(s.Registries, r)
	}

	for _, name := range [...]string{"GOSUMDB", "GONOSUMDB", "GOPRIVATE", "GONOPROXY", "GOINSECURE", "CGO_ENABLED"} {
		s.Variables = append(s.Variables, name+"="+get(name))
	}
	if host := checksumHost(get("GOSUMDB")); host != "" {
		s.Hosts = []string{host}
	}
	return s, nil
}

// readGoSettings returns a function that answers as "go env" does.
func readGoSettings(interpreter Interpreter) func(name string) string {
	userConfig, _ := os.UserConfigDir() // without one there is no file
	files := []string{filepath.Dir(filepath.Dir(interpreter.Path)) + "/go.env", cmp.Or(os.Getenv("GOENV"), userConfig+"/go/env")}
	stored := map[string]string{"GOPROXY": "https://proxy.golang.org,direct", "GOSUMDB": "sum.golang.org"}
	for _, file := range files {
		for _, line := range readLines(file) {
			if name, value, _ := strings.Cut(line, "="); value != "" {
				stored[name] = value
			}
		}
	}
	return func(name string) string { return cmp.Or(os.Getenv(name), stored[name]) }
}

// checksumHost returns the server in "NAME", "NAME+KEY" or "NAME+KEY URL", or "" for "off".
func checksumHost(database string) string {
	identity, location, _ := strings.Cut(database, " ")
	if parsed, err := url.Parse(strings.TrimSpace(location)); err == nil && isWeb(parsed) {
		return parsed.Host
	}
	if name, _, _ := strings.Cut(identity, "+"); name != "off" {
		return name
	}
	return ""
}

func (golang) Install(job Job) ([]string, error) {
	if err := os.Mkdir(job.Dir+"/bin", 0o755); err != nil {
		return nil, err
	}
	var targets []string
	if job.Source != "" {
		targets = []string{"./..."}
	}
	for _, name := range job.Packages.Names {
		targets = append(targets, pinModule(name, job.Pins))
	}
	for _, target := range targets {
		if _, err := runGo(job, "install", "--", target); err != nil {
			return nil, err
		}
	}
	if len(job.Packages.Names) == 0 {
		return nil, nil
	}
	builds, err := runGo(job, "version", "-m", job.Dir+"/bin")
	return goPins(builds), err
}

func runGo(job Job, command string, args ...string) (string, error) {
	var proxies strings.Builder
	for _, r := range job.Registries {
		if r.URL != nil {
			proxies.WriteString(r.URL.String())
		}
		proxies.WriteString(r.Role)
	}
	return job.Run(Step{
		Name: "go " + command,
		Args: slices.Concat([]string{job.Interpreter.Path, command}, args),
		Variables: []string{
			"GOBIN=" + job.Dir + "/bin", "GOPATH=" + job.Scratch + "/go", "GOCACHE=" + job.Scratch + "/go-build",
			"GOPROXY=" + strings.TrimRight(proxies.String(), ",|"), "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false -modcacherw",
		},
	})
}

// pinModule returns PACKAGE@QUERY with the pinned version of the package's module as its query.
func pinModule(target string, pins []string) string {
	name, query := splitPin(target)
	if query == "" { // the repository's go.mod chooses
		return target
	}
	longest := ""
	for _, pin := range pins {
		module, version := splitPin(pin)
		if paths.Within(name, module) && len(module) > len(longest) {
			longest, query = module, version
		}
	}
	return name + "@" + query
}

// goPins returns the main module of each program that "go version -m" describes. That module's
// go.mod fixes all the others.
func goPins(builds string) []string {
	var pins []string
	for line := range strings.Lines(builds) {
		if words := strings.Fields(line); len(words) >= 3 && words[0] == "mod" && words[2] != "(devel)" {
			pins = append(pins, words[1]+"@"+words[2])
		}
	}
	return pins
}

// Classify calls everything a file, since a module proxy's answers have no links.
func (golang) Classify(path string) Resource {
	isOfProtocol := strings.Contains(path, "/@v/") || strings.HasSuffix(path, "/@latest") || strings.HasPrefix(path, "sumdb/")
	if isOfProtocol && isWord(path, "._~/@!+-") && !strings.Contains(path, "/.") {
		return File
	}
	return Other
}

func (golang) Negotiate(http.Header) {}

func (golang) Rewrite(listing []byte, _ []string, _ func(string) string) ([]byte, error) {
	return listing, nil
}
