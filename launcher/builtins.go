package launcher

import (
	"fmt"
	"io/fs"

	"airsl/hooks/catalogue"
	"airsl/internal/lib/disk"
	"airsl/internal/lua/source"
)

// builtins is the source.Modules of the catalogue's scripts.
type builtins struct{}

func (builtins) Read(relative string, _ disk.Meter) (source.File, error) {
	text, err := fs.ReadFile(catalogue.FS, relative)
	if err != nil {
		return source.File{}, fmt.Errorf("the catalogue: %w", err)
	}
	return source.File{Path: relative, Text: string(text)}, nil
}
