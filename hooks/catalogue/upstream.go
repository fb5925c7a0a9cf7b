package catalogue

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Substitute is an entry that gives the same verdicts and bytes as a hook of
// pre-commit-hooks or one built into prek, provided that it gets the same files.
type Substitute struct {
	Use  string
	Args []string
}

// upstreamOption makes an entry drop its own exceptions.
const upstreamOption = "--upstream"

// A release is a version of pre-commit-hooks: major, minor and patch.
type release [3]int

func (r release) isBefore(other release) bool { return slices.Compare(r[:], other[:]) < 0 }

// sameSince returns the release from which a hook has done as its namesake here does.
func sameSince(id string) (release, bool) {
	switch id {
	case "trailing-whitespace", "end-of-file-fixer", "mixed-line-ending", "check-yaml", "check-xml", "check-symlinks", "check-added-large-files":
		return release{2, 4, 0}, true
	case "fix-byte-order-marker":
		return release{3, 3, 0}, true
	case "check-json", "check-case-conflict", "no-commit-to-branch", "check-shebang-scripts-are-executable":
		return release{4, 0, 1}, true
	case "detect-private-key":
		return release{4, 1, 0}, true
	case "check-merge-conflict":
		return release{4, 2, 0}, true
	case "check-toml", "check-executables-have-shebangs":
		return release{4, 3, 0}, true
	}
	return release{}, false
}

// ForPreCommitHooks returns the substitute for a hook of pre-commit-hooks at the tag rev, if there is one.
func ForPreCommitHooks(id, rev string, args []string) (Substitute, bool) {
	var wanted release
	_, _ = fmt.Sscanf(rev, "v%d.%d.%d", &wanted[0], &wanted[1], &wanted[2]) // anything else is no tag, below
	isTag := rev == fmt.Sprintf("v%d.%d.%d", wanted[0], wanted[1], wanted[2])
	oldest, isKnown := sameSince(id)
	newest := release{6, 0, 0}
	isInRange := !wanted.isBefore(oldest) && !newest.isBefore(wanted)
	if !isTag || !isKnown || !isInRange {
		return Substitute{}, false
	}
	e, _ := Lookup(id) // sameSince knows only entries
	given, others, err := e.parseArgs(args)
	if err != nil || len(others) > 0 || slices.ContainsFunc(given, givenOption.differsUpstream) {
		return Substitute{}, false
	}
	return Substitute{Use: id, Args: e.withoutExceptions(args)}, true
}

func (e Entry) withoutExceptions(args []string) []string {
	if _, hasExceptions := e.bySpelling()[upstreamOption]; hasExceptions {
		return append([]string{upstreamOption}, args...)
	}
	return args
}

// ForPrekBuiltin returns the substitute for a hook of prek's "repo: builtin", if there is one.
// A config names no version of these, and prek's parsers are its own, so on a malformed file the two may differ.
func ForPrekBuiltin(id string, args []string) (Substitute, bool) {
	const strictTags = "--disallow-unknown-tags"
	_, isShared := sameSince(id)
	if !isShared && !slices.Contains([]string{"check-illegal-windows-names", "deny-pattern", "destroyed-symlinks", "forbid-new-submodules"}, id) {
		return Substitute{}, false
	}
	e, _ := Lookup(id) // each of those is an entry
	given, others, err := e.parseArgs(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == strictTags }))
	if err != nil || len(others) > 0 && id != "deny-pattern" {
		return Substitute{}, false
	}
	var own []string
	for _, option := range given {
		own = append(own, option.fromPrek())
	}
	if len(others) > 0 {
		own = slices.Concat(own, []string{"--"}, others)
	}
	// Like the catalogue, prek takes TOML 1.1, and any tag in YAML.
	if isLenient := id == "check-toml" || id == "check-yaml" && !slices.Contains(args, strictTags); !isLenient {
		own = e.withoutExceptions(own)
	}
	return Substitute{Use: id, Args: own}, true
}

// fromPrek returns the option as the entry takes it.
func (o givenOption) fromPrek() string {
	switch {
	case o.name == "-p" || o.name == "--pattern": // prek matches anywhere in a branch's name
		if strings.HasPrefix(o.value, "^(?") {
			return "--pattern=" + o.value
		}
		return "--pattern=.*?(?:" + o.value + ")"
	case o.value == "":
		return o.name
	}
	return o.name + "=" + o.value
}

// differsUpstream reports whether upstream would refuse the option, or might read its value otherwise.
func (o givenOption) differsUpstream() bool {
	switch o.name {
	case upstreamOption:
		return true
	case "--maxkb":
		_, err := strconv.Atoi(o.value)
		return err != nil
	case "--chars":
		return o.value == "" || strings.ContainsAny(o.value, "\n")
	case "--markdown-linebreak-ext":
		return slices.ContainsFunc(strings.Split(o.value, ","), func(extension string) bool {
			return extension == "" || strings.ContainsAny(strings.TrimLeft(extension, "."), `./\:`)
		})
	case "-p", "--pattern": // The entry knows Python's look-ahead only at the start.
		rest := strings.TrimPrefix(strings.TrimPrefix(o.value, "^"), "(?!")
		return strings.Contains(strings.ReplaceAll(rest, "(?:", ""), "(?") || strings.Contains(rest, `\Z`) || strings.Contains(rest, `\1`)
	}
	return false
}
