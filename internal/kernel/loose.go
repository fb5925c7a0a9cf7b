package kernel

import (
	"slices"

	"airsl/internal/term"
)

// LooseRules returns the paths of the user's that rules should open for reading,
// but where Landlock may lose the rule and so refuse everything.
func LooseRules(rules []Rule) []string {
	var loose []string
	for _, rule := range rules {
		ofTheUser := rule.Source == FromGrant || rule.Source == FromScript || rule.Source == FromRepo
		opensUsersFile := ofTheUser && rule.Rights&Read != 0
		if opensUsersFile && isLoose(rule.Path) && !slices.Contains(loose, rule.Path) {
			loose = append(loose, rule.Path)
		}
	}
	return loose
}

// LooseRuleCause explains one of LooseRules.
func LooseRuleCause(path string) string {
	return term.Quote(path) + " is on a 9p file system, such as a Windows drive under WSL, where Landlock's rules don't hold; " +
		"move it to a Linux file system, or use --sandbox off"
}
