package runner

import (
	"airsl/grants"
	"airsl/internal/runner/files"
	"airsl/internal/term"
)

// fixWithheld ends the output of a hook that wanted to change a protected file.
const fixWithheld = "make that change yourself, or leave the file out with exclude"

// whyProtected says why j's fix may not reach f, or "" if it may. Such a file decides
// what runs outside any sandbox, so a fix needs the write grant that a write would.
func (e *executor) whyProtected(j *job, f *files.File) string {
	why := e.protection().Why(e.files.Path(f))
	if why == "" {
		return ""
	}
	if _, err := j.Policy.Grants.CheckPath(grants.Write, e.files.Path(f)); err == nil {
		return ""
	}
	return why
}

// withheld shows a fix that is not applied.
func withheld(f *files.File, why, diff string) string {
	return term.Quote(f.Path) + " " + why + ", so this fix is not applied:\n" + diff
}
