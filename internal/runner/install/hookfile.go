package install

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/term"
)

// A hook file of ours is a header, some lines, and a footer. Every line runs, so that one attempt
// reports all problems, and the file fails if any of them did. Lines that were added by hand stay.
const (
	marker = "# Written by `airsl install`. Edit the config file and install again, or run `airsl uninstall`.\n"
	header = "#!/bin/sh\n" + marker + "status=0\n"
	footer = "exit $status\n"

	// Each line gets its own copy of stdin. The dot keeps the final newline.
	keepInput   = "input=$(command -p cat; echo .)\n"
	replayInput = `printf %s "${input%.}" | `

	// ownLine ends each line that install writes.
	ownLine = " # airsl\n"
	// userLine starts a line that names one of the repositories that share the file.
	userLine = "# for "
)

// A wiring is what the installed configs want of one event's hook file.
type wiring struct {
	callsAirsl bool
	// replaces lists the configs of pre-commit's that airsl runs on the event.
	replaces []string
}

// wireGit plans one event's hook file.
func (pl *plan) wireGit(event string, want wiring) error {
	path, wanted := filepath.Join(pl.HooksDir, event), want.callsAirsl
	if pl.isHuskys(path) {
		return pl.wireHusky(event, wanted)
	}
	text, err := readIfPresent(path)
	if err != nil && wanted {
		return fmt.Errorf("%s is left alone: %w", term.Quote(path), err)
	}
	keptPath := path + KeptSuffix
	kept, _ := readIfPresent(keptPath) // One that can't be read can't be run.
	// A later "pre-commit install" renames our file to EVENT.legacy, and runs it from there. Unless airsl
	// is to take its place, ours then stays there, and pre-commit's older hook, which would call it again, goes.
	legacyPath := path + legacySuffix
	moved, _ := readIfPresent(legacyPath)
	isTakenBack := ManagerOf(string(text)) == PreCommit && bytes.Contains(moved, []byte(marker))
	switch {
	case isTakenBack && want.displaces(text):
		if err := pl.keep(path, text, kept); err != nil {
			return err
		}
		pl.add(change{path: legacyPath, before: moved, mode: 0o755})
		pl.add(change{path: path, after: pl.editHookFile(moved, event, want, text), mode: 0o755})
		return nil
	case isTakenBack:
		path, text = legacyPath, moved
		if ManagerOf(string(kept)) == PreCommit {
			pl.add(change{path: keptPath, before: kept, mode: 0o755})
			kept = nil
		}
	}
	if !bytes.Contains(text, []byte(marker)) {
		if !wanted || callsAirsl(text, event) {
			return nil
		}
		if text != nil {
			if err := pl.keep(path, text, kept); err != nil {
				return err
			}
			kept, text = text, nil
		}
	}
	after := pl.editHookFile(text, event, want, kept)
	if wanted || !bytes.Equal(text, after) {
		pl.add(change{path: path, before: text, after: after, mode: 0o755})
	}
	if after == nil && kept != nil {
		pl.changes = append(pl.changes, change{path: keptPath, movesTo: path})
	}
	switch isLegacyFree := moved == nil || isTakenBack && after == nil; {
	case pl.takesPlaceOf(kept, want):
		if err := pl.keepLegacy(legacyPath); err != nil {
			return err
		}
	case isLegacyFree:
		pl.restoreLegacy(legacyPath)
	}
	return pl.fendOffLefthook(path, after != nil)
}

// callsAirsl reports whether someone has wired the event by hand.
func callsAirsl(text []byte, event string) bool {
	for line := range strings.Lines(string(text)) {
		if code, _, _ := strings.Cut(line, "#"); strings.Contains(strings.Join(strings.Fields(code), " ")+" ", "airsl hook git:"+event+" ") {
			return true
		}
	}
	return false
}

