package language

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"airsl/internal/term"
)

// Packages are a hook's extra packages. pre-commit puts them on the installer's command line,
// so configs have options among them.
type Packages struct {
	Names      []string // none starts with a dash
	Options    []string // those that reach nothing
	Registries []Registry
	// Hosts are those of the registries and of any package that is given by its URL, as HOST[:PORT].
	Hosts []string
}

// options are those that a language accepts among its packages.
type options struct {
	switches   []string          // with no value
	values     []string          // with one
	registries map[string]string // with a URL: the role of each
}

func (o options) parse(words []string) (Packages, error) {
	if slices.ContainsFunc(words, isUnprintable) {
		return Packages{}, errors.New("a package is empty, or has a control character")
	}
	var p Packages
	for len(words) > 0 {
		word := strings.TrimSpace(words[0])
		words = words[1:]
		if !strings.HasPrefix(word, "-") {
			p.Names = append(p.Names, word)
			p.addHostIn(word)
			continue
		}
		if slices.Contains(o.switches, word) {
			p.Options = append(p.Options, word)
			continue
		}

		option, value, hasValue := strings.Cut(word, "=")
		role, namesRegistry := o.registries[option]
		if !namesRegistry && !slices.Contains(o.values, option) {
			shown, _, _ := strings.Cut(term.WithoutLogins(word), "=")
			return Packages{}, fmt.Errorf("%s is no package, and no option that airsl passes on", term.Show(shown))
		}
		if !hasValue && len(words) > 0 {
			value, words = words[0], words[1:]
		}
		if !namesRegistry {
			p.Options = append(p.Options, option+"="+value)
			continue
		}
		registry, err := parseRegistry(role, value)
		if err != nil || !registry.IsRemote() {
			return Packages{}, fmt.Errorf("%s wants an http or https URL", option)
		}
		registry.FromConfig = true
		p.Registries = append(p.Registries, registry)
		p.Hosts = append(p.Hosts, registry.URL.Host)
	}
	return p, nil
}

func isUnprintable(word string) bool {
	return strings.TrimSpace(word) == "" || strings.ContainsFunc(word, unicode.IsControl)
}

// addHostIn adds the host of a package such as "name @ git+https://example.com/name".
func (p *Packages) addHostIn(name string) {
	before, after, ok := strings.Cut(name, "://")
	isOverHTTP := strings.HasSuffix(before, "http") || strings.HasSuffix(before, "https")
	if !ok || !isOverHTTP {
		return
	}
	authority, _, _ := strings.Cut(after, "/")
	if parsed, err := url.Parse("//" + authority); err == nil && parsed.Host != "" {
		p.Hosts = append(p.Hosts, parsed.Host)
	}
}
