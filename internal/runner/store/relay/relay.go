// Package relay stands between an installer and one registry, on loopback. It adds the user's
// credentials, proxy and certificates, so that no package's code sees them. It passes on only
// requests for listings and for the files that those link to, so that such code can neither
// publish with the credentials nor ask the registry to show them.
package relay

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"airsl/internal/toolchain/language"
)

const (
	// linksPath starts the path of a file that a listing linked to. No package has such a name.
	linksPath      = "-/link/"
	maxListingSize = 256 << 20
	maxProblems    = 4
)

// Options say what a Relay serves.
type Options struct {
	Registry language.Registry
	Protocol language.Protocol
	Pins     []string
	// Authorities are files of certificates to trust, besides the system's.
	Authorities []string
	// IsGranted reports whether the install may reach the server of a URL by itself.
	IsGranted func(*url.URL) bool
}

// A Relay is a running server.
type Relay struct {
	Options
	address string
	server  *http.Server
	client  *http.Client

	mu       sync.Mutex
	links    map[string]*url.URL // by digest
	problems []string
}

// Start starts a Relay, which the caller must close.
func Start(options Options) (*Relay, error) {
	upstream, err := newUpstream(options)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the relay: %w", err)
	}
	r := &Relay{Options: options, address: listener.Addr().String(), client: &http.Client{Transport: upstream}, links: map[string]*url.URL{}}
	r.server = &http.Server{Handler: r, ErrorLog: log.New(io.Discard, "", 0)}
	go r.server.Serve(listener) //nolint:errcheck // it ends by Close
	return r, nil
}

// Close ends every connection.
func (r *Relay) Close() {
	r.server.Close()
	r.client.CloseIdleConnections()
}

// URL returns the registry's URL for the installer.
func (r *Relay) URL() *url.URL { return &url.URL{Scheme: "http", Host: r.address, Path: "/"} }

// Problems returns what went wrong with the registry, a line each.
func (r *Relay) Problems() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.problems)
}

func (r *Relay) note(problem string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.problems) < maxProblems && !slices.Contains(r.problems, problem) {
		r.problems = append(r.problems, problem)
	}
}

func (r *Relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	target, resource := r.route(request.URL)
	onlyReads := request.Method == http.MethodGet || request.Method == http.MethodHead
	if !onlyReads || resource == language.Other {
		http.NotFound(w, request)
		return
	}
	response, err := r.ask(request, target, resource)
	if err != nil {
		r.fail(w, err)
		return
	}
	defer response.Body.Close()

	switch status := response.StatusCode; {
	case status >= http.StatusMultipleChoices: // its text could repeat the credentials
		if status != http.StatusNotFound && status != http.StatusGone {
			r.note(fmt.Sprintf("%s answered %d %s", response.Request.URL.Host, status, http.StatusText(status)))
		}
		w.WriteHeader(status)
	case resource == language.Listing:
		r.sendListing(w, response)
	default:
		sendFile(w, response)
	}
}

// route returns what a request stands for.
func (r *Relay) route(asked *url.URL) (*url.URL, language.Resource) {
	below := strings.TrimPrefix(asked.Path, "/")
	if rest, ok := strings.CutPrefix(below, linksPath); ok {
		return r.follow(rest)
	}
	if below == "" {
		return r.Registry.URL, r.Protocol.Classify(below)
	}
	return r.Registry.URL.JoinPath(asked.EscapedPath()), r.Protocol.Classify(below)
}

// follow returns the file for DIGEST/NAME. Beside a wheel may lie its metadata.
func (r *Relay) follow(link string) (*url.URL, language.Resource) {
	const metadata = ".metadata"
	digest, name, _ := strings.Cut(link, "/")
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.links[digest]
	if known == nil {
		return nil, language.Other
	}
	target := *known
	if name == path.Base(target.Path)+metadata {
		target.RawPath = target.EscapedPath() + metadata
		target.Path += metadata
	}
	return &target, language.File
}

// relink returns the relay's own URL for a link on a page. It keeps the file's name and the
// checksum after it, which installers read.
func (r *Relay) relink(page *url.URL, link string) string {
	target, err := page.Parse(link)
	if err != nil {
		return ""
	}
	own := r.URL()
	own.Fragment, target.Fragment = target.Fragment, ""
	sum := sha256.Sum256([]byte(target.String()))
	digest := hex.EncodeToString(sum[:8])
	own.Path += linksPath + digest + "/" + path.Base(target.Path)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.links[digest] = target
	return own.String()
}

func (r *Relay) ask(from *http.Request, target *url.URL, resource language.Resource) (*http.Response, error) {
	request, err := http.NewRequestWithContext(from.Context(), from.Method, target.String(), nil)
	if err != nil {
		return nil, err
	}
	copyHeaders(request.Header, from.Header, "Accept", "User-Agent")
	if resource == language.Listing {
		request.Method = http.MethodGet
		r.Protocol.Negotiate(request.Header)
	} else {
		copyHeaders(request.Header, from.Header, "Range")
		request.Header.Set("Accept-Encoding", "identity") // or a .tar.gz may arrive unpacked
	}
	return r.client.Do(request)
}

func (r *Relay) sendListing(w http.ResponseWriter, response *http.Response) {
	page := response.Request.URL
	listing, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxListingSize))
	if err == nil {
		listing, err = r.Protocol.Rewrite(listing, r.Pins, func(link string) string { return r.relink(page, link) })
	}
	if err != nil {
		r.fail(w, fmt.Errorf("reading a listing from %s: %w", page.Host, err))
		return
	}
	copyHeaders(w.Header(), response.Header, "Content-Type")
	_, _ = w.Write(listing) // the installer may have gone
}

func sendFile(w http.ResponseWriter, response *http.Response) {
	copyHeaders(w.Header(), response.Header, "Content-Type", "Content-Length", "Content-Range", "Accept-Ranges")
	w.WriteHeader(response.StatusCode)
	if _, err := io.Copy(w, response.Body); err != nil {
		panic(http.ErrAbortHandler) // so that a part is not taken for the whole
	}
}

// fail tells the user the cause, and the installer only that there is one.
func (r *Relay) fail(w http.ResponseWriter, err error) {
	if withURL, ok := errors.AsType[*url.Error](err); ok { // its path or query may be a secret
		err = withURL.Err
	}
	if !errors.Is(err, context.Canceled) {
		r.note(err.Error())
	}
	if isPermanent(err) {
		w.WriteHeader(http.StatusFailedDependency)
		return
	}
	w.WriteHeader(http.StatusBadGateway) // which installers try again
}

// isPermanent reports whether a second try would fare no better, as when the machine is offline.
func isPermanent(err error) bool {
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	failed, isOfNetwork := errors.AsType[*net.OpError](err)
	isUnreachable := isOfNetwork && failed.Op == "dial" && !failed.Timeout()
	return isUntrusted || isUnreachable || errors.Is(err, errNotFollowed)
}

func copyHeaders(to, from http.Header, names ...string) {
	for _, name := range names {
		if value := from.Get(name); value != "" {
			to.Set(name, value)
		}
	}
}