// editHookFile replaces our lines, and those that the first release wrote for this config.
func (pl *plan) editHookFile(before []byte, event string, want wiring, kept []byte) []byte {
	wanted := want.callsAirsl
	empty, feed := header+footer, ""
	if hosts.GitSendsInput(event) {
		empty, feed = header+keepInput+footer, replayInput
	}
	lines := slices.Collect(strings.Lines(cmp.Or(string(before), empty)))
	isOurs := func(line string) bool {
		return strings.HasSuffix(line, ownLine) || strings.HasPrefix(line, feed+pl.firstTag(hosts.Git))
	}
	at := slices.IndexFunc(lines, isOurs)
	if at < 0 {
		at = slices.Index(lines, footer)
	}
	if at < 0 && wanted { // The footer was edited away, so our lines go first and fail by themselves.
		at = max(slices.Index(lines, marker), slices.Index(lines, "status=0\n"), slices.Index(lines, keepInput)) + 1
		lines = slices.Insert(lines, at, "[ $status = 0 ] || "+footer)
	}

	users := pl.users(lines, wanted)
	lines = slices.DeleteFunc(lines, isOurs)
	needsAirsl := wanted || len(users) > 0
	if !needsAirsl && strings.Join(lines, "") == empty {
		return nil
	}
	commands := pl.commands(event, needsAirsl, kept, feed)
	if pl.takesPlaceOf(kept, want) {
		commands = append(pl.callLegacy(event, want, feed), pl.commands(event, needsAirsl, nil, feed)...)
	}
	for i, line := range slices.Concat(users, commands) {
		lines = slices.Insert(lines, max(at, 0)+i, line+ownLine)
	}
	return []byte(strings.Join(lines, ""))
}

// commands returns the lines that run airsl and the kept hook. The kept hook
// mostly goes first, so that airsl judges whatever it stages or writes.
func (pl *plan) commands(event string, needsAirsl bool, kept []byte, feed string) (lines []string) {
	if needsAirsl {
		lines = pl.callAirsl(event, feed)
	}
	switch {
	case event == "pre-push":
		return append(lines, prePushLines(kept, feed, needsAirsl)...)
	case kept == nil:
		return lines
	case needsAirsl && !pl.sharesHooks(): // Its line uses $airsl, which those before the last one set.
		return slices.Insert(lines, len(lines)-1, callKept(event, kept, feed)...)
	}
	return append(callKept(event, kept, feed), lines...)
}

// users lists the repositories that a shared hook file serves, so that it stays until the last one leaves.
func (pl *plan) users(lines []string, wanted bool) (users []string) {
	if !pl.sharesHooks() {
		return nil
	}
	own := userLine + strconv.Quote(pl.Repo.CommonDir)
	for _, line := range lines {
		if user, ok := strings.CutSuffix(line, ownLine); ok && strings.HasPrefix(user, userLine) && user != own {
			users = append(users, user)
		}
	}
	if wanted {
		users = append(users, own)
	}
	slices.Sort(users)
	return users
}

// callAirsl returns the lines that find airsl and give it the event.
func (pl *plan) callAirsl(event, feed string) []string {
	airsl := quote(pl.airsl)
	if pl.hooksInWorkTree() {
		airsl, pl.needsLink = `"`+linkFolder+`/airsl"`, true
	}
	lines := []string{
		"airsl=" + airsl,
		`[ -x "$airsl" ] || airsl=$(command -v airsl) || { echo "airsl is not at its place or on PATH, so the ` + event +
			` hooks can't run. Install it, and run airsl install." >&2; airsl=false; }`,
		feed + `"$airsl" hook git:` + event + ` -- "$@" || status=$?`,
	}
	if pl.sharesHooks() {
		record := filepath.Join(filepath.Base(pl.RecordDir), filepath.Base(pl.RecordFile()))
		return slices.Concat([]string{`if [ -f "$(git rev-parse --git-common-dir)/` + record + `" ]; then`}, lines, []string{"fi"})
	}
	return lines
}
