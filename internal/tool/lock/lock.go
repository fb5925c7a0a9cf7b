// Package lock is "airsl lock": it has the store write down what a project's configs install.
package lock

import (
	"context"
	"fmt"
	"io"

	"airsl/internal/runner/install"
	"airsl/internal/runner/report"
	"airsl/internal/runner/store"
	"airsl/internal/runner/supply"
)

// Write writes the lock for all the hooks in files, but for one person's own.
func Write(ctx context.Context, w io.Writer, files []string, update bool) error {
	project, err := install.Locate(files[0])
	if err != nil {
		return err
	}
	old, err := store.ReadLock(project.Root)
	if err != nil {
		return err
	}

	options := store.Options{Project: project.Root, Lock: old, Progress: func(line string) { fmt.Fprintln(w, line) }}
	written, err := store.WriteLock(ctx, options, update, func(s *store.Store) error {
		for _, file := range files {
			if err := supply.Everything(ctx, project.Root, file)(s); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	commits, packages := written.Size()
	fmt.Fprintf(w, "wrote %s, with %s and %s\n", store.LockName, report.Count(commits, "commit"), report.Count(packages, "package"))
	return nil
}
