package install

import (
	"errors"
	"path/filepath"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/paths"
)

// husky writes its hooks folder anew at each "npm install", so a hook of ours would not last there.
// airsl is called from the team's own script instead, in the folder above, between these lines.
const (
	huskyBegin = "# From here to the next comment: written by `airsl install`.\n"
	huskyEnd   = "# End of what `airsl install` wrote.\n"
)

func (d Destination) isHuskys(hook string) bool {
	text, _ := readIfPresent(hook) // One that can't be read is reported as any other.
	return filepath.Base(d.HooksDir) == "_" && paths.Exists(filepath.Join(d.HooksDir, "h")) && strings.Contains(string(text), `/h"`)
}

func (pl *plan) wireHusky(event string, wanted bool) error {
	path := filepath.Join(filepath.Dir(pl.HooksDir), event)
	return pl.edit(change{path: path, mode: 0o644}, func(before []byte) ([]byte, error) {
		head, rest, hasBlock := strings.Cut(string(before), huskyBegin)
		_, tail, closed := strings.Cut(rest, huskyEnd)
		switch {
		case hasBlock && !closed:
			return nil, errors.New("the comment that ends airsl's lines is missing")
		case !hasBlock && (!wanted || callsAirsl(before, event)):
			return before, nil
		case !hasBlock: // Go first, since the script may end in exec or exit.
			at := 0
			if strings.HasPrefix(head, "#!") {
				at = strings.IndexByte(head, '\n') + 1
			}
			head, tail = head[:at], head[at:]
		}
		if wanted {
			pl.needsLink = true
			return []byte(head + huskyBegin + huskyLines(event) + huskyEnd + tail), nil
		}
		if head+tail == "" {
			return nil, nil
		}
		return []byte(head + tail), nil
	})
}

func huskyLines(event string) string {
	call := `PATH="$PATH:` + linkFolder + `" airsl hook git:` + event + ` -- "$@" || exit` + "\n"
	if !hosts.GitSendsInput(event) {
		return call
	}
	return keepInput + replayInput + call + "input=${input%.}\n" + `[ -z "$input" ] || exec <<EOF` + "\n${input%?}\nEOF\n"
}
