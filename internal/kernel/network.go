package kernel

import (
	"cmp"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"airsl/grants"
	"airsl/internal/paths"
)

// networkRules cover what it takes to look up a host and verify it. The certificate
// folders are named one by one, since their parents hold private keys.
func networkRules() []Rule {
	chosen := filepath.SplitList(os.Getenv("SSL_CERT_DIR"))
	rules := existing(FromNetwork, Read, append(chosen,
		os.Getenv("SSL_CERT_FILE"),
		"/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/host.conf", "/etc/gai.conf", "/etc/services",
		"/etc/ssl/certs", "/etc/ssl/certs/ca-certificates.crt", "/etc/ssl/cert.pem", "/etc/ssl/ca-bundle.pem",
		"/etc/pki/tls/certs", "/etc/pki/ca-trust/extracted", "/etc/ca-certificates",
		"/usr/share/ca-certificates", "/usr/local/share/ca-certificates",
	)...)
	for _, folder := range chosen {
		rules = append(rules, linkedCertificates(folder, rules)...)
	}
	return rules
}

// linkedCertificates returns a rule for each file that a link in folder leads to,
// unless one of covered holds it. Such a folder is usually nothing but links.
func linkedCertificates(folder string, covered []Rule) []Rule {
	var links []string
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type()&os.ModeSymlink != 0 {
			links = append(links, filepath.Join(folder, entry.Name()))
		}
	}
	return slices.DeleteFunc(resolved(FromNetwork, Read, links...), func(target Rule) bool {
		return !target.IsFile || slices.ContainsFunc(covered, func(r Rule) bool { return paths.Within(target.Path, r.Path) })
	})
}

// proxyPorts returns the ports of the proxies that the environment names for the granted hosts.
func proxyPorts(set grants.Set) []uint16 {
	var ports []uint16
	for _, endpoint := range set.List(grants.Net) {
		for _, scheme := range [...]string{"http", "https"} {
			proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: scheme, Host: endpoint}})
			if proxy == nil {
				continue
			}
			port, err := strconv.ParseUint(cmp.Or(proxy.Port(), defaultPort(proxy.Scheme)), 10, 16)
			if err == nil && !slices.Contains(ports, uint16(port)) {
				ports = append(ports, uint16(port))
			}
		}
	}
	return ports
}

func defaultPort(proxyScheme string) string {
	switch proxyScheme {
	case "http":
		return "80"
	case "https":
		return "443"
	}
	return "1080" // SOCKS
}
