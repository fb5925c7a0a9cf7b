package runner

import (
	"context"
	"errors"
	"io"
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
	"airsl/internal/runner/files"
	"airsl/internal/runner/tools"
)

// runInTree runs a program in a private tree, and takes from there its fixes and what its
// write grants cover.
func (r *run) runInTree(ctx context.Context, h *hook, cmd child.Command) error {
	mirror, err := r.mirrorFor(ctx, h, cmd.Grants)
	if err != nil {
		return err
	}
	tree, err := r.files.NewTree(ctx, mirror)
	if err != nil {
		return err
	}
	defer tree.Remove() //nolint:errcheck // closing the files tries again
	for _, settings := range h.program.inherited {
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
	cmd.Dir, cmd.Private = filepath.Join(tree.Root, h.prefix), append(cmd.Private, tree.Root)
	err = r.runBatches(ctx, h, cmd)
	h.Output, h.verdict.Text = strings.ReplaceAll(h.Output, tree.Root, r.root), strings.ReplaceAll(h.verdict.Text, tree.Root, r.root)
	if err != nil {
		return err
	}
	if h.objects() { // A program that failed may have left half a file.
		return tree.Deliver(cmd.Grants)
	}
	return errors.Join(r.takeFixes(ctx, h, tree), tree.Deliver(cmd.Grants))
}

// asksGit reports whether cmd is git itself, at work on this repository. No other program is
// told of another index, since it may start git in repositories of its own, as a test suite does.
func asksGit(cmd child.Command) bool {
	return git.IsProgram(cmd.Path) && git.ViewFrom(cmd.Dir).Concerns(cmd.Args, cmd.Dir)
}

// mirrorFor says what must be real in h's tree. A program that is given no names finds
// its files itself, and many tools pass over links.
func (r *run) mirrorFor(ctx context.Context, h *hook, held grants.Set) (files.Mirror, error) {
	mirror := files.Mirror{Name: digest(h.Title, strconv.Itoa(h.Line)), Files: h.files, Dir: path.Clean(h.prefix)}
	if h.PassFiles || r.checkout == nil || r.readable(h) == nil {
		return mirror, nil
	}
	tracked, err := r.checkout.Tracked(ctx)
	mirror.Needed = tools.Unlinked(h.Hook, r.root, tracked)
	mirror.Wanted = slices.DeleteFunc(tracked, func(name string) bool {
		isWritable := !held.IsUnrestricted() && held.Allows(grants.Write, paths.Join(r.root, name)) // a link takes the write to the real file
		return isWritable || !strings.HasPrefix(name, h.prefix)
	})
	return mirror, err
}

func (r *run) takeFixes(ctx context.Context, h *hook, tree *files.Tree) error {
	var refusal error
	fixed, err := tree.Collect(ctx, func(f *files.File, changed io.Reader) bool {
		if !h.Fix { // it would pass on content that is not what is committed
			refusal = hostmods.ErrNotAFixer
			return false
		}
		why := r.whyProtected(h, f)
		if why != "" {
			refusal = errors.New(fixWithheld)
			h.say(withheld(f, why, r.files.Diff(ctx, f, changed)))
		}
		return why == ""
	})
	h.noteFixes(fixed)
	return errors.Join(err, refusal)
}

// runOnMessage has a fixer edit a copy of the commit message. Most replace the file, which
// would take a write grant on git's folder.
func (r *run) runOnMessage(ctx context.Context, h *hook, cmd child.Command) error {
	message, err := paths.Real(paths.Join(r.started, r.Args[0]))
	if err != nil {
		return err
	}
	text, err := os.ReadFile(message)
	if err != nil {
		return err
	}
	dir, err := r.files.NewFolder()
	if err != nil {
		return err
	}
	draft := filepath.Join(dir, filepath.Base(message))
	if err := os.WriteFile(draft, text, 0o600); err != nil {
		return err
	}
	cmd.Args[len(cmd.Args)-len(r.Args)], cmd.Private = draft, append(cmd.Private, dir)
	if err := r.runBatches(ctx, h, cmd); err != nil || h.objects() {
		return err
	}
	edited, err := disk.OpenExact(draft)
	if err != nil {
		return err
	}
	defer edited.Close()
	return disk.ReplaceIf(message, edited.Reader(), func() error { return nil })
}
