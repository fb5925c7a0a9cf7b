package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"airsl/internal/paths"
)

// IndexFile returns the index that the commit under way will be made from.
func (c *Checkout) IndexFile() string {
	return paths.Join(c.git.dir, cmp.Or(os.Getenv("GIT_INDEX_FILE"), c.Repo.GitDir+"/index"))
}

// StagesForGood reports whether what a hook stages outlasts a commit that fails. With -a, -p
// or a path, git commits from a temporary index.
func (c *Checkout) StagesForGood() bool { return !strings.HasSuffix(c.IndexFile(), ".lock") }

// Indexes returns the index files that must hold what a hook stages.
func (c *Checkout) Indexes() []string {
	indexes := []string{c.IndexFile()}
	// "git commit PATH" commits from a temporary index, and then installs index.lock as the real one.
	if locked := c.Repo.GitDir + "/index.lock"; strings.HasPrefix(filepath.Base(indexes[0]), "next-index-") && paths.Exists(locked) {
		indexes = append(indexes, locked)
	}
	return indexes
}

// CopyIndex copies an index file with its time, by which git knows the entries that may hide an edit.
func CopyIndex(from, to string) error {
	index, err := os.Open(from)
	if err != nil {
		return err
	}
	defer index.Close()
	return CopyOpenIndex(index, to)
}

// CopyOpenIndex is CopyIndex for a file that may have been replaced since it was opened.
func CopyOpenIndex(index *os.File, to string) error {
	info, err := index.Stat()
	if err != nil {
		return err
	}
	content := make([]byte, info.Size())
	if _, err := index.ReadAt(content, 0); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o600), os.Chtimes(to, time.Time{}, info.ModTime()))
}

// A Blob is what the index holds for a path. The zero Blob is no entry.
type Blob struct {
	Kind   Kind
	Object string
}

// A Restaging replaces one entry of the index.
type Restaging struct {
	Path     string
	From, To Blob
}

func (c *Checkout) withIndex(index string) direct {
	return direct{c.git.dir, []string{"GIT_INDEX_FILE=" + index}}
}

// SameEntries reports whether two index files stage the same content.
func (c *Checkout) SameEntries(ctx context.Context, index, other string) (bool, error) {
	entries, err := c.withIndex(index).output(ctx, "", "ls-files", "--stage", "-z")
	if err != nil {
		return false, err
	}
	otherEntries, err := c.withIndex(other).output(ctx, "", "ls-files", "--stage", "-z")
	return entries == otherEntries, err
}

// A flaggedBlob is an entry of the index, with the flags that tell git to overlook its working file.
type flaggedBlob struct {
	Blob
	isAssumed, isSkipped, hasConflict bool
}

func listFlagged(ctx context.Context, git direct) (map[string]flaggedBlob, error) {
	listing, err := git.output(ctx, "", "ls-files", "-v", "--stage", "-z")
	entries := map[string]flaggedBlob{}
	for _, record := range splitNUL(listing) {
		header, path, _ := strings.Cut(record, "\t")
		if words := strings.Fields(header); len(words) == 4 { // tag, mode, object, stage
			tag := rune(words[0][0])
			entries[path] = flaggedBlob{
				Blob:        Blob{kindOf(words[1]), words[2]},
				isAssumed:   unicode.IsLower(tag),
				isSkipped:   unicode.ToUpper(tag) == 'S',
				hasConflict: words[3] != "0",
			}
		}
	}
	return entries, err
}

// Restage makes those of the restagings whose From is what an index file holds, and returns them.
// It keeps the flags that replacing an entry would clear. Without them, a later "commit -a" would
// take local edits that the user had told git to leave alone.
func (c *Checkout) Restage(ctx context.Context, index string, restagings []Restaging) (made []Restaging, err error) {
	git := c.withIndex(index)
	entries, err := listFlagged(ctx, git)
	if err != nil {
		return nil, err
	}
	var changes, assumed, skipped []Change
	var settings []string
	for _, r := range restagings {
		entry := entries[r.Path]
		if entry.Blob != r.From || entry.hasConflict {
			continue
		}
		change := Change{File: File{Path: r.Path, Kind: r.To.Kind}, Object: cmp.Or(r.To.Object, r.From.Object)}
		made = append(made, r)
		changes = append(changes, change)
		if entry.isAssumed && r.To.Kind != "" {
			assumed = append(assumed, change)
		}
		if entry.isSkipped && r.To.Kind != "" {
			skipped = append(skipped, change)
		}
		// A sparse index has one entry for a whole folder, and git would add a file of that folder
		// beside it, which corrupts the commit. git folds the folders again by the next commit.
		if entry.isSkipped || r.From.Kind == "" {
			settings = []string{"-c", "index.sparse=false"}
		}
	}
	if err := setEntries(ctx, git, changes, settings...); err != nil {
		return nil, err
	}
	return made, errors.Join(setFlag(ctx, git, "--assume-unchanged", assumed), setFlag(ctx, git, "--skip-worktree", skipped))
}

func setFlag(ctx context.Context, git direct, flag string, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	_, err := git.output(ctx, joinPaths(changes), "update-index", flag, "-z", "--stdin")
	return err
}

// setEntries stages each change's Object, or removes its path if it has no Kind.
func setEntries(ctx context.Context, git direct, changes []Change, settings ...string) error {
	var entries strings.Builder
	for _, change := range changes {
		entries.WriteString(cmp.Or(change.Kind.mode(), "0") + " " + change.Object + "\t" + change.Path + "\x00")
	}
	_, err := git.output(ctx, entries.String(), append(slices.Clip(settings), "update-index", "-z", "--index-info")...)
	return err
}

// Refresh has an index file note which working files match it, as "git status" would. Until
// then, git's plumbing and "git merge --abort" take a file that was restaged for an edited one.
func (c *Checkout) Refresh(ctx context.Context, index string) error {
	_, err := c.withIndex(index).output(ctx, "", "update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")
	return err
}
