// Package tools finds the files that a private tree must hold as copies.
package tools

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/runner/config"
)

func buildsGo(h config.Hook) bool {
	return h.Use == "go-vet" || h.Use == "go-test" || h.Use == "golangci-lint" || h.IsProgram() && h.Run[0] == "go"
}

// goModule returns the module that a folder below dir is part of. "./..." stops at a nested one.
func goModule(dir, folder string) string {
	for folder != "." && !paths.Resolves(filepath.Join(dir, folder, "go.mod")) {
		folder = path.Dir(folder)
	}
	return folder
}

// Unlinked returns the files that h's program refuses as links, so that a private tree must
// hold copies: those that Go embeds. Their paths start at root, as those of tracked do.
func Unlinked(h config.Hook, root string, tracked []string) (names []string) {
	if !buildsGo(h) {
		return nil
	}
	project := os.DirFS(root)
	for _, source := range tracked {
		for _, pattern := range embedPatterns(filepath.Join(root, source)) {
			matches, _ := fs.Glob(project, path.Join(path.Dir(source), pattern)) // go reports a bad pattern
			for _, match := range matches {
				_ = fs.WalkDir(project, match, func(name string, entry fs.DirEntry, err error) error {
					if err == nil && entry.Type().IsRegular() {
						names = append(names, name)
					}
					return nil // and what it can't read
				})
			}
		}
	}
	return names
}

// embedPatterns returns the patterns of the go:embed lines in a Go file.
func embedPatterns(source string) (patterns []string) {
	if !strings.HasSuffix(source, ".go") {
		return nil
	}
	file, err := disk.OpenExact(source)
	if err != nil {
		return nil
	}
	defer file.Close()
	const longestSource = 16 << 20
	text, _ := io.ReadAll(io.NewSectionReader(file, 0, min(file.Stamp.Size, longestSource)))
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "//go:embed"); ok {
			for _, word := range regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\S+").FindAllString(rest, -1) {
				patterns = append(patterns, strings.TrimPrefix(strings.Trim(word, "\"`"), "all:"))
			}
		}
	}
	return patterns
}
