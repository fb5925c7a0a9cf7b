package runner

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"

	"airsl/internal/child"
	"airsl/internal/lib/disk"
)

// runOnMessage has a fixer edit a copy of the commit message. Most replace the file, which
// would take a write grant on git's folder.
func (p program) runOnMessage(ctx context.Context, cmd child.Command, messageAt int) error {
	message := p.job.Message
	text, err := os.ReadFile(message)
	if err != nil {
		return err
	}
	dir, err := p.files.NewFolder()
	if err != nil {
		return err
	}
	draft := filepath.Join(dir, filepath.Base(message))
	if err := os.WriteFile(draft, text, 0o600); err != nil {
		return err
	}
	cmd.Args[messageAt] = draft
	cmd.Private = append(cmd.Private, dir)
	if err := p.runCommands(ctx, cmd, p.job.Plan()); err != nil || p.job.objects() {
		return err
	}
	edited, err := disk.OpenExact(draft)
	if err != nil {
		return err
	}
	defer edited.Close()
	start, err := io.ReadAll(io.LimitReader(edited.Reader(), int64(len(text))+1))
	if err != nil || bytes.Equal(start, text) { // It may have edited the message itself, by its usual path.
		return err
	}
	return disk.ReplaceIf(message, edited.Reader(), func() error { return nil })
}
