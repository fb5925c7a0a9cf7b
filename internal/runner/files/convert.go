package files

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"airsl/internal/git"
)

// A proposal is a version of a file that need not be its newest.
type proposal struct {
	file *File
	*version
}

func newestOf(files []*File) []proposal {
	proposals := make([]proposal, len(files))
	for i, f := range files {
		proposals[i] = proposal{f, &f.newest}
	}
	return proposals
}

// storeBlobs gives a blob to each version that needs one, through the conversion that "git add" makes.
func (s *Set) storeBlobs(ctx context.Context, proposals []proposal) error {
	if s.Origin == WorkTree {
		return nil
	}
	var unstored []proposal
	var replaced []git.Change
	for _, p := range proposals {
		if p.kind != "" && p.object == "" {
			unstored = append(unstored, p)
			replaced = append(replaced, p.file.asChange(p.file.listed))
		}
	}
	if len(unstored) == 0 {
		return nil
	}
	dir, err := s.NewFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for _, p := range unstored {
		if err := s.writeAt(filepath.Join(dir, p.file.Path), p.file, *p.version); err != nil {
			return err
		}
	}
	objects, err := s.checkout.StoreFiles(ctx, dir, replaced)
	if err != nil {
		return err
	}
	for _, p := range unstored {
		if err := s.useBlob(p.version, objects[p.file.Path]); err != nil {
			return err
		}
	}
	return nil
}

// useBlob makes the object that git stored for v its content.
func (s *Set) useBlob(v *version, object string) error {
	v.object = object
	if unconverted, err := objectName(object, v.content); err != nil || unconverted == object {
		return err
	}
	converted, err := s.blobs.read(object)
	if err != nil {
		return err
	}
	v.checkedOut, v.content, v.size = v.content, nil, converted.Size()
	return nil
}

func (f *File) asChange(v version) git.Change {
	return git.Change{File: git.File{Path: f.Path, Kind: v.kind}, Object: v.object}
}

// Export writes files at their paths in the empty folder dir, as a checkout would have them.
// It leaves out those that were removed, and uses the name dir+".index" too.
func (s *Set) Export(ctx context.Context, dir string, files []*File) error {
	files = filter(files, func(f *File) bool { return f.Kind != "" })
	if s.Origin == WorkTree || len(files) == 0 {
		return inParallel(len(files), func(i int) error {
			return s.writeAt(filepath.Join(dir, files[i].Path), files[i], files[i].newest)
		})
	}
	// Another goroutine may be reading the files, so their versions stay as they are.
	proposals := make([]proposal, len(files))
	for i, f := range files {
		proposals[i] = proposal{f, new(f.newest)}
	}
	if err := s.storeBlobs(ctx, proposals); err != nil {
		return err
	}
	changes := make([]git.Change, len(files))
	for i, p := range proposals {
		changes[i] = p.file.asChange(*p.version)
	}
	return s.checkout.WriteFiles(ctx, dir, changes)
}

// writeAt writes a version of f, unconverted, as a new file or link in a private folder.
func (s *Set) writeAt(name string, f *File, v version) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return s.with(f, v, func(content *io.SectionReader) error {
		if v.kind != git.Symlink {
			return writeFile(name, content, permissionsOf(v.kind))
		}
		target, err := readPiece(content, 0, content.Size())
		if err != nil {
			return err
		}
		return os.Symlink(target, name)
	})
}

func writeFile(name string, content *io.SectionReader, permissions os.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	return errors.Join(copyAll(file, content), file.Close())
}

// permissionsOf returns those that git gives a new file, before the umask.
func permissionsOf(kind git.Kind) os.FileMode {
	if kind == git.Executable {
		return 0o777
	}
	return 0o666
}
