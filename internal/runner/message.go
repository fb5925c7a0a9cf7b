package runner

import (
	"context"
	"os"
	"path/filepath"

	"airsl/internal/child"
	"airsl/internal/lib/disk"
)

// runOnMessage has a fixer edit a copy of the commit message. Most replace the file, which
// would take a write grant on git's folder.
func (r *round) runOnMessage(ctx context.Context, j *job, cmd child.Command) error {
	message := j.Message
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
	if err := r.runCommands(ctx, j, cmd, j.Plan()); err != nil || j.objects() {
		return err
	}
	edited, err := disk.OpenExact(draft)
	if err != nil {
		return err
	}
	defer edited.Close()
	return disk.ReplaceIf(message, edited.Reader(), func() error { return nil })
}
