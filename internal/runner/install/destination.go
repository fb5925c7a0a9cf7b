package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/approval"
	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// A Destination is the project in which the hooks of one config file go.
type Destination struct {
	approval.Project
	// HooksDir is the folder in which git looks for hooks, or "" if there is none.
	HooksDir string

	noHooks error  // why there is no HooksDir
	name    string // the config's, in the record
	airsl   string // absolute
}

// Locate finds the repository around the working folder, or else the one around the config file.
// The file need not exist, so that its hooks can be removed after it is.
func Locate(configFile string) (Destination, error) {
	path, err := config.Locate(configFile)
	if err != nil {
		return Destination{}, err
	}
	p := Destination{Project: approval.InFolder(filepath.Dir(path))}
	if err := p.findRepository("."); err != nil {
		if err := p.findRepository(p.Root); err != nil {
			p.noHooks = fmt.Errorf("needs a repository: %w", err)
		}
	}
	p.name = p.Relative(path)
	p.airsl, err = executable()
	return p, err
}

func (d *Destination) findRepository(dir string) error {
	dir, err := paths.Real(dir)
	if err != nil {
		return err
	}
	if err := git.CheckRepository(dir); err != nil {
		return err
	}
	repo := git.Find(dir, os.Getenv)
	if repo.GitDir == "" {
		return errors.New("airsl can't find the one that git uses here")
	}
	d.Project = approval.InRepository(repo)
	hooks, err := git.HooksFolder(d.Root)
	if err == nil {
		hooks, err = paths.Real(paths.Join(d.Root, hooks))
	}
	if info, absent := os.Stat(hooks); absent == nil && !info.IsDir() || errors.Is(absent, syscall.ENOTDIR) {
		err = fmt.Errorf("%s is not one; see git config --show-origin core.hooksPath", term.Quote(hooks))
	}
	if err != nil {
		d.noHooks = fmt.Errorf("needs a folder for git's hooks: %w", err)
	} else {
		d.HooksDir = hooks
	}
	return nil
}

// hooksInWorkTree reports whether git's hooks are among the project's files, and so may be committed.
func (d Destination) hooksInWorkTree() bool {
	return paths.Within(d.HooksDir, d.Root) && !paths.Within(d.HooksDir, d.Repo.CommonDir)
}

// sharesHooks reports whether core.hooksPath names a folder that other repositories may use too.
func (d Destination) sharesHooks() bool {
	return !paths.Within(d.HooksDir, d.Repo.CommonDir) && !paths.Within(d.HooksDir, d.Root)
}

// lock makes other installs wait, in this repository and in any that shares its hooks. It locks
// folders that exist anyway, so nothing is left behind. A file system without locks goes without.
func (d Destination) lock() (unlock func()) {
	dirs := []string{cmp.Or(d.Repo.CommonDir, d.Root)}
	if d.HooksDir != "" && d.sharesHooks() {
		dirs = append(dirs, filepath.Dir(d.HooksDir)) // The folder itself may be yet to make.
	}
	var held []*os.File
	for _, dir := range slices.Compact(dirs) {
		if file, err := os.Open(dir); err == nil {
			for errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX), syscall.EINTR) {
			}
			held = append(held, file)
		}
	}
	return func() {
		for _, file := range held {
			file.Close()
		}
	}
}

func (d Destination) hasOtherWorktrees() bool {
	return d.Repo.GitDir != "" && paths.Exists(filepath.Join(d.Repo.CommonDir, "worktrees"))
}
