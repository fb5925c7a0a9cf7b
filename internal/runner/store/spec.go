package store

import (
	"fmt"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/term"
	"airsl/internal/toolchain/language"
)

// A Spec says what a hook needs installed.
type Spec struct {
	Repo     Repo // the zero Repo for a hook of the project's own
	Language string
	Version  string // its language_version
	Packages []string
	Net      []string // its install_net
	// Unconfined says that the hook is approved to run without a sandbox. So may its install, on
	// a system that has none.
	Unconfined bool
}

// Installs reports whether a hook in that language gets an Environment.
func Installs(languageName string) bool { return language.Named(languageName) != nil }

// Check returns an error for a Spec that is wrong on any machine.
func (spec Spec) Check() error {
	_, _, err := spec.parse()
	return err
}

func (spec Spec) parse() (language.Language, language.Packages, error) {
	l := language.Named(spec.Language)
	if l == nil {
		return nil, language.Packages{}, fmt.Errorf("airsl can't install hooks in the language %s", term.Show(spec.Language))
	}
	if err := language.CheckVersion(spec.Version); err != nil {
		return nil, language.Packages{}, err
	}
	packages, err := l.Parse(spec.Packages)
	if err != nil {
		return nil, language.Packages{}, err
	}
	if slices.Contains(packages.Hosts, grants.Wildcard) {
		return nil, language.Packages{}, fmt.Errorf("a package's URL has the host %s", grants.Wildcard)
	}
	return l, packages, grants.Validate(grants.Net, slices.Concat(spec.Net, packages.Hosts))
}

// Hosts returns what the install may reach besides the user's registries and GitHub, sorted: its
// install_net, and the hosts that its packages name. These need approval. So does a registry on
// GitHub, since the relay gives a registry the user's login.
func (spec Spec) Hosts() []string {
	_, packages, _ := spec.parse() // a Spec that is wrong is never installed
	hosts := slices.DeleteFunc(packages.Hosts, func(host string) bool { return slices.Contains(githubHosts[:], host+":443") })
	for _, registry := range packages.Registries {
		hosts = append(hosts, registry.URL.Host)
	}
	return sortedSet(slices.Concat(spec.Net, hosts))
}

// Registries returns those that its packages name, each with its role. Each needs approval even on a host that
// has it, since the relay reads a registry's pages with the user's login.
func (spec Spec) Registries() []string {
	_, packages, _ := spec.parse() // a Spec that is wrong is never installed
	var named []string
	for _, registry := range packages.Registries {
		named = append(named, registry.String())
	}
	return named
}

// String names spec for the user, without any password.
func (spec Spec) String() string {
	const shownPackages = 3
	var parts []string
	if spec.Repo.URL != "" {
		parts = []string{spec.Repo.String()}
	}
	for _, name := range spec.Packages[:min(len(spec.Packages), shownPackages)] {
		parts = append(parts, term.WithoutLogins(name))
	}
	if more := len(spec.Packages) - shownPackages; more > 0 {
		parts = append(parts, fmt.Sprintf("%d more", more))
	}
	if parts == nil {
		return "an empty " + spec.Language + " environment"
	}
	return strings.Join(parts, ", ") + " (" + spec.Language + ")"
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
