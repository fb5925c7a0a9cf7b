package kernel

import (
	"io/fs"
	"os"
	"slices"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/paths"
)

// ChildLayer returns what a child that is started with the authority set may reach.
// Landlock can't cut the protected files out of a write rule, so the layer is
// applied in one of three forms: Watched, Unwatched or ReadOnly.
func (b *Baseline) ChildLayer(set grants.Set, isGit bool) Layer {
	layer := Layer{AnyPort: set.ChildSockets(), Refused: Escapes | Peeking | Metadata | Groups | Observing}
	if !set.ChildSockets() {
		layer.Refused |= Sockets
	}

	// Execute comes with Read because the loader runs any file that it can read.
	// git reads back all that it writes, so it could not use a bare write grant.
	writable := Write
	if isGit {
		writable |= Read | Execute
	}
	for _, path := range grantedPaths(set, grants.Read) {
		layer.Rules = append(layer.Rules, grantRules(path, Read|Execute, b.TopLevel)...)
	}
	for _, path := range grantedPaths(set, grants.Write) {
		layer.Rules = append(layer.Rules, grantRules(path, writable, b.TopLevel)...)
	}
	layer.Rules = withhold(append(layer.Rules, b.rules(set, isGit)...), set.Withheld())
	return layer
}

// Watched returns l for a child with a warden, which does all its writing for it.
func (l Layer) Watched() Layer {
	l.Refused |= Watched
	return l.withoutWrite(FromGrant, FromTemp, FromPrivate)
}

// ReadOnly returns l for a child that needs to write only in its own folders.
func (l Layer) ReadOnly() Layer { return l.withoutWrite(FromGrant) }

// Unwatched returns l for a child with no warden. Each write grant becomes rules,
// entry by entry, for all that is in it now but the protected files.
func (l Layer) Unwatched(set grants.Set) Layer {
	split := l.ReadOnly()
	for _, rule := range l.Rules {
		if rule.Source != FromGrant || rule.Rights&Write == 0 {
			continue
		}
		if info, err := os.Lstat(rule.Path); err == nil {
			places, _ := unprotected(set, rule.Path, info.Mode(), git.Enclosing(rule.Path).GitDir != "")
			for _, path := range places {
				split.Rules = append(split.Rules, Rule{Path: path, Rights: Write, Source: FromGrant})
			}
		}
	}
	return split
}

// unprotected returns the fewest paths that cover all that set may write at or
// below path, and whether that is the whole of it. In a work tree any folder may hold
// a protected name, so all are searched. Elsewhere that could mean the whole disk.
func unprotected(set grants.Set, path string, kind fs.FileMode, inWorkTree bool) (places []string, whole bool) {
	if kind.IsRegular() {
		_, whole = set.Guess(grants.Write, path)
	} else {
		_, err := set.CheckTree(path)
		whole = err == nil
	}
	inWorkTree = inWorkTree || kind.IsDir() && git.At(path).GitDir != ""
	switch {
	case kind&fs.ModeSymlink != 0 || !kind.IsDir() && !whole:
		return nil, whole
	case !kind.IsDir() || whole && !inWorkTree:
		return []string{path}, true
	}
	entries, err := os.ReadDir(path)
	whole = whole && err == nil
	for _, entry := range entries {
		below, all := unprotected(set, paths.Join(path, entry.Name()), entry.Type(), inWorkTree)
		places = append(places, below...)
		whole = whole && all
	}
	if whole {
		return []string{path}, true
	}
	return places, false
}

func (l Layer) withoutWrite(sources ...Source) Layer {
	rules := make([]Rule, 0, len(l.Rules))
	for _, rule := range l.Rules {
		if slices.Contains(sources, rule.Source) {
			rule.Rights &^= Write
		}
		if rule.Rights != 0 {
			rules = append(rules, rule)
		}
	}
	l.Rules = rules
	return l
}
