package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// KeptSuffix ends the name of a kept hook: a file that was there before ours, and that ours runs.
//
// Many hooks tell the event from their own name, and find their parts beside them. So a shell
// script is sourced, which leaves $0 as it was. Any other runs from the mirror: a folder beside
// git's hooks, with this suffix, in which it has its old name and links to all of its siblings.
const KeptSuffix = ".before-airsl"

// keep plans to move a hook file out of the way. Older is the one that is kept already, if any.
func (pl *plan) keep(path string, text, older []byte) error {
	rewritten := ManagerOf(string(text)) != "" && ManagerOf(string(text)) == ManagerOf(string(older))
	if older != nil && !slices.Equal(older, text) && !rewritten {
		return fmt.Errorf("%s has replaced airsl's hook, and the one before that is still kept as %s\n  merge the two, or remove one, and install again",
			term.Quote(path), term.Quote(filepath.Base(path)+KeptSuffix))
	}
	for _, event := range hosts.Git.Events() {
		link := filepath.Join(pl.HooksDir, event)
		if target, err := os.Readlink(link); err == nil && filepath.Clean(paths.Join(pl.HooksDir, target)) == path {
			return fmt.Errorf("%s is a link to %s, where airsl's hook would go\n  give that file another name, link both hooks to it, and install again",
				term.Quote(link), filepath.Base(path))
		}
	}
	pl.changes = append(pl.changes, change{path: path, movesTo: path + KeptSuffix})
	return nil
}

// callKept returns the lines that run the kept hook, if git would have.
func callKept(event string, kept []byte, feed string) []string {
	path := `"${0%/*}/` + event + KeptSuffix + `"`
	call, lines := path, []string(nil)
	switch manager, shell := ManagerOf(string(kept)), shellThatCanSource(string(kept)); {
	case manager == Lefthook: // Else it tries to write its own hook over ours whenever its config has changed.
		call = manager.skipping(event) + path + " --no-auto-install"
	case manager == PreCommit: // It is running us, if it has been installed again since.
		call, feed = manager.skipping(event)+path, `[ -n "$PRE_COMMIT_RUNNING_LEGACY" ] || `+feed
	case shell == nil:
		call, lines = "run_kept", runFromMirror(event)
	case holdsAny(string(kept), "$0", "${0", "\n. ", "source "):
		call = quote(shell...) + ` -c '. ` + path + `' "${0%/*}/` + event + `"`
	}
	return append(lines, `[ ! -x `+path+` ] || `+feed+call+` "$@" || status=$?`)
}

// shellThatCanSource returns a shell script's interpreter. It returns nil for another kind of file, and
// for a script that sourcing would mislead: one that asks for its real file, or starts itself again.
func shellThatCanSource(script string) []string {
	line, _, _ := strings.Cut(script, "\n")
	shebang, ok := strings.CutPrefix(line, "#!")
	words := strings.Fields(shebang)
	isShell := func(word string) bool { return slices.Contains([]string{"sh", "bash", "dash"}, filepath.Base(word)) }
	if ok && slices.ContainsFunc(words, isShell) && !holdsAny(script, "BASH_SOURCE", "readlink", "realpath", `$0" "$@"`, `$0 "$@"`, `$0" ${1+`) {
		return words
	}
	return nil
}

func holdsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// runFromMirror defines the shell function run_kept. It brings the mirror up to date at each run, since
// siblings come and go. The hook itself is a hard link there, as some interpreters see through a symlink.
func runFromMirror(event string) []string {
	kept, mirrored := `"$hooks/`+event+KeptSuffix+`"`, `"$mirror/`+event+`"`
	return []string{
		`run_kept() {`,
		`  hooks=$(CDPATH= cd -P -- "${0%/*}" && pwd) && mirror=$hooks` + KeptSuffix + ` || return`,
		`  [ -d "$mirror" ] || { mkdir -p "$mirror" && echo '*' >"$mirror/.gitignore"; } || return`,
		`  [ ` + kept + ` -ef ` + mirrored + ` ] || ln -fP ` + kept + ` ` + mirrored + ` || return`,
		`  for file in "$hooks"/* "$hooks"/.[!.]*; do`,
		`    case $file in *.sample | *` + KeptSuffix + `) continue ;; esac`,
		`    [ ! -e "$file" ] || [ -e "$mirror/${file##*/}" ] || ln -s "../${hooks##*/}/${file##*/}" "$mirror"`,
		`  done`,
		`  ` + mirrored + ` "$@"`,
		`}`,
	}
}

// removeMirror removes the mirror once no hook is kept. What a hook has saved there stays.
func (d Destination) removeMirror() {
	events := hosts.Git.Events()
	if slices.ContainsFunc(events, func(event string) bool { return paths.Exists(filepath.Join(d.HooksDir, event+KeptSuffix)) }) {
		return
	}
	mirror := d.HooksDir + KeptSuffix
	entries, _ := os.ReadDir(mirror) // Mostly there is none, and one that stays does no harm.
	for _, entry := range entries {
		if name := entry.Name(); entry.Type() == os.ModeSymlink || name == ".gitignore" || slices.Contains(events, name) {
			_ = os.Remove(filepath.Join(mirror, name))
		}
	}
	_ = os.Remove(mirror)
}
