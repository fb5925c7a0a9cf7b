package protected

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"airsl/internal/git"
)

// A Pattern matches the paths that one of Match matches and none of Except does. Each is
// a regular expression, in POSIX's extended syntax, for the part of a path that follows a root.
type Pattern struct{ Match, Except []string }

// A dot would not match a newline in a name.
const anywhere, andBelow = "(/[^/]+)*/", "(/|$)"

// WholeGitDirs returns the pattern for all that is in any .git folder.
func WholeGitDirs() Pattern { return Pattern{Match: []string{anywhere + anyOf(".git") + andBelow}} }

// Patterns returns the names on the list, for a sandbox that can only match a path.
func Patterns() []Pattern {
	var obeyed, agents []string
	for _, entry := range git.ObeyedEntries("") {
		obeyed = append(obeyed, path.Base(entry))
	}
	names := []string{anywhere + anyOf(lefthookStems[:]...) + anyOf(lefthookEndings[:]...) + "$"}
	for _, item := range list {
		if item.hasWorkAreas {
			agents = append(agents, item.name)
		} else {
			names = append(names, anywhere+anyOf(path.Join(item.parent, item.name))+andBelow)
		}
	}
	dotGit, nested, agent := anywhere+anyOf(".git"), "/"+anyOf("modules", "worktrees"), anywhere+anyOf(agents...)
	packages := anywhere + packagesFolder + "/"
	withRules := slices.DeleteFunc(slices.Clone(agents), func(name string) bool { return !isWorkArea(name, "rules") })
	return []Pattern{
		{Match: []string{
			dotGit + "$", dotGit + nested + "(/[^/]+)?$", dotGit + "(" + nested + "(/[^/]+)+)?/" + anyOf(obeyed...) + andBelow,
			anywhere + anyOf(configName, lockName) + "$",
		}},
		// The last is an agent's folder in another's work area.
		{Match: append(names, agent+"/[^/]+"+agent+andBelow), Except: []string{packages}},
		{Match: []string{agent + andBelow}, Except: []string{
			packages, agent + "/" + anyOf(workAreas[:]...) + andBelow, anywhere + anyOf(withRules...) + "/rules" + andBelow,
		}},
	}
}

// anyOf returns a regular expression for these names, in either case.
func anyOf(names ...string) string {
	var pattern strings.Builder
	for _, name := range names {
		pattern.WriteByte('|')
		for _, r := range regexp.QuoteMeta(name) {
			if unicode.IsLetter(r) {
				pattern.WriteString("[" + string(unicode.ToLower(r)) + string(unicode.ToUpper(r)) + "]")
			} else {
				pattern.WriteRune(r)
			}
		}
	}
	return "(" + pattern.String()[1:] + ")"
}
