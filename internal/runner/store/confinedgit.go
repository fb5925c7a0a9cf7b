package store

import (
	"context"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"airsl/internal/term"
	"airsl/internal/toolchain/language"
)

// confinedGitVariables keep git from the system's settings, which may hold credentials.
var confinedGitVariables = [...]string{"GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0"}

// A gitMirror is a url.BASE.insteadOf setting.
type gitMirror struct {
	base   *url.URL
	prefix string
}

// standsForAny reports whether m is the mirror of one of these hosts, each as HOST[:PORT].
// An install's own code can reach a mirror too, and to name a package takes no approval.
func (m gitMirror) standsForAny(hosts []string) bool {
	mirrored, err := url.Parse(m.prefix)
	if err != nil {
		return false
	}
	isMirrored := func(host string) bool { return (&url.URL{Host: host}).Hostname() == mirrored.Hostname() }
	mirrorsAll := m.prefix == "https://"
	return mirrorsAll || slices.ContainsFunc(hosts, isMirrored)
}

// gitMirrors returns the user's that lead to a web server and hold no login. No repository's
// settings count, since git is told to look for one in the folder noRepo.
func gitMirrors(ctx context.Context, git, noRepo string) []gitMirror {
	settings, _ := bareRepo{program: git, dir: noRepo}.git(ctx, "config", "--null", "--get-regexp", `^url\..*\.insteadof$`) // it fails if there is none
	var mirrors []gitMirror
	for setting := range strings.SplitSeq(settings, "\x00") {
		key, prefix, _ := strings.Cut(setting, "\n")
		base, err := url.Parse(strings.TrimSuffix(strings.TrimPrefix(key, "url."), ".insteadof"))
		isWebServer := err == nil && (base.Scheme == "http" || base.Scheme == "https")
		if isWebServer && base.User == nil {
			mirrors = append(mirrors, gitMirror{base, prefix})
		}
	}
	return mirrors
}

// useMirrors lets b reach them, and returns the options that tell git of them.
func (b *sandbox) useMirrors(mirrors []gitMirror) (options []string) {
	for _, m := range mirrors {
		b.hosts = append(b.hosts, m.base.Host)
		options = append(options, "-c", "url."+m.base.String()+".insteadOf="+m.prefix)
	}
	return options
}

// offerGit puts git on the PATH of an install, with the mirrors for its packages. It takes a
// script, since builds clear git's variables, and git stops at a file that it may not read.
func (b *sandbox) offerGit(ctx context.Context, git string, packages []string) error {
	if git == "" {
		return nil
	}
	command := []string{git}
	if names := strings.Join(packages, "\n"); strings.Contains(names, "git+") {
		isUnused := func(m gitMirror) bool { return !strings.Contains(names, "git+"+m.prefix) || !m.standsForAny(b.hosts) }
		command = append(command, b.useMirrors(slices.DeleteFunc(gitMirrors(ctx, git, b.entry.scratch()), isUnused))...)
	}
	script := "#!/bin/sh\n" + strings.Join(confinedGitVariables[:], " ") + " exec"
	for _, word := range command {
		script += " " + term.QuoteForSh(word)
	}
	dir := b.entry.scratch() + "/bin"
	b.read = append(b.read, language.FilesOf(git)...)
	b.path = slices.Insert(b.path, 0, dir)
	return errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(dir+"/git", []byte(script+` "$@"`+"\n"), 0o700))
}
