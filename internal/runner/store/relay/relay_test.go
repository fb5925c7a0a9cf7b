package relay

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"airsl/internal/toolchain/language"
)

const authorization = "Bearer made-up"

// A server answers with its pages, and notes each request with its credentials.
type server struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
}

func newServer(t *testing.T, start func(http.Handler) *httptest.Server, pages map[string]string) *server {
	s := &server{}
	s.Server = start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, strings.TrimSpace(r.RequestURI+" "+r.Header.Get("Authorization")))
		switch page, ok := pages[r.URL.Path]; {
		case !ok:
			http.Error(w, "no page for "+r.Header.Get("Authorization"), http.StatusNotFound)
		case strings.HasPrefix(page, "http"):
			http.Redirect(w, r, page, http.StatusFound)
		default:
			fmt.Fprint(w, page)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) wantRequests(t *testing.T, want ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.requests, want) {
		t.Errorf("the server got %q, want %q", s.requests, want)
	}
}

func start(t *testing.T, languageName, registry string, change func(*Options)) *Relay {
	parsed, _ := url.Parse(registry)
	options := Options{
		Registry: language.Registry{URL: parsed, Authorization: authorization}, Protocol: language.Named(languageName),
		IsGranted: func(*url.URL) bool { return false },
	}
	if change != nil {
		change(&options)
	}
	r, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func send(t *testing.T, method, url string) (body string) {
	t.Helper()
	request, _ := http.NewRequest(method, url, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func linksIn(listing string) []string {
	return regexp.MustCompile(`http://127[^"#]*/-/link/[^"#]*`).FindAllString(listing, -1)
}

func TestOnlyRequestsForPackagesArePassedOn(t *testing.T) {
	for name, listing := range map[string]string{"python": "a/", "node": "@team%2fa", "golang": "a.example/a/@v/list"} {
		registry := newServer(t, httptest.NewServer, nil)
		relay := start(t, name, registry.URL+"/base", nil).URL().String()
		for _, path := range []string{
			"-/whoami", "-/npm/v1/tokens", "auth/team", "api/keys/", "..", "../", "%2e%2e/", "..%2fkeys", "a;x=/", "a/../../@v/list", "-/link/0/a",
		} {
			send(t, http.MethodGet, relay+path)
		}
		send(t, http.MethodPut, relay+listing)
		send(t, http.MethodPost, relay+listing)
		if body := send(t, http.MethodGet, relay+listing+"?query"); body != "" {
			t.Errorf("an error's text was passed on: %s", body)
		}
		registry.wantRequests(t, "/base/"+listing+" "+authorization)
	}
}

func TestLinksLeadThroughTheRelay(t *testing.T) {
	registry := newServer(t, httptest.NewServer, map[string]string{
		"/simple/a/": `<a data-x="1" HREF='../../files/a-1%2Bcpu.whl?s=1&amp;t=2#sha256=00'>`, "/files/a-1+cpu.whl": "wheel",
	})
	relay := start(t, "python", registry.URL+"/simple/", nil)
	listing := send(t, http.MethodGet, relay.URL().String()+"a/")
	if !strings.HasSuffix(listing, `/a-1+cpu.whl#sha256=00">`) {
		t.Fatalf("the name or the checksum is lost: %s", listing)
	}
	link := linksIn(strings.ReplaceAll(listing, "&#43;", "+"))[0]
	if got := send(t, http.MethodGet, link); got != "wheel" {
		t.Errorf("the file is %q", got)
	}
	send(t, http.MethodGet, link+".metadata")
	registry.wantRequests(t, "/simple/a/ "+authorization,
		"/files/a-1%2Bcpu.whl?s=1&t=2 "+authorization, "/files/a-1%2Bcpu.whl.metadata?s=1&t=2 "+authorization)
}

func TestAPublishersOwnFieldsAreNoLinks(t *testing.T) {
	registry := newServer(t, httptest.NewServer, map[string]string{
		"/a": `{"name": "a", "versions": {"1.0.0": {"tarball": "/keys", "repository": {"url": "/keys"}, "dist": {"tarball": "/a.tgz"}}}}`,
	})
	listing := send(t, http.MethodGet, start(t, "node", registry.URL, nil).URL().String()+"a")
	if links := linksIn(listing); len(links) != 1 || !strings.HasSuffix(links[0], "/a.tgz") {
		t.Errorf("the links are %q", links)
	}
}

func TestOtherServersGetNoCredentials(t *testing.T) {
	plain := newServer(t, httptest.NewServer, nil)
	secure := newServer(t, httptest.NewTLSServer, nil)
	registry := newServer(t, httptest.NewTLSServer, map[string]string{"/plain/": plain.URL + "/a", "/secure/": secure.URL + "/a"})
	authority := t.TempDir() + "/authority.pem"
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	askBoth := func(change func(*Options)) *Relay {
		relay := start(t, "python", registry.URL, func(o *Options) {
			o.Authorities = []string{authority}
			change(o)
		})
		send(t, http.MethodGet, relay.URL().String()+"plain/")
		send(t, http.MethodGet, relay.URL().String()+"secure/")
		return relay
	}

	ofHook := askBoth(func(o *Options) { o.Registry.FromConfig = true })
	plain.wantRequests(t)
	secure.wantRequests(t)
	if problems := ofHook.Problems(); len(problems) != 2 || !strings.Contains(problems[0], "install_net") {
		t.Errorf("the problems are %q", problems)
	}

	askBoth(func(*Options) {})
	plain.wantRequests(t)
	secure.wantRequests(t, "/a")

	askBoth(func(o *Options) { o.IsGranted = func(*url.URL) bool { return true } })
	plain.wantRequests(t, "/a")
}
