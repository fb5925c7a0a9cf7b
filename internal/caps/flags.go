package caps

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/hostmods"
)

// An entry is a flag and its value. Rank orders the flags.
type entry struct {
	rank        int
	name, value string
}

func (e entry) compare(f entry) int {
	return cmp.Or(cmp.Compare(e.rank, f.rank), cmp.Compare(e.value, f.value))
}

// flags lists the policy first, then the grants by kind, then the verdicts and accesses.
func (a *analysis) flags(whole *node) []Flag {
	calls := map[entry][]use{}
	note := func(e entry, u use) { calls[e] = append(calls[e], u) }
	for _, n := range whole.closure() {
		for _, u := range n.uses {
			if u.reach&reachTrusted != 0 {
				note(entry{0, "--policy", "trusted"}, u)
			}
			for _, subject := range a.subjects(u) {
				note(entry{int(u.kind), u.kind.Flag(), subject}, u)
			}
			for _, name := range u.reach.verdicts().Names() {
				note(entry{int(grants.Embed) + 1, grants.FlagFor("verdicts"), name}, u)
			}
			for _, name := range grants.Access(u.reach).Names() {
				note(entry{int(grants.Embed) + 2, grants.FlagFor("access"), name}, u)
			}
		}
	}
	mergeCovered(calls)
	flags := []Flag{}
	for _, e := range slices.SortedFunc(maps.Keys(calls), entry.compare) {
		flags = append(flags, Flag{e.name, e.value, describeCalls(calls[e])})
	}
	return flags
}

// mergeCovered counts the calls on a path towards the outermost folder that is granted too.
func mergeCovered(calls map[entry][]use) {
	var paths []entry
	byCleanPath := map[entry]entry{}
	for _, e := range slices.SortedFunc(maps.Keys(calls), entry.compare) {
		if (e.name == grants.Read.Flag() || e.name == grants.Write.Flag()) && isPlainPath(e.value) {
			paths = append(paths, e)
			byCleanPath[entry{e.rank, e.name, path.Clean(e.value)}] = e
		}
	}
	for _, e := range paths {
		outermost := e
		for dir, below := path.Clean(e.value), ""; dir != below; dir, below = path.Dir(dir), dir {
			if cover, ok := byCleanPath[entry{e.rank, e.name, dir}]; ok {
				outermost = cover
			}
		}
		if outermost != e {
			calls[outermost] = append(calls[outermost], calls[e]...)
			delete(calls, e)
		}
	}
}

// isPlainPath is false for a path that a grant on a folder above it may not cover.
func isPlainPath(name string) bool {
	const longest = 4096 // no longer text names a file
	leavesGrant := func(part string) bool { return part == ".." || strings.EqualFold(part, ".git") }
	return name != "" && len(name) <= longest && !slices.ContainsFunc(strings.Split(name, "/"), leavesGrant)
}

// subjects returns what to grant for a use. "" stands for something computed.
func (a *analysis) subjects(u use) []string {
	if u.kind == grants.None {
		return nil
	}
	text := u.subject.text
	switch {
	case u.subject.kind != kindLiteral:
		return []string{""}
	case u.subject.isExact() && u.limited:
		return []string{text}
	case u.subject.isExact():
		return []string{hostmods.Subject(u.kind, text)}
	case u.kind == grants.Net && !u.limited:
		scheme, rest, _ := strings.Cut(text, "://")
		if end := strings.IndexAny(rest, "/?#"); end >= 0 { // nothing that follows can change the host
			return []string{hostmods.Subject(u.kind, scheme+"://"+rest[:end])}
		}
	case u.kind.IsPath() && strings.LastIndexByte(text, '/') > 0:
		return []string{path.Dir(text), ""} // the rest could climb out of the folder
	}
	return []string{""}
}

func describeCalls(uses []use) []string {
	slices.SortFunc(uses, func(u, v use) int {
		return cmp.Or(cmp.Compare(v.at.Line, 0)-cmp.Compare(u.at.Line, 0), // those with a place come first
			cmp.Compare(u.at.File, v.at.File), cmp.Compare(u.at.Line, v.at.Line), cmp.Compare(u.by, v.by))
	})
	calls := make([]string, len(uses))
	for i, u := range uses {
		calls[i] = u.by + " as a value"
		if u.at.Line > 0 {
			calls[i] = u.by + " at " + u.at.String()
		}
	}
	return slices.Compact(calls)
}
