package install

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"airsl/internal/paths"
	"airsl/internal/term"
)

// linkFolder is shell text for the folder of a link to airsl. Files that a team commits look
// there, since they can't name a path of this machine, and an editor's PATH is short.
// Gemini fills in $NAME and ${NAME} itself, without quoting, and leaves these forms to the shell.
const linkFolder = `${XDG_STATE_HOME-${HOME-}/.local/state}/airsl/bin`

// linkAirsl only warns if it fails, since airsl is mostly on PATH anyway.
func (pl *plan) linkAirsl(w io.Writer) {
	link := filepath.Join(paths.StateDir(), "bin", "airsl")
	if target, _ := os.Readlink(link); !pl.needsLink || target == pl.airsl || link == pl.airsl {
		return
	}
	_ = os.Remove(link) // Making it anew will report any fault.
	if err := cmp.Or(os.MkdirAll(filepath.Dir(link), 0o777), os.Symlink(pl.airsl, link)); err != nil && !errors.Is(err, fs.ErrExist) {
		fmt.Fprintf(w, "warning: hooks will find airsl only on PATH: %s\n", term.Line(err.Error()))
	}
}

// executable returns the absolute path of the running airsl. A link on PATH is preferred to
// its target, which a package manager replaces at each upgrade.
func executable() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if link, err := exec.LookPath(filepath.Base(os.Args[0])); err == nil {
		if target, err := paths.Real(link); err == nil && target == self {
			self = link
		}
	}
	if !utf8.ValidString(self) || strings.ContainsFunc(self, unicode.IsControl) {
		return "", fmt.Errorf("a hook can't name %s, which holds a control character or a byte that is not UTF-8; move airsl", term.Quote(self))
	}
	return self, nil
}
