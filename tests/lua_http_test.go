package tests

import (
	"compress/gzip"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

// site is a loopback server that counts the requests that reach it.
type site struct {
	*httptest.Server
	host string
	hits atomic.Int32
}

func newSite(t *testing.T, start func(*httptest.Server)) *site {
	t.Helper()
	s := &site{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.hits.Add(1)
		serveTestPage(w, r)
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	start(s.Server)
	t.Cleanup(s.Close)
	s.host = s.Listener.Addr().String()
	return s
}

func plainSite(t *testing.T) *site { return newSite(t, (*httptest.Server).Start) }

// certificateFile saves the certificate of a site that serves TLS.
func (s *site) certificateFile(t *testing.T) string {
	t.Helper()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
	return filepath.Join(scratch(t, map[string]string{"ca.pem": string(certificate)}), "ca.pem")
}

func serveTestPage(w http.ResponseWriter, r *http.Request) {
	endless := func(to io.Writer) {
		for zeros, err := make([]byte, 1<<16), error(nil); err == nil; {
			_, err = to.Write(zeros)
		}
	}
	switch r.URL.Path {
	case "/redirect":
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	case "/endless":
		endless(w)
	case "/endless.gz":
		w.Header().Set("Content-Encoding", "gzip")
		endless(gzip.NewWriter(w))
	case "/stalled-body":
		w.(http.Flusher).Flush()
		fallthrough
	case "/stalled":
		<-r.Context().Done()
	case "/cut":
		w.Header().Set("Content-Length", "100")
	default:
		body, _ := io.ReadAll(r.Body)
		_, password, _ := r.BasicAuth()
		w.Header()["X-Twice"] = []string{"a", "b"}
		w.WriteHeader(http.StatusTeapot)
		fmt.Fprintf(w, "%s|%s|%s|%s|%s", r.Method, r.RequestURI, r.Header.Get("X-Note"), password, body)
	}
}

// runHTTP runs code with the module in the local http, and extra variables set.
func runHTTP(t *testing.T, code string, env []string, flags ...string) result {
	t.Helper()
	cmd := exec.Command(airsl, append(append([]string{"run"}, flags...), "hook.lua")...)
	cmd.Dir = scratch(t, map[string]string{"hook.lua": "local http = airsstack.http " + code})
	cmd.Env = append(os.Environ(), env...)
	return finish(t, cmd)
}

func TestHTTPReachesAGrantedHost(t *testing.T) {
	s := plainSite(t)
	byName := strings.Replace(s.host, "127.0.0.1", "localhost", 1)
	runHTTP(t, fmt.Sprintf(`
		local r = http.get("http://%s/a?b=c d")
		print(r.status, r.headers["x-twice"], r.body)
		print(http.request({ url = "http://me:pw@%[1]s/", headers = { ["x-note"] = 1 }, body = "\0\255" }).body)
		print(http.only("%[2]s").request({ url = "http://%[2]s/", method = "put" }).body)`, s.host, byName),
		nil, "--allow-net", s.host, "--allow-net", byName,
	).wantOutput(t, "418\ta, b\tGET|/a?b=c%20d|||\nPOST|/|1|pw|\x00\xff\nPUT|/|||\n")
}

func TestHTTPSIsVerified(t *testing.T) {
	s := newSite(t, (*httptest.Server).StartTLS)
	code := fmt.Sprintf(`print(http.get(%q).status)`, s.URL)
	runHTTP(t, code, nil, "--allow-net", s.host).wantFailure(t, "certificate")

	trust := []string{"SSL_CERT_FILE=" + s.certificateFile(t)}
	otherName := strings.NewReplacer("127.0.0.1", "localhost")
	runHTTP(t, otherName.Replace(code), trust, "--allow-net", otherName.Replace(s.host)).wantFailure(t, "certificate")
	if s.hits.Load() != 0 {
		t.Error("a request went to a server that was not verified")
	}
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes its certificates from SSL_CERT_FILE")
	}
	runHTTP(t, code, trust, "--allow-net", s.host).wantOutput(t, "418\n")
}

func TestHTTPReachesNothingElse(t *testing.T) {
	granted, other := plainSite(t), plainSite(t)
	fill := strings.NewReplacer("GRANTED", granted.host, "OTHER", other.host).Replace
	// With the kernel layer off, these hold by the checks in Go alone.
	flags := []string{"--sandbox", "off", "--allow-net", granted.host}
	for code, want := range map[string]string{
		`http.get("http://OTHER/token")`:                                         "http.get denied: OTHER is outside the net grants",
		`http.get("http://GRANTED@OTHER/token")`:                                 "allow it with --allow-net OTHER",
		`http.get("http://OTHER#@GRANTED/token")`:                                "denied",
		`http.get("http://OTHER\\@GRANTED/token")`:                               "bad URL",
		`http.get("http://GRANTED/token\r\nX: y")`:                               "bad URL",
		`http.get("file://" .. airsstack.path.absolute("hook.lua"))`:             "must start with http:// or https://",
		`http.get("http:///token")`:                                              "names no host",
		`http.get("http://127.0.0.1:99999/token")`:                               "from 1 to 65535",
		`http.get((("http://GRANTED/"):gsub("127", "\u{ff11}27")))`:              "must be ASCII",
		`http.only("OTHER").get("http://OTHER/")`:                                "denied",
		`http.only().get("http://GRANTED/")`:                                     "of the http.only handle",
		`http.only().only("GRANTED").get("http://GRANTED/")`:                     "denied",
		`airsstack.sandbox.run({}, function() http.get("http://GRANTED/") end)`:  "of the sandbox.run block",
		`http.request{url = "http://GRANTED/", headers = {a = "token\r\nb: c"}}`: "invalid header field value",
		`http.request{url = "http://GRANTED/", headers = {["a\r\nb"] = "c"}}`:    "invalid header field name",
		`http.request{url = "http://GRANTED/", headers = {host = "OTHER"}}`:      "header can't be set",
		`http.request{url = "http://GRANTED/", method = "GET / HTTP/1.1\r\n"}`:   "invalid method",
		`http.request{url = "http://GRANTED/", method = "connect"}`:              "CONNECT is not allowed",
	} {
		got := runHTTP(t, fill(code), nil, flags...)
		got.wantFailure(t, fill(want))
		if strings.Contains(got.stderr, "token") {
			t.Errorf("%s shows a secret: %s", code, got.stderr)
		}
	}
	if granted.hits.Load() != 0 {
		t.Error("a refused request was sent")
	}

	runHTTP(t, fill(`local r = http.get("http://GRANTED/redirect?to=http://OTHER/") print(r.status, r.headers.location)`), nil, flags...).
		wantOutput(t, fill("302\thttp://OTHER/\n"))
	if other.hits.Load() != 0 {
		t.Error("a request reached the other server")
	}
}

func TestHTTPStaysWithinTheCeilings(t *testing.T) {
	s := plainSite(t)
	get := func(path string, flags ...string) result {
		return runHTTP(t, fmt.Sprintf(`http.get(%q)`, s.URL+path), nil, append(flags, "--allow-net", s.host)...)
	}
	get("/endless", "--memory-limit", "8MiB").wantFailure(t, "--memory-limit")
	get("/endless.gz", "--memory-limit", "8MiB").wantFailure(t, "--memory-limit")
	get("/stalled", "--timeout", "100ms").wantFailure(t, "--timeout")
	get("/cut").wantFailure(t, "unexpected EOF")
	for _, path := range []string{"/stalled", "/stalled-body"} {
		runHTTP(t, fmt.Sprintf(`print(pcall(http.request, { url = %q, timeout = 0.05 }))`, s.URL+path), nil, "--allow-net", s.host).
			wantOutput(t, "false\thook.lua:1: http.request: timed out\n")
	}
}

func TestABlockWithoutNetKeepsItsChildOffline(t *testing.T) {
	if !strings.Contains(airslIn(t, ".", "", "doctor", "--json").stdout, `"seccomp": true`) {
		t.Skip("this system has no seccomp")
	}
	s := plainSite(t)
	child := filepath.Join(scratch(t, map[string]string{"child.lua": fmt.Sprintf(`airsstack.http.get(%q)`, s.URL)}), "child.lua")
	code := fmt.Sprintf(`local function fetch() print(airsstack.proc.run({ %q, "--policy", "trusted", %q }).status) end `, airsl, child)
	flags := []string{"--allow-net", s.host, "--allow-exec", airsl, "--allow-read", child}
	runHTTP(t, code+fmt.Sprintf(`airsstack.sandbox.run({ exec = { %q }, read = { %q } }, fetch)`, airsl, child), nil, flags...).wantOutput(t, "1\n")
	if s.hits.Load() != 0 {
		t.Error("the child reached the server")
	}
	runHTTP(t, code+"fetch()", nil, append(flags, "--allow-child-sockets")...).wantOutput(t, "0\n")
}
