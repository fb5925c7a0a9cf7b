package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/lib/editorconfig"
	"airsl/internal/paths"
	"airsl/internal/runner/worker"
)

// These answer a script's questions about the project around a batch's files.

func (b *batch) EditorConfigs(file int) ([]editorconfig.Source, error) {
	return b.e.files.EditorConfigs(b.files[file])
}

func (b *batch) Pending(context.Context) (git.Pending, error) { return ask(b, (*git.Checkout).Pending) }

var errNotAbsolute = errors.New("the path is not absolute")

func (b *batch) Uncommitted(ctx context.Context, globs []string) (found []git.Uncommitted, isKnown bool, err error) {
	if slices.ContainsFunc(globs, func(glob string) bool { return !filepath.IsAbs(glob) }) {
		return nil, false, errNotAbsolute
	}
	if b.e.Repo.WorkTree == "" {
		return nil, false, nil
	}
	found, err = b.e.checkout.Uncommitted(ctx, globs)
	if errors.Is(err, git.ErrElsewhere) {
		return nil, false, nil
	}
	return found, err == nil, err
}

// Existing reads for the catalogue's guards, which share a worker and so can hold no grant.
// They show nothing of what they read.
func (b *batch) Existing(path string) (content string, exists bool, err error) {
	if !filepath.IsAbs(path) {
		return "", false, errNotAbsolute
	}
	isCataloguesGuard := b.job.ForAgents && b.job.Use != ""
	if isCataloguesGuard {
		path, err = paths.FollowLinks(path)
	} else if path, err = b.job.Policy.Grants.CheckPath(grants.Read, path); err != nil {
		return "", false, err
	}
	if err != nil || !paths.IsFile(path) {
		return "", false, nil //nolint:nilerr // a path that leads nowhere names no file
	}
	file, err := disk.OpenExact(path)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	if file.Stamp.Size > int64(worker.BatchSize) {
		return "", false, fmt.Errorf("%s is larger than %s", path, worker.BatchSize)
	}
	text, err := io.ReadAll(file.Reader())
	return string(text), err == nil, err
}
