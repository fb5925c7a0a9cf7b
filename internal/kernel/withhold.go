package kernel

import (
	"io/fs"
	"os"
	"slices"

	"airsl/internal/paths"
)

// withhold returns rules that give no read on some real paths. Landlock can't cut a path out of
// a rule, so a rule on a folder above one becomes a rule for each other entry that is there now.
func withhold(rules []Rule, withheld []string) (kept []Rule) {
	const reading = Read | Execute
	for _, rule := range rules {
		isInside := slices.ContainsFunc(withheld, func(place string) bool { return paths.Within(rule.Path, place) })
		isAbove := slices.ContainsFunc(withheld, func(place string) bool { return paths.Within(place, rule.Path) })
		if rule.Rights&Read == 0 || !isInside && !isAbove {
			kept = append(kept, rule)
			continue
		}
		rest := rule
		rest.Rights &^= reading
		if !isInside {
			rest.Rights |= List
			kept = append(kept, withhold(entryRules(rule, rule.Rights&reading), withheld)...)
		}
		if rest.Rights != 0 {
			kept = append(kept, rest)
		}
	}
	return kept
}

// entryRules returns a rule for each entry of a rule's folder. A link needs none, since the kernel goes by where it leads.
func entryRules(folder Rule, rights Rights) (rules []Rule) {
	entries, _ := os.ReadDir(folder.Path) // what can't be listed gets no rule
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 {
			rules = append(rules, Rule{Path: paths.Join(folder.Path, entry.Name()), Rights: rights, Source: folder.Source, IsFile: !entry.IsDir()})
		}
	}
	return rules
}
