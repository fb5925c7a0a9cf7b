package git

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// IsSafePath reports whether a path from the top of a work tree stays in it, and out of
// every git folder. git adds no other, but a commit that was made by other means may hold any.
func IsSafePath(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." || name == ".." {
			return false
		}
		for windowsName := range strings.SplitSeq(name, `\`) {
			if spellsDotGit(windowsName) {
				return false
			}
		}
	}
	return true
}

// EntersDotGit reports whether a relative path is a .git, or leads through one.
func EntersDotGit(path string) bool { return slices.Contains(strings.Split(path, "/"), ".git") }

// spellsDotGit reports whether some file system takes the name for ".git".
func spellsDotGit(name string) bool {
	if name != "" && name[0] < utf8.RuneSelf && !strings.Contains(".gG", name[:1]) { // most names, and each commit tests all
		return false
	}
	name = strings.Map(dropIgnorable, name)
	name, _, _ = strings.Cut(name, ":")  // a stream, on NTFS
	name = strings.TrimRight(name, ". ") // which Windows drops
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, "git~1")
}

// dropIgnorable drops the characters that HFS+ leaves out when it compares names.
func dropIgnorable(c rune) rune {
	switch {
	case '\u200c' <= c && c <= '\u200f', '\u202a' <= c && c <= '\u202e', '\u206a' <= c && c <= '\u206f', c == '\ufeff':
		return -1
	}
	return c
}
