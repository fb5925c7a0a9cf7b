package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/paths"
	"airsl/internal/term"
)

// ParametersVariable holds settings that prevail over all others, even those of GIT_CONFIG_COUNT.
const ParametersVariable = "GIT_CONFIG_PARAMETERS"

// InsistOnHooks returns a value for ParametersVariable under which this repository runs its hooks, whatever
// other variables say. Other repositories are left as they are. The value names files, which it writes in dir.
func (c *Checkout) InsistOnHooks(ctx context.Context, dir string) (string, error) {
	settings, err := c.Settings()
	if err != nil {
		return "", err
	}
	own := Settings{{"core.hookspath", cmp.Or(settings.last("core.hookspath"), c.Repo.CommonDir+"/hooks")}}
	ownFile, anyFile := filepath.Join(dir, "hooks-here.gitconfig"), filepath.Join(dir, insistingName)
	here := "includeif.gitdir:" + escapePattern(c.Repo.CommonDir)
	conditions := Settings{{here + ".path", ownFile}, {here + "/worktrees/*.path", ownFile}}
	if err := cmp.Or(own.writeTo(ownFile), conditions.writeTo(anyFile)); err != nil {
		return "", err
	}
	return strings.TrimSpace(os.Getenv(ParametersVariable) + " " + insisting(dir)), nil
}

// InsistsOnHooks reports whether this process already has such a value.
func InsistsOnHooks(dir string) bool {
	return strings.Contains(os.Getenv(ParametersVariable), insisting(dir))
}

const insistingName = "hooks.gitconfig"

func insisting(dir string) string {
	return term.InSingleQuotes("include.path=" + filepath.Join(dir, insistingName))
}

// escapePattern returns a pattern for a path. The heading of a section can't hold a newline.
func escapePattern(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?").Replace(path)
}

func (s Settings) writeTo(file string) error {
	if paths.ReadText(file) == s.text() { // A git may be reading it.
		return nil
	}
	return os.WriteFile(file, []byte(s.text()), 0o644)
}
