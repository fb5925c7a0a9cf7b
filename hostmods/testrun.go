package hostmods

import (
	"context"
	"errors"
	"os"
	"path"
	"slices"

	"airsl/internal/git"
	"airsl/internal/hosts"
	"airsl/internal/lib/editorconfig"
	"airsl/internal/lua"
	"airsl/internal/paths"
)

// A TestRun is one run of a hook on a made-up event. It is that hook's Task.
type TestRun struct {
	Script string
	Host   hosts.Host
	Args   []string
	Stdin  string
	// Contents has the content of each of Files.
	Contents []string
	// Dir is the folder that the hook runs in.
	Dir string

	files        []git.File
	previous     []lua.Value
	tracked      []string
	branch       string
	fix, merging bool
}

// A TestResult is how a TestRun ended.
type TestResult struct {
	Verdict        hosts.Verdict
	Err            error // if the hook failed
	Problems       Problems
	Stdout, Stderr string
}

// Files implements Task.
func (t *TestRun) Files() []git.File { return t.files }

// Read implements Task.
func (t *TestRun) Read(file int, piece Piece) (string, error) {
	if piece.Previous {
		return piece.Of(text(t.previous[file])), nil
	}
	return piece.Of(t.Contents[file]), nil
}

// PreviousSize implements Task.
func (t *TestRun) PreviousSize(file int) (int64, error) {
	if t.previous[file].IsNil() {
		return -1, nil
	}
	return int64(len(text(t.previous[file]))), nil
}

// Write implements Task.
func (t *TestRun) Write(file int, content string) error {
	if !t.fix {
		return ErrNotAFixer
	}
	t.Contents[file] = content
	return nil
}

// IsBrokenLink implements Task. A link is whole if it leads to a tracked file.
func (t *TestRun) IsBrokenLink(file int) (bool, error) {
	return !slices.Contains(t.tracked, path.Join(path.Dir(t.files[file].Path), t.Contents[file])), nil
}

// EditorConfigs implements Task, from those among the event's files.
func (t *TestRun) EditorConfigs(file int) ([]editorconfig.Source, error) {
	return editorconfig.SourcesOf(os.DirFS(t.Dir), t.files[file].Path)
}

// Pending implements Repository.
func (t *TestRun) Pending(context.Context) (pending git.Pending, _ error) {
	for _, file := range t.files {
		if file.Status == git.Added {
			pending.Added = append(pending.Added, file.Path)
		}
	}
	if t.merging {
		pending.Operation, pending.HasMessage = git.Merge, true
	}
	return pending, nil
}

// Uncommitted implements Task. A test run has no repository.
func (t *TestRun) Uncommitted(context.Context, []string) ([]git.Uncommitted, bool, error) {
	return nil, false, nil
}

// Existing implements Task, from the event's files.
func (t *TestRun) Existing(name string) (string, bool, error) {
	if !paths.Within(name, t.Dir) {
		return "", false, errors.New("a test knows no file outside its folder")
	}
	at := slices.IndexFunc(t.files, func(file git.File) bool { return path.Join(t.Dir, file.Path) == name })
	if at < 0 {
		return "", false, nil
	}
	return t.Contents[at], true, nil
}

// Root implements Repository.
func (t *TestRun) Root(context.Context) (string, error) { return t.Dir, nil }

// Branch implements Repository.
func (t *TestRun) Branch(context.Context) (string, error) { return t.branch, nil }

// Tracked implements Repository.
func (t *TestRun) Tracked(context.Context) ([]string, error) {
	return slices.Compact(slices.Sorted(slices.Values(t.tracked))), nil
}

// Merging implements Repository.
func (t *TestRun) Merging(context.Context) (bool, error) { return t.merging, nil }

// Style implements Repository.
func (t *TestRun) Style(context.Context) (git.Style, error) { return git.Style{}, nil }
