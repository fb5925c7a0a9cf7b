package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/lib/editorconfig"
	"airsl/internal/paths"
)

// EditorConfigs returns the work tree's .editorconfig files that may bear on f. It follows no link out of the
// work tree, nor one to another kind of file: .git/config has the same format.
func (s *Set) EditorConfigs(f *File) ([]editorconfig.Source, error) {
	root, err := os.OpenRoot(s.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	sources, err := editorconfig.SourcesOf(root.FS(), f.Path)
	isAnotherKind := func(source editorconfig.Source) bool {
		target, _ := paths.Real(paths.Join(s.Root, source.Path))
		return !strings.Contains(filepath.Base(target), "editorconfig")
	}
	return slices.DeleteFunc(sources, isAnotherKind), err
}
