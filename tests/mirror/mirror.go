// Package mirror serves a test's own git repositories and packages on loopback, in
// place of a forge, PyPI, npm's registry and Go's module proxy.
package mirror

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Forge starts the URL of each repository. Env leads git from there to the mirror.
const Forge = "https://forge.example/"

// The paths of the three registries.
const (
	PythonPath = "/simple/"
	NpmPath    = "/npm/"
	GoPath     = "/go"
)

// A Package is one version of a Python package, an npm package or a Go module.
type Package struct {
	Name, Version string
	// Files are its contents by path. The metadata is added.
	Files map[string]string
	// Programs maps a program's name to "module:function" in Python, or to a file in npm.
	Programs map[string]string
	// Requires are requirements in Python, and NAME@RANGE in npm.
	Requires []string
	// OnInstall is Python or JavaScript that runs when the package is built or installed.
	OnInstall string
}

// A Mirror is a server that lasts as long as its test. It is safe for concurrent use.
type Mirror struct {
	// URL is the server's scheme, host and port.
	URL string

	t     testing.TB
	repos string // the folder of the bare repositories

	mu       sync.Mutex
	pages    map[string]page // by path
	npm      map[string]*packument
	requests []string
	gate     func(http.ResponseWriter, *http.Request) bool
}

type page struct{ contentType, body string }

// New starts an empty Mirror.
func New(t testing.TB) *Mirror {
	t.Helper()
	m := &Mirror{t: t, repos: t.TempDir(), pages: map[string]page{}, npm: map[string]*packument{}}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// Env returns the variables that point git, pip, uv, npm and go at m. As their proxy it
// refuses every tunnel, so a mistake reaches no real registry.
func (m *Mirror) Env() []string {
	return []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url." + m.URL + gitPath + "/.insteadOf", "GIT_CONFIG_VALUE_0=" + Forge,
		"PIP_INDEX_URL=" + m.URL + PythonPath, "PIP_DISABLE_PIP_VERSION_CHECK=1",
		"UV_DEFAULT_INDEX=" + m.URL + PythonPath, "UV_PYTHON_DOWNLOADS=never",
		"npm_config_registry=" + m.URL + NpmPath, "npm_config_audit=false", "npm_config_update_notifier=false",
		"GOPROXY=" + m.URL + GoPath, "GOSUMDB=off", "GOTOOLCHAIN=local",
		"HTTPS_PROXY=" + m.URL, "NO_PROXY=127.0.0.1",
	}
}

// Gate has m show each request to admit first, which answers those that it does not admit.
func (m *Mirror) Gate(admit func(http.ResponseWriter, *http.Request) bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.gate = admit
}

// Requests returns the paths that were asked for since the last call.
func (m *Mirror) Requests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests := slices.Clone(m.requests)
	m.requests = nil
	return requests
}

// ServeHTTP lets a test serve the same contents in another way, such as over TLS.
func (m *Mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	m.requests = append(m.requests, r.URL.Path)
	found, exists := m.pages[r.URL.Path]
	admit := m.gate
	m.mu.Unlock()

	switch {
	case admit != nil && !admit(w, r):
	case strings.HasPrefix(r.URL.Path, gitPath+"/"):
		m.serveGit(w, r)
	case exists:
		w.Header().Set("Content-Type", found.contentType)
		_, _ = w.Write([]byte(withOrigin(found, r))) // the client may have gone
	default:
		http.NotFound(w, r)
	}
}

// origin stands in a listing for the address at which it was asked for.
const origin = "{origin}"

const archiveType = "application/octet-stream"

func withOrigin(p page, r *http.Request) string {
	if p.contentType == archiveType {
		return p.body
	}
	scheme := "http://"
	if r.TLS != nil {
		scheme = "https://"
	}
	return strings.ReplaceAll(p.body, origin, scheme+r.Host)
}

// addLine adds a line to the listing at path. The caller holds m.mu.
func (m *Mirror) addLine(path, contentType, line string) {
	m.pages[path] = page{contentType, m.pages[path].body + line + "\n"}
}
