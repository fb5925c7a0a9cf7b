package files

import (
	"os"

	"airsl/internal/lib/editorconfig"
)

// EditorConfigs returns the work tree's .editorconfig files that may bear on f. It follows no link out of the work tree.
func (s *Set) EditorConfigs(f *File) ([]editorconfig.Source, error) {
	root, err := os.OpenRoot(s.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return editorconfig.SourcesOf(root.FS(), f.Path)
}
