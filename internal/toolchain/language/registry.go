package language

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// Settings say where a user's packages come from.
type Settings struct {
	Registries []Registry
	// Authorities are files of certificates to trust, besides the system's.
	Authorities []string
	// Variables, as NAME=value, and Hosts, as HOST[:PORT], are what else the installer gets. They hold no secret.
	Variables, Hosts []string
}

// A Registry is a server of packages, or a folder of them.
type Registry struct {
	// Role is what the installer is to use it for, in the installer's own words.
	Role string
	// URL has no user or password. It is nil for a role that takes none.
	URL *url.URL
	// Authorization is the value of that header, or "".
	Authorization string
	// CertificateFile and KeyFile hold the user's TLS client certificate, if there is one.
	CertificateFile, KeyFile string
	// Proxy is the one that the package manager's own settings name, or nil for the environment's.
	Proxy *url.URL
	// SkipsVerification says that the user has turned off the check of its certificate.
	SkipsVerification bool
	// FromConfig says that a hook named it, and not the user.
	FromConfig bool
}

// IsRemote reports whether r is a server.
func (r Registry) IsRemote() bool { return r.URL != nil && r.URL.Scheme != "file" }

// String returns r's role and place, and no secret.
func (r Registry) String() string {
	if r.URL == nil {
		return r.Role
	}
	return r.Role + " " + r.URL.String()
}

// newRegistry takes the credentials from the URL, or else from the user's netrc file. Its
// errors don't repeat the URL, which may hold a password.
func newRegistry(role, location string) (Registry, error) {
	r, err := parseRegistry(role, location)
	if err != nil {
		return Registry{}, err
	}
	return r.WithNetrc(), nil
}

func parseRegistry(role, location string) (Registry, error) {
	if rest, ok := strings.CutPrefix(location, "~/"); ok {
		location = home() + "/" + rest
	}
	if filepath.IsAbs(location) {
		return Registry{Role: role, URL: &url.URL{Scheme: "file", Path: location}}, nil
	}
	parsed, err := url.Parse(location)
	if err != nil || !isWeb(parsed) && parsed.Scheme != "file" {
		return Registry{}, errors.New("want an http or https URL, or an absolute path")
	}
	r := Registry{Role: role, URL: parsed}
	if user := parsed.User; user != nil {
		password, _ := user.Password()
		r.Authorization = basic(user.Username(), password)
		parsed.User = nil
	}
	return r, nil
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" }

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// WithNetrc returns r with the login that the user's netrc file has for its host, unless it has one.
// The file's default entry is left alone, since it would go to any host that a config names.
func (r Registry) WithNetrc() Registry {
	if r.Authorization != "" || !r.IsRemote() {
		return r
	}
	words := strings.Fields(paths.ReadText(cmp.Or(os.Getenv("NETRC"), home()+"/.netrc")))
	entry := map[string]string{}
	isWanted := false
	for i := 0; i+1 < len(words) && words[i] != "default"; i++ {
		switch key, value := words[i], strings.Trim(words[i+1], `"`); key {
		case "machine":
			isWanted = len(entry) == 0 && value == r.URL.Hostname()
			i++
		case "login", "password":
			if isWanted {
				entry[key] = value
			}
			i++
		}
	}
	if len(entry) > 0 {
		r.Authorization = basic(entry["login"], entry["password"])
	}
	return r
}

// proxyFor returns proxy as a URL, or nil if r is among the domains in exempt or in NO_PROXY.
func proxyFor(r Registry, proxy, exempt string) *url.URL {
	if proxy == "" || proxy == "null" || proxy == "false" {
		return nil
	}
	for domain := range strings.SplitSeq(cmp.Or(exempt, os.Getenv("NO_PROXY"), os.Getenv("no_proxy")), ",") {
		domain = strings.TrimLeft(domain, " *.")
		if domain != "" && strings.HasSuffix("."+r.URL.Hostname(), "."+domain) {
			return nil
		}
	}
	if !strings.Contains(proxy, "://") {
		proxy = "http://" + proxy
	}
	parsed, _ := url.Parse(proxy) // nil for what is no URL
	return parsed
}

// Replace returns registries with more, each in place of any that had its role alone.
func Replace(registries, more []Registry) []Registry {
	all := slices.Clone(registries)
	for _, r := range more {
		if isSole := r.Role == mainIndex || r.Role == mainRegistry; isSole {
			all = slices.DeleteFunc(all, func(other Registry) bool { return other.Role == r.Role })
		}
		all = append(all, r)
	}
	return all
}

// CertificateVariables name files of certificates, for the programs that an install starts.
var CertificateVariables = [...]string{"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS"}

// readLines returns the lines of a small settings file, or none.
func readLines(path string) []string {
	text := strings.TrimPrefix(paths.ReadText(path), "\ufeff")
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}
