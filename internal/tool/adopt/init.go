package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/config"
	"airsl/internal/runner/install"
	"airsl/internal/term"
)

// Init writes airsl.toml at the top of the repository around the working folder, shows
// it and installs it. If that fails, it leaves the repository as it was.
func Init(ctx context.Context, w io.Writer) (err error) {
	p, err := enclosingProject(ctx)
	if err != nil {
		return err
	}
	path := p.path(config.DefaultName)
	if paths.Exists(path) {
		return fmt.Errorf("%s exists, and is left as it is\n  to use it, run airsl install", term.Quote(path))
	}
	d, err := newDraft(p)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	undo := func() {}
	defer func() {
		if err != nil {
			undo()
			_ = os.Remove(path) // the first failure is the one to report
		}
	}()
	_, err = file.WriteString(d.text())
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	if undo, err = d.applyEdits(); err != nil {
		return err
	}
	fmt.Fprintf(w, "%s\n%s\n", term.StylesFor(w).Heading.Render("created "+config.DefaultName), d.hooksText())
	if err := install.Install(ctx, w, path, install.Apply); err != nil {
		return fmt.Errorf("%w\n  airsl init has changed nothing", err)
	}
	d.report(w)
	return nil
}

func enclosingProject(ctx context.Context) (project, error) {
	found, err := install.Locate(config.DefaultName)
	if err != nil {
		return project{}, err
	}
	if found.Repo.WorkTree == "" {
		return project{}, errors.New("this folder is not in a git work tree\n  run git init first")
	}
	checkout := git.OpenCheckout(found.Repo)
	defer checkout.Close()
	files, err := checkout.Unignored(ctx)
	if err != nil {
		return project{}, err
	}
	includes, err := found.ConfigsOfPreCommit(ctx)
	return project{Root: found.Repo.WorkTree, GitDir: found.Repo.CommonDir, HooksDir: found.HooksDir, Files: files, Includes: includes}, err
}
