package relay

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"airsl/internal/paths"
)

var errNotFollowed = errors.New("refused to follow")

// An upstream sends a relay's requests, each redirect among them.
type upstream struct {
	Options
	// own is for the registry's server, and others for those that it links or redirects to.
	own, others *http.Transport
}

func newUpstream(options Options) (*upstream, error) {
	registry := options.Registry
	others := http.DefaultTransport.(*http.Transport).Clone()
	others.MaxIdleConnsPerHost = 16
	others.ResponseHeaderTimeout = 5 * time.Minute // a mirror may first have to fetch the file
	others.TLSClientConfig = &tls.Config{}
	if registry.URL.Scheme == "https" {
		others.TLSClientConfig.RootCAs = authorities(options.Authorities)
	}
	if registry.Proxy != nil {
		others.Proxy = http.ProxyURL(registry.Proxy)
	}

	own := others.Clone()
	own.TLSClientConfig.InsecureSkipVerify = registry.SkipsVerification
	if registry.CertificateFile != "" {
		certificate, err := tls.LoadX509KeyPair(registry.CertificateFile, registry.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("the client certificate for %s: %w", registry.URL.Host, err)
		}
		own.TLSClientConfig.Certificates = []tls.Certificate{certificate}
	}
	return &upstream{options, own, others}, nil
}

// authorities returns the system's certificates with those in files.
func authorities(files []string) *x509.CertPool {
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		pool.AppendCertsFromPEM([]byte(paths.ReadText(file)))
	}
	return pool
}

// RoundTrip gives the credentials to the registry's own server alone.
func (u *upstream) RoundTrip(request *http.Request) (*http.Response, error) {
	transport, target := u.others, request.URL
	switch registry := u.Registry; {
	case target.Scheme == registry.URL.Scheme && target.Host == registry.URL.Host:
		transport = u.own
		if registry.Authorization != "" {
			request = request.Clone(request.Context())
			request.Header.Set("Authorization", registry.Authorization)
		}
	case !u.mayFollow(target):
		return nil, fmt.Errorf("%w %s to %s; allow it with install_net = %[3]q", errNotFollowed, registry.URL.Host, target.Host)
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("can't reach %s: %w", target.Host, err)
	}
	return response, nil
}

// mayFollow reports whether the registry may send the relay to another server. The user's own
// may keep its files on any secure one, as PyPI does. A hook's has only what was approved.
func (u *upstream) mayFollow(target *url.URL) bool {
	return u.IsGranted(target) || target.Scheme == "https" && !u.Registry.FromConfig
}

// CloseIdleConnections is what http.Client's method of that name calls.
func (u *upstream) CloseIdleConnections() {
	u.own.CloseIdleConnections()
	u.others.CloseIdleConnections()
}
