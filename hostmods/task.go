package hostmods

import (
	"context"
	"errors"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/lib/editorconfig"
)

// A Task is what "airsl hook" gives a script beyond its grants: its files, and
// facts about the repository. A file is named by its position in Files.
type Task interface {
	Repository
	Files() []git.File
	// Read returns a piece of a file, cut short at its end.
	Read(file int, piece Piece) (string, error)
	// PreviousSize returns the size of the file before the change, or -1 if there was none.
	PreviousSize(file int) (int64, error)
	// Write replaces a file's content, or returns ErrNotAFixer.
	Write(file int, content string) error
	IsBrokenLink(file int) (bool, error)
	EditorConfigs(file int) ([]editorconfig.Source, error)
	// Uncommitted lists what no commit holds at or below absolute globs. It is not known outside the project's repository.
	Uncommitted(ctx context.Context, globs []string) (found []git.Uncommitted, isKnown bool, err error)
	// Existing returns the content of the regular file at an absolute path, if there is one.
	Existing(path string) (content string, exists bool, err error)
}

// A Piece is a range of a file's content.
type Piece struct {
	Previous       bool // of the content before the change
	Offset, Length int64
}

// Of returns the piece of a whole content.
func (p Piece) Of(content string) string {
	content = content[min(p.Offset, int64(len(content))):]
	return content[:min(p.Length, int64(len(content)))]
}

// ErrNotAFixer refuses a write by a hook that only checks.
var ErrNotAFixer = errors.New("the hook may not change its files; allow it with fix = true")

// A Repository answers what a hook may ask without a grant under "airsl hook".
type Repository interface {
	Root(ctx context.Context) (string, error)
	Branch(ctx context.Context) (string, error)
	Tracked(ctx context.Context) ([]string, error)
	Merging(ctx context.Context) (bool, error)
	Pending(ctx context.Context) (git.Pending, error)
	Style(ctx context.Context) (git.Style, error)
}

// task returns the session's Task, which a block or a dependency does not share.
func (c *Call) task() (Task, error) {
	switch {
	case c.Session.Task == nil:
		return nil, errors.New("a script has files only under airsl hook, or in a test under test.run")
	case !c.isScriptsOwn():
		return nil, &grants.Denial{Subject: "it", Reason: "is the hook's own, so hand a block or a dependency the files that it needs", Final: true}
	}
	return c.Session.Task, nil
}
