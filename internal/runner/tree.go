package runner

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"airsl/grants"
	"airsl/hostmods"
	"airsl/internal/child"
	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/runner/code"
	"airsl/internal/runner/files"
	"airsl/internal/runner/tools"
)

// runInTree runs a program in a private tree, and takes from there its fixes and what its
// write grants cover.
func (e *executor) runInTree(ctx context.Context, j *job, cmd child.Command) error {
	mirror, err := e.mirrorFor(ctx, j, cmd.Grants)
	if err != nil {
		return err
	}
	tree, err := e.files.NewTree(ctx, mirror)
	if err != nil {
		return err
	}
	defer tree.Remove() //nolint:errcheck // closing the files tries again
	for _, settings := range j.Above {
		_ = os.Symlink(settings, filepath.Join(filepath.Dir(tree.Root), filepath.Base(settings))) // the nearest of a name wins
	}
	if asksGit(cmd) {
		index, err := tree.WriteIndex(ctx)
		if err != nil {
			return err
		}
		if index != "" {
			cmd.Set, cmd.Private = append(cmd.Set, "GIT_INDEX_FILE="+index), append(cmd.Private, filepath.Dir(index))
		}
	}
	cmd.Dir, cmd.Private = filepath.Join(tree.Root, j.Prefix), append(cmd.Private, tree.Root)
	err = e.runCommands(ctx, j, cmd)
	j.result.Output, j.verdict.Text = strings.ReplaceAll(j.result.Output, tree.Root, e.Root), strings.ReplaceAll(j.verdict.Text, tree.Root, e.Root)
	if err != nil {
		return err
	}
	if j.objects() { // A program that failed may have left half a file.
		return tree.Deliver(cmd.Grants)
	}
	return errors.Join(e.takeFixes(ctx, j, tree), tree.Deliver(cmd.Grants))
}

// asksGit reports whether cmd is git itself, at work on this repository. No other program is
// told of another index, since it may start git in repositories of its own, as a test suite does.
func asksGit(cmd child.Command) bool {
	return git.IsProgram(cmd.Path) && git.ViewFrom(cmd.Dir).Concerns(cmd.Args, cmd.Dir)
}

// mirrorFor says what must be real in j's tree. A program that is given no names finds
// its files itself, and many tools pass over links.
func (e *executor) mirrorFor(ctx context.Context, j *job, held grants.Set) (files.Mirror, error) {
	mirror := files.Mirror{Name: code.Sum(j.Title + strconv.Itoa(j.Line)), Files: j.files, Dir: path.Clean(j.Prefix)}
	if j.PassFiles || e.checkout == nil || !j.ReadsProject {
		return mirror, nil
	}
	tracked, err := e.checkout.Tracked(ctx)
	mirror.Needed = tools.Unlinked(j.Hook.Hook, e.Root, tracked)
	mirror.Wanted = slices.DeleteFunc(tracked, func(name string) bool {
		isWritable := !held.IsUnrestricted() && held.Allows(grants.Write, paths.Join(e.Root, name)) // a link takes the write to the real file
		return isWritable || !strings.HasPrefix(name, j.Prefix)
	})
	return mirror, err
}

func (e *executor) takeFixes(ctx context.Context, j *job, tree *files.Tree) error {
	changed, err := tree.Changed()
	if len(changed) > 0 && !j.Fixes { // it would pass on content that is not what is committed
		return errors.Join(err, hostmods.ErrNotAFixer)
	}
	fixes, takeErr := e.files.Take(ctx, files.Handover{Dir: tree.Root, Paths: changed, Protected: e.protectedFrom(j)})
	j.noteFixes(fixes)
	return errors.Join(err, takeErr)
}

// runOnMessage has a fixer edit a copy of the commit message. Most replace the file, which
// would take a write grant on git's folder.
func (e *executor) runOnMessage(ctx context.Context, j *job, cmd child.Command) error {
	message := j.Message
	text, err := os.ReadFile(message)
	if err != nil {
		return err
	}
	dir, err := e.files.NewFolder()
	if err != nil {
		return err
	}
	draft := filepath.Join(dir, filepath.Base(message))
	if err := os.WriteFile(draft, text, 0o600); err != nil {
		return err
	}
	cmd.Args[len(cmd.Args)-len(e.Args)], cmd.Private = draft, append(cmd.Private, dir)
	if err := e.runCommands(ctx, j, cmd); err != nil || j.objects() {
		return err
	}
	edited, err := disk.OpenExact(draft)
	if err != nil {
		return err
	}
	defer edited.Close()
	return disk.ReplaceIf(message, edited.Reader(), func() error { return nil })
}
