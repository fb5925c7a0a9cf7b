// Package undo keeps what fixes replace, and puts it back.
//
// A record is what one run's fixes replaced. It is a zip file, so that a person can open it
// too: record.json lists the changes, and files/ has the old working files. A work tree's
// journal is its last records, numbered from the oldest.
package undo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"airsl/internal/git"
	"airsl/internal/paths"
)

// keptRecords is the length of a journal.
const keptRecords = 20

// The endings of a record's name. An undone one stays, since it may hold a file that was not put back.
const (
	recordSuffix = ".zip"
	undoneSuffix = ".undone.zip"
)

// A Journal holds the records of one work tree.
type Journal struct {
	root     string
	checkout *git.Checkout // nil outside a repository
	dir      string
}

// FolderIn returns the folder of the journal that a git folder holds.
func FolderIn(gitDir string) string { return gitDir + "/airsl/undo" }

// JournalOf returns the journal of the project at the real path root. Outside a repository,
// checkout is nil. Either way the journal lies among protected files, which no hook may write.
func JournalOf(root string, checkout *git.Checkout) Journal {
	if checkout != nil {
		return Journal{root, checkout, FolderIn(checkout.Repo.GitDir)}
	}
	sum := sha256.Sum256([]byte(root))
	return Journal{root, nil, fmt.Sprintf("%s/undo/%x", paths.StateDir(), sum[:16])}
}

// journalAround returns the journal of the project that holds the real folder dir.
func journalAround(dir string) Journal {
	if repo := git.Find(dir, os.Getenv); repo.WorkTree != "" {
		return JournalOf(repo.WorkTree, git.OpenCheckout(repo))
	}
	for {
		journal, parent := JournalOf(dir, nil), filepath.Dir(dir)
		if paths.Exists(journal.dir) || parent == dir {
			return journal
		}
		dir = parent
	}
}

// names returns the file names of the records, oldest first.
func (j Journal) names() ([]string, error) {
	entries, err := os.ReadDir(j.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if numberOf(entry.Name()) > 0 && strings.HasSuffix(entry.Name(), recordSuffix) {
			names = append(names, entry.Name())
		}
	}
	slices.SortFunc(names, func(a, b string) int { return numberOf(a) - numberOf(b) })
	return names, err
}

// numberOf returns 0 for a name that is no record's.
func numberOf(name string) int {
	digits, _, _ := strings.Cut(name, ".")
	number, _ := strconv.Atoi(digits)
	return number
}

// add makes a written file the newest record, and drops the oldest. It returns the record's path.
func (j Journal) add(draft string) (string, error) {
	names, err := j.names()
	if err != nil {
		return "", err
	}
	number := 1
	if len(names) > 0 {
		number += numberOf(names[len(names)-1])
	}
	record := filepath.Join(j.dir, strconv.Itoa(number)+recordSuffix)
	if err := os.Rename(draft, record); err != nil {
		return "", err
	}
	for _, name := range names[:max(len(names)+1-keptRecords, 0)] {
		_ = os.Remove(filepath.Join(j.dir, name)) // the next run tries again
	}
	return record, nil
}
