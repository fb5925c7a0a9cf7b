package runner

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/lib/filetype"
	"airsl/internal/runner/files"
)

// errUnloaded says that a file's types depend on content that is not yet at hand.
var errUnloaded = errors.New("the file is not loaded")

// admitted returns the candidates that j's types and pre-commit's patterns let through.
// It loads only the files whose names leave their types open, and those all at once.
func (j *job) admitted(ctx context.Context, set *files.Set, candidates []*files.File) ([]*files.File, error) {
	admits := func(f *files.File, content func() ([]byte, error)) (bool, error) {
		return j.Filter.Admits(filetype.File{Path: strings.TrimPrefix(f.Path, j.BasePrefix), Mode: modeOf(f.Kind), Content: content})
	}
	var open []*files.File
	verdicts := make(map[*files.File]bool, len(candidates))
	for _, f := range candidates {
		var err error
		verdicts[f], err = admits(f, func() ([]byte, error) { return nil, errUnloaded })
		if errors.Is(err, errUnloaded) {
			open = append(open, f)
		} else if err != nil {
			return nil, err
		}
	}
	if err := set.Load(ctx, open); err != nil {
		return nil, err
	}
	for _, f := range open {
		var err error
		if verdicts[f], err = admits(f, func() ([]byte, error) { return headOf(set, f) }); err != nil {
			return nil, err
		}
	}
	var kept []*files.File
	for _, f := range candidates {
		if verdicts[f] {
			kept = append(kept, f)
		}
	}
	return kept, nil
}

func modeOf(kind git.Kind) fs.FileMode {
	switch kind {
	case git.Executable:
		return 0o755
	case git.Symlink:
		return fs.ModeSymlink
	case git.Submodule:
		return fs.ModeDir
	}
	return 0o644
}

// headOf returns the start of a file as a program would see it. For one with a filter, that is not what git stores.
func headOf(set *files.Set, f *files.File) ([]byte, error) {
	if f.IsFiltered() {
		if working, err := disk.OpenExact(set.Path(f)); err == nil {
			defer working.Close()
			return io.ReadAll(io.LimitReader(working.Reader(), filetype.HeadSize))
		}
	}
	head, err := set.Read(f, 0, filetype.HeadSize)
	return []byte(head), err
}

// mayHaveAdmitted reports whether a deleted file may have had j's types. Only its name is left to tell.
func (j *job) mayHaveAdmitted(path string) bool {
	admits, err := j.Filter.Admits(filetype.File{Path: path, Content: func() ([]byte, error) { return nil, errUnloaded }})
	return admits || err != nil
}
