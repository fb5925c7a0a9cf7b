package tests

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestHTTPSTrustsAFolderOfLinks(t *testing.T) {
	s := newSite(t, (*httptest.Server).StartTLS)
	links, between := t.TempDir(), filepath.Join(t.TempDir(), "between.pem")
	if err := errors.Join(
		os.Symlink(s.certificateFile(t), between),
		os.Symlink(between, filepath.Join(links, "1a2b3c4d.0")),
		os.Symlink("gone", filepath.Join(links, "dangling.0")),
	); err != nil {
		t.Fatal(err)
	}
	runHTTP(t, fmt.Sprintf(`print(http.get(%q).status)`, s.URL), []string{"SSL_CERT_DIR=" + links}, "--allow-net", s.host).
		wantOutput(t, "418\n")
}

// newProxy starts a proxy that answers plain requests itself, and leads every tunnel to one site.
func newProxy(t *testing.T, tunnelTo *site) (url string, requests *atomic.Int32) {
	t.Helper()
	requests = new(atomic.Int32)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.Method != http.MethodConnect {
			fmt.Fprint(w, "proxy got ", r.RequestURI)
			return
		}
		far, err := net.Dial("tcp", tunnelTo.host)
		if err != nil {
			t.Error(err)
			return
		}
		defer far.Close()
		near, _, _ := http.NewResponseController(w).Hijack()
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near) }()
		_, _ = io.Copy(near, far)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, requests
}

func TestHTTPUsesTheProxyAndJudgesTheRealHost(t *testing.T) {
	plain, secure := plainSite(t), newSite(t, (*httptest.Server).StartTLS)
	proxy, requests := newProxy(t, secure)
	env := []string{"HTTP_PROXY=" + proxy, "HTTPS_PROXY=" + proxy, "NO_PROXY=", "no_proxy=", "SSL_CERT_FILE=" + secure.certificateFile(t)}
	// Go's proxy rules pass over 127.0.0.1 and localhost, but not this way to reach the loopback.
	byName := strings.NewReplacer("127.0.0.1", "0.0.0.0").Replace
	host := byName(plain.host)
	get := fmt.Sprintf(`print(http.get("http://%s/a").body)`, host)

	runHTTP(t, get, env, "--allow-net", strings.TrimPrefix(proxy, "http://")).wantFailure(t, "outside the net grants")
	runHTTP(t, fmt.Sprintf(`http.get(%q)`, proxy), env, "--allow-net", host).wantFailure(t, "outside the net grants")
	runHTTP(t, get, append(env, "NO_PROXY=0.0.0.0"), "--allow-net", host).wantOutput(t, "GET|/a|||\n")
	if requests.Load() != 0 {
		t.Error("a request reached the proxy")
	}

	runHTTP(t, get, env, "--allow-net", host).wantOutput(t, "proxy got http://"+host+"/a\n")
	// The tunnel opens, and the site's certificate is still held against the URL's host.
	runHTTP(t, fmt.Sprintf(`http.get(%q)`, byName(secure.URL)), env, "--allow-net", byName(secure.host)).
		wantFailure(t, "not 0.0.0.0")
	if requests.Load() != 2 {
		t.Errorf("the proxy got %d requests, want 2", requests.Load())
	}
}
