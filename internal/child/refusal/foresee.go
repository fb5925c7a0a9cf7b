package refusal

import (
	"path"
	"slices"

	"airsl/grants"
	"airsl/internal/toolchain"
)

// foresee widens the least grants to what a program is known to ask for next, since
// most stop at their first refusal, and sums up a list that is too long to show.
func (r Report) foresee(least []grant) []grant {
	readsProject := toolchain.ReadsWholeProject(r.Program) || len(least) > shownRefusals
	var enough []grant
	for _, g := range least {
		enough = append(enough, r.widen(g, readsProject)...)
	}
	// A runner's hook holds these already.
	if r.Wording == Flags && slices.ContainsFunc(least, func(g grant) bool { return path.IsAbs(g.value) }) {
		enough = append(enough, r.toolGrants()...)
	}
	var needed []grant
	for i, g := range enough {
		isWider := func(other grant) bool { return other != g && other.covers(g) }
		if !slices.Contains(enough[:i], g) && !slices.ContainsFunc(enough, isWider) {
			needed = append(needed, g)
		}
	}
	return needed
}

func readGrant(path string) grant  { return grant{grants.Read.String(), path} }
func writeGrant(path string) grant { return grant{grants.Write.String(), path} }

func (r Report) widen(g grant, readsProject bool) []grant {
	isRead, isWrite := g == readGrant(g.value), g == writeGrant(g.value)
	readsBack := isRead && r.Held.Allows(grants.Write, g.value)
	isInDir := isBelow(g.value, r.Dir) && r.Dir != r.home
	cache, together := r.advisor.CacheAround(g.value), toolchain.WrittenTogether(g.value)
	switch {
	case g.value == anyHost:
		return nil
	case cache != "" && (isWrite || readsBack):
		return []grant{readGrant(cache), writeGrant(cache)}
	case isWrite && together != nil:
		var lacking []grant
		for _, file := range together {
			if !r.Held.Allows(grants.Write, file) {
				lacking = append(lacking, writeGrant(file))
			}
		}
		return lacking
	case isRead && readsProject && isInDir:
		return []grant{readGrant(r.Dir)}
	}
	return []grant{g}
}

// toolGrants returns what a tool with a store of packages needs, and does not hold yet.
func (r Report) toolGrants() (needed []grant) {
	if r.advisor.Fetch(r.Program) == "" || !toolchain.ReadsWholeProject(r.Program) {
		return nil
	}
	var reads []string
	if r.project != r.home && len(r.project) > 1 {
		reads = append(reads, r.project)
	}
	cache := r.advisor.Cache(r.Program)
	if cache != "" {
		reads = append(reads, cache)
	}
	location := toolchain.Location{Dir: r.Dir, Checkout: r.project}
	for _, place := range append(reads, location.HookNeeds([]string{r.Program}, r.Program).Read...) {
		if !r.Held.Allows(grants.Read, place) {
			needed = append(needed, readGrant(place))
		}
		if place == cache && !r.Held.Allows(grants.Write, cache) {
			needed = append(needed, writeGrant(cache))
		}
	}
	return needed
}
