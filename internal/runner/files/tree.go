package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// A Tree is a private mirror of the work tree, for one run of a program. The program's
// files are copies of the content that is judged, at their own paths, and every other
// entry is a link into the work tree. So a tool finds its settings and its neighbours
// where it expects them, and what it writes reaches nothing of the user's.
type Tree struct {
	Root string

	set   *Set
	files []*File
	// copied has the path of every copy, those of files and the others.
	copied map[string]bool
	given  []string // the name of each copy as a blob, before the program ran
}

// A Mirror says what a Tree is to hold.
type Mirror struct {
	// Name tells the tree from those of the event's other hooks.
	Name  string
	Files []*File
	// Needed and Wanted are more paths to copy, as the work tree has them. Changes to those are
	// dropped. A wanted file stays a link if it is too large to be source code.
	Needed, Wanted []string
	// Dir is a folder that must be real.
	Dir string
}

// NewTree makes a Tree. The caller must remove it.
func (s *Set) NewTree(ctx context.Context, m Mirror) (*Tree, error) {
	scratch, err := s.scratch.path()
	if err != nil {
		return nil, err
	}
	// Some tools go by the name of the project's folder.
	t := &Tree{Root: filepath.Join(scratch, m.Name, filepath.Base(s.Root)), set: s, files: m.Files, copied: map[string]bool{}}
	folders := map[string]bool{".": true}
	open := func(dir string) {
		for ; !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	open(m.Dir)
	for _, f := range m.Files {
		t.copied[f.Path] = true
		open(path.Dir(f.Path))
	}
	var others []*File
	for i, name := range slices.Concat(m.Needed, m.Wanted) {
		if t.copied[name] || folders[name] {
			continue
		}
		if f := s.workingFile(name); f != nil && (i < len(m.Needed) || f.Size <= maxWanted) {
			t.copied[name], others = true, append(others, f)
			open(path.Dir(name))
		}
	}
	for dir := range folders {
		if err := os.MkdirAll(filepath.Join(t.Root, dir), 0o755); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(t.writeCopies(ctx), inParallel(len(others), func(i int) error {
		return s.writeAt(filepath.Join(t.Root, others[i].Path), others[i], others[i].newest)
	})); err != nil {
		return nil, err
	}
	for dir := range folders {
		if err := t.link(dir, func(name string) bool { return folders[name] || t.copied[name] }); err != nil {
			return nil, err
		}
	}
	return t, nil
}

const maxWanted = 4 << 20

// workingFile returns the regular file at a path, or nil. One behind a link may be
// outside what the program may read, so it does not count.
func (s *Set) workingFile(name string) *File {
	f := &File{Change: git.Change{File: git.File{Path: name}}}
	file, err := disk.OpenExact(s.Path(f))
	if err != nil {
		return nil
	}
	file.Close()
	if s.examine(f) != nil || !f.Kind.IsFile() {
		return nil
	}
	f.newest.content = s.onDisk(f)
	return f
}

// writeCopies has git write the files whose working copy differs. The cause may be a
// conversion, such as autocrlf, and then the tool must see the converted form.
func (t *Tree) writeCopies(ctx context.Context) error {
	var converted []*File
	for _, f := range t.files {
		if f.differs {
			converted = append(converted, f)
			continue
		}
		if err := t.set.writeAt(filepath.Join(t.Root, f.Path), f, f.newest); err != nil {
			return err
		}
	}
	if err := t.set.Export(ctx, t.Root, converted); err != nil {
		return err
	}
	t.given = make([]string, len(t.files))
	return inParallel(len(t.files), func(i int) error {
		return t.withCopy(t.files[i], func(_ disk.ExactFile, name string) error {
			t.given[i] = name
			return nil
		})
	})
}

// link fills a folder of the tree with links to the entries that it does not have itself.
func (t *Tree) link(dir string, isOwn func(name string) bool) error {
	entries, _ := os.ReadDir(filepath.Join(t.set.Root, dir)) // a staged file's folder may be gone
	for _, entry := range entries {
		var err error
		switch name := path.Join(dir, entry.Name()); {
		case name == ".git" && t.set.checkout != nil: // a link would break the relative path in a submodule's .git
			err = os.WriteFile(filepath.Join(t.Root, name), []byte("gitdir: "+t.set.checkout.Repo.GitDir+"\n"), 0o644)
		case !isOwn(name):
			err = os.Symlink(filepath.Join(t.set.Root, name), filepath.Join(t.Root, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withCopy follows no link: a program could plant one to have airsl stage a file that it may not read.
func (t *Tree) withCopy(f *File, use func(file disk.ExactFile, object string) error) error {
	file, err := disk.OpenExact(filepath.Join(t.Root, f.Path))
	if err != nil {
		return fmt.Errorf("%s is no longer a regular file; a fixer may only change its content", term.Quote(f.Path))
	}
	defer file.Close()
	object, err := objectName("", io.NewSectionReader(file, 0, file.Stamp.Size))
	if err != nil {
		return err
	}
	return use(file, object)
}

// Changed returns the paths of the files that the program has changed.
func (t *Tree) Changed() (names []string, err error) {
	for i, f := range t.files {
		err = errors.Join(err, t.withCopy(f, func(_ disk.ExactFile, object string) error {
			if object != t.given[i] {
				names = append(names, f.Path)
			}
			return nil
		}))
	}
	return names, err
}

// Deliver copies the files that the program made in the tree to the work tree, where held lets it write.
func (t *Tree) Deliver(held grants.Set) error {
	if held.IsUnrestricted() || !held.Holds(grants.Write) {
		return nil
	}
	return filepath.WalkDir(t.Root, func(made string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(made, t.Root+"/")
		target := paths.Join(t.set.Root, name)
		if err != nil || !entry.Type().IsRegular() || t.copied[name] || name == ".git" || !held.Allows(grants.Write, target) {
			return nil
		}
		file, err := disk.OpenExact(made)
		if err != nil {
			return err
		}
		defer file.Close()
		return disk.Deliver(held, target, file.Reader())
	})
}

// WriteIndex writes an index in which the fixes to the tree's files are staged, in a folder
// of its own. It returns "" if the commit's index will do.
func (t *Tree) WriteIndex(ctx context.Context) (string, error) {
	fixed := filter(t.files, func(f *File) bool { return f.revision > 0 })
	if t.set.Origin != Index || len(fixed) == 0 {
		return "", nil
	}
	dir, err := t.set.NewFolder()
	if err != nil {
		return "", err
	}
	index := filepath.Join(dir, "index")
	var changes []git.Change
	for _, f := range fixed {
		changes = append(changes, f.Change)
	}
	return index, t.set.checkout.WriteIndex(ctx, index, t.Root, changes)
}

// Remove deletes the tree, with all that the program made in it.
func (t *Tree) Remove() error { return disk.RemoveScratch(filepath.Dir(t.Root)) }

// onDisk returns what the work tree has at f's path.
func (s *Set) onDisk(f *File) *io.SectionReader {
	content, _ := os.ReadFile(s.Path(f))
	return sectionOf(content)
}
