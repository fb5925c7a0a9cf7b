package store

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"airsl/grants"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// A Source names a repository at a rev, as a config does.
type Source struct {
	URL string // https, ssh or a path
	Rev string
	// Net are more hosts that its submodules may come from.
	Net []string
}

// Check returns an error if git could take the URL or the rev for anything else.
func (src Source) Check() error {
	if err := checkURL(src.URL); err != nil {
		return fmt.Errorf("repo %s: %w", term.Show(term.WithoutLogins(src.URL)), err)
	}
	if !isRev(src.Rev) {
		return fmt.Errorf("rev %s is no tag, branch or commit", term.Show(src.Rev))
	}
	return grants.Validate(grants.Net, src.Net)
}

// String returns the URL and the rev, without any password.
func (src Source) String() string { return term.WithoutLogins(src.URL) + " " + src.Rev }

func checkURL(location string) error {
	errForm := errors.New("want an https or ssh URL, or a path")
	if location == "" || location[0] == '-' || strings.ContainsFunc(location, unicode.IsControl) {
		return errForm
	}
	if isPath(location) {
		return nil
	}
	scheme, rest, _ := strings.Cut(location, ":")
	if strings.HasPrefix(rest, ":") { // as in ext::COMMAND
		return errForm
	}
	server := scheme // of ssh's short form, USER@HOST:PATH
	if strings.HasPrefix(rest, "//") {
		parsed, err := url.Parse(location)
		if err == nil && (scheme == "http" || scheme == "git") {
			return fmt.Errorf("anyone on the way could change what %s brings; use https or ssh", scheme)
		}
		if err != nil || !slices.Contains([]string{"https", "ssh", "file"}, scheme) {
			return errForm
		}
		server = parsed.User.Username() + "@" + parsed.Host
	}
	if strings.HasPrefix(server, "-") || strings.Contains(server, "@-") { // ssh would take it for an option
		return errForm
	}
	return nil
}

// isPath follows git, for which a colon before any slash starts a remote's path.
func isPath(location string) bool {
	before, _, hasColon := strings.Cut(location, ":")
	return !hasColon || strings.Contains(before, "/")
}

// isRev leaves out all that has a meaning in a refspec, in a revision or as an option.
func isRev(rev string) bool {
	isSpecial := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(` ~^:?*[\`, r) }
	if rev == "" || len(rev) > paths.MaxLength || strings.ContainsAny(rev[:1], "-+./") {
		return false
	}
	return !strings.ContainsFunc(rev, isSpecial) && !strings.Contains(rev, "..") && !strings.Contains(rev, "@{")
}

// isHash reports whether rev could be a commit's name, or the start of one.
func isHash(rev string) bool {
	const minLength = 4
	return len(rev) >= minLength && strings.Trim(rev, "0123456789abcdef") == ""
}

func isCommit(text string) bool { return len(text) == 40 && isHash(text) }

// locate returns src's URL as it means the same from any folder.
func (s *Store) locate(src Source) string {
	if !isPath(src.URL) {
		return src.URL
	}
	if paths.IsHomeRelative(src.URL) {
		return filepath.Join(os.Getenv("HOME"), src.URL[1:])
	}
	return filepath.Clean(paths.Join(s.options.Project, src.URL))
}

// checkLocation refuses a path in the project that a pull could lead to another repository, by a link or
// a file that git follows. No pull can make a .git.
func (s *Store) checkLocation(location string) error {
	if !isPath(location) || !paths.Within(location, s.options.Project) {
		return nil
	}
	if target, _ := paths.Real(location); target != location || !paths.Exists(location+"/.git") {
		return errors.New("a path in the project must be a folder with a .git, and no link; name the repository by its real path")
	}
	return nil
}
