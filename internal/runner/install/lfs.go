package install

import (
	"bytes"
	"path/filepath"
	"slices"

	"airsl/internal/git"
	"airsl/internal/paths"
)

// usesLFS is shell text that tells whether git-lfs holds objects for this repository.
const usesLFS = `[ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config lfs.storage >/dev/null`

// prePushLines returns what follows airsl in a pre-push hook. git-lfs uploads from there, and
// never writes its own hook over ours, so ours calls it. A refused push uploads nothing.
func prePushLines(kept []byte, feed string, hasAirsl bool) (lines []string) {
	const ifAllPassed = `[ $status != 0 ] || `
	if bytes.Contains(kept, []byte("git lfs pre-push")) || bytes.Contains(kept, []byte("git-lfs pre-push")) {
		lines = callKept("pre-push", kept, feed)
		lines[len(lines)-1] = ifAllPassed + lines[len(lines)-1]
		return lines
	}
	if kept != nil {
		lines = callKept("pre-push", kept, feed)
	}
	if hasAirsl {
		lines = append(lines, ifAllPassed+`! { `+usesLFS+`; } || `+feed+`git lfs pre-push "$@" || status=$?`)
	}
	return lines
}

// handBackToLFS has git-lfs write its own hooks, if the one that was removed did their work.
func (d Destination) handBackToLFS(pl *plan) {
	prePush := filepath.Join(d.HooksDir, "pre-push")
	removed := slices.ContainsFunc(pl.changes, func(c change) bool { return c.path == prePush }) && !paths.Exists(prePush)
	if removed && paths.Exists(filepath.Join(d.Repo.CommonDir, "lfs", "objects")) {
		_ = git.InstallLFSHooks(d.Root) // Without git-lfs, there was no upload to hand back.
	}
}
