package snapshot

import (
	"errors"
	"os"
	"path/filepath"

	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// makeRoot makes the folders down to Root.
func (s *Snapshot) makeRoot() error {
	if err := os.MkdirAll(s.Root, 0o755); err != nil {
		return err
	}
	if real, err := paths.Real(s.Root); err != nil || real != s.Root {
		return errors.New("a link has taken the place of its folder")
	}
	return nil
}

// surround fills each folder above Root with links to what the real one holds. So ../sibling and
// the settings above a project are where a tool expects them. A link opens nothing: the sandbox
// goes by where it leads.
func (s *Snapshot) surround() error {
	for step := range paths.Descend("/", s.WorkTree) {
		if err := s.linkBeside(step); err != nil {
			return err
		}
	}
	return nil
}

// linkBeside links the neighbours of a real folder.
func (s *Snapshot) linkBeside(step string) error {
	dir, own := filepath.Split(step)
	missing := setOf(namesIn(dir))
	for _, name := range namesIn(s.top() + dir) {
		if !missing[name] && name != own {
			if err := disk.RemoveScratch(s.top() + dir + name); err != nil {
				return err
			}
		}
		delete(missing, name)
	}
	for name := range missing {
		if err := os.Symlink(dir+name, s.top()+dir+name); err != nil {
			return err
		}
	}
	return nil
}

// namesIn returns the names in a folder. One that can't be listed has none.
func namesIn(dir string) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(-1)
	return names
}
