package runner

import (
	"context"

	"airsl/internal/git"
	"airsl/internal/lib/editorconfig"
)

// These answer a script's questions about the project around a batch's files.

func (b *batch) EditorConfigs(file int) ([]editorconfig.Source, error) {
	return b.e.files.EditorConfigs(b.files[file])
}

func (b *batch) Pending(context.Context) (git.Pending, error) { return ask(b, (*git.Checkout).Pending) }
