package snapshot

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/toolchain"
)

// mirror keeps a mirror of each of the dependency folders: its files as hard links, and its
// links led into the snapshot. Mirrors lie outside Root, so no program can write through them.
//
// Their ledger has the stamps of the real folders, which any install changes.
func (s *Snapshot) mirror(ctx context.Context, folders []string) error {
	if len(folders) == 0 {
		return disk.RemoveScratch(s.mirrors())
	}
	s.readable = append(s.readable, s.mirrors())
	file := s.mirrors() + "/.ledger"
	// The list of folders decides where links lead, as the attributes decide what a file holds.
	conversion := strings.Join(folders, "\n")
	if known := loadLedger(file); known.conversion == conversion && known.holdsOf(s.WorkTree) {
		return nil
	}
	_ = os.Remove(file) // first, in case the rest is cut short
	if err := disk.RemoveScratch(s.mirrors()); err != nil {
		return err
	}
	m := mirroring{Snapshot: s, folders: folders, originals: newLedger()}
	m.originals.conversion = conversion
	for _, folder := range folders {
		if err := cmp.Or(ctx.Err(), m.build(folder)); err != nil {
			return err
		}
	}
	if err := m.originals.save(file + ".new"); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

// holdsOf reports whether every record is true of the folder at root.
func (l *ledger) holdsOf(root string) bool {
	for name, known := range l.files {
		if now, _ := disk.StampOf(root + "/" + name); now != known.stamp {
			return false
		}
	}
	return true
}

type mirroring struct {
	*Snapshot
	folders   []string
	originals *ledger
	count     int
}

func (m *mirroring) build(folder string) error {
	real := paths.Join(m.WorkTree, folder)
	stamp, err := disk.StampOf(real)
	if err = cmp.Or(err, m.add(folder, stamp)); err != nil {
		return err
	}
	walkErr := walk(real, func(name string, stamp disk.Stamp) bool {
		if toolchain.IsToolCache(name) { // it changes all the time
			err = cmp.Or(err, os.Symlink(real+"/"+name, filepath.Join(m.mirrors(), folder, name)))
			return false
		}
		err = cmp.Or(err, m.add(folder+"/"+name, stamp))
		return err == nil
	})
	return cmp.Or(err, walkErr)
}

func (m *mirroring) add(name string, stamp disk.Stamp) error {
	const manyLinks = 10 * manyFiles
	m.count++
	if m.count == manyLinks {
		m.Progress("Linking the installed packages into the snapshot. This is needed again only after an install.")
	}
	real, mirrored := paths.Join(m.WorkTree, name), paths.Join(m.mirrors(), name)
	switch kind := kindOf(stamp); {
	case isFolder(stamp):
		m.originals.files[name] = &record{stamp: stamp}
		return os.MkdirAll(mirrored, 0o755)
	case kind == git.Symlink:
		target, err := os.Readlink(real)
		if err != nil {
			return err
		}
		return os.Symlink(m.redirect(filepath.Clean(paths.Join(filepath.Dir(real), target))), mirrored)
	case kind != "" && toolchain.IsNodeCommand(name):
		m.originals.files[name] = &record{stamp: stamp}
		return m.addCommand(real, mirrored, permissionsOf(kind))
	case kind == "" || os.Link(real, mirrored) == nil:
		return nil
	default: // The cache is on another file system. A copy does not follow an edit, so it needs a record.
		m.originals.files[name] = &record{stamp: stamp}
		return copyFile(real, func() (*os.File, error) {
			return os.OpenFile(mirrored, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissionsOf(kind))
		})
	}
}

// addCommand copies a command of node_modules. pnpm writes into each the real folders in which
// Node is to look for packages, and their links lead to the work tree.
func (m *mirroring) addCommand(real, mirrored string, permissions os.FileMode) error {
	script, err := os.ReadFile(real)
	if err != nil {
		return err
	}
	return os.WriteFile(mirrored, toolchain.MoveNodePath(script, m.redirect), permissions)
}

// redirect returns where a link to an absolute path is to lead. Root has a link to each mirror.
func (m *mirroring) redirect(target string) string {
	isMirrored := slices.ContainsFunc(m.folders, func(folder string) bool { return paths.Within(target, paths.Join(m.WorkTree, folder)) })
	if isMirrored {
		return filepath.Join(m.mirrors(), strings.TrimPrefix(target, m.WorkTree))
	}
	return m.Place(target)
}
