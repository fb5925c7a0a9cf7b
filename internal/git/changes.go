package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// A Change is a File with the objects that hold its content.
type Change struct {
	File
	// Object and PreviousObject are empty where there is no such blob.
	Object, PreviousObject string
	// IsMergedIn says that a merge takes it from the other side as it is, so that it is none of the commit's own work.
	IsMergedIn bool
}

// Clone returns the change with strings of its own.
func (c Change) Clone() Change {
	c.Path, c.Object, c.PreviousObject = strings.Clone(c.Path), strings.Clone(c.Object), strings.Clone(c.PreviousObject)
	return c
}

// modes has the mode that git records for each Kind.
var modes = [...]struct {
	kind Kind
	mode string
}{{Regular, "100644"}, {Executable, "100755"}, {Symlink, "120000"}, {Submodule, "160000"}}

func kindOf(mode string) Kind {
	for _, m := range modes {
		if m.mode == mode {
			return m.kind
		}
	}
	return ""
}

func (k Kind) mode() string {
	for _, m := range modes {
		if m.kind == k {
			return m.mode
		}
	}
	return ""
}

// rawOptions make git list changes in full, whatever its settings would hide or shorten.
var rawOptions = [...]string{"--raw", "-z", "--no-abbrev", "--no-color", "--no-relative", "--ignore-submodules=none"}

// diff lists what a comparison adds, changes or deletes, sorted by path.
func (c *Checkout) diff(ctx context.Context, args ...string) ([]Change, error) {
	raw, err := c.git.output(ctx, "", slices.Concat([]string{"diff", "--diff-filter=ACDMRT"}, rawOptions[:], args, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	return parseChanges(splitNUL(raw))
}

// parseChanges reads git's raw format, and sorts the changes by path. A field between two
// records names the commit of those that follow. A rename also deletes its old path.
func parseChanges(fields []string) ([]Change, error) {
	changes := make([]Change, 0, len(fields)/2)
	var commit string
	for len(fields) > 0 {
		header := fields[0]
		if isObjectName(header) {
			commit, fields = header, fields[1:]
			continue
		}
		change, pathCount := parseHeader(header)
		if pathCount == 0 || len(fields) <= pathCount {
			return nil, fmt.Errorf("git diff printed an unknown record %q", header)
		}
		change.Path, change.Commit = fields[pathCount], commit
		changes = append(changes, change)
		if change.Status == Renamed {
			changes = append(changes, Change{File: File{Path: fields[1], Status: Deleted, Commit: commit}})
		}
		fields = fields[1+pathCount:]
	}
	slices.SortStableFunc(changes, byPath)
	return changes, nil
}

func byPath(a, b Change) int { return strings.Compare(a.Path, b.Path) }

// parseHeader reads ":oldmode mode oldobject object status", and says how many paths follow it.
// A merge's has a colon, an old mode, an old object and a status for each parent. It is read as
// a change to the last parent that has the file, since that is most often the upstream one.
func parseHeader(header string) (change Change, pathCount int) {
	words := strings.Fields(strings.TrimLeft(header, ":"))
	parents := strings.Count(header, ":")
	if parents == 0 || len(words) != 2*parents+3 || len(words[2*parents+2]) < parents {
		return Change{}, 0
	}
	modes, objects, letters := words[:parents+1], words[parents+1:], words[2*parents+2]
	from := parents - 1
	for from > 0 && kindOf(modes[from]) == "" {
		from--
	}
	change.Kind, change.PreviousKind, change.Status = kindOf(modes[parents]), kindOf(modes[from]), statusOf(letters[from])
	if change.Kind != "" {
		change.Object = objects[parents]
	}
	if change.PreviousKind != "" && change.PreviousKind != Submodule {
		change.PreviousObject = objects[from]
	}
	isMove := change.Status == Renamed || change.Status == Copied
	switch {
	case isMove && parents == 1:
		return change, 2
	case isMove: // git does not say where from
		change.Status = Modified
	}
	return change, 1
}

func statusOf(letter byte) Status {
	switch letter {
	case 'A':
		return Added
	case 'C':
		return Copied
	case 'D':
		return Deleted
	case 'R':
		return Renamed
	case 'T':
		return TypeChanged
	}
	return Modified
}

// StagedChanges lists what the next commit adds, changes or deletes, in the index that git names.
func (c *Checkout) StagedChanges(ctx context.Context) ([]Change, error) {
	if heads := c.mergeHeads(); len(heads) > 0 {
		return c.mergeChanges(ctx, heads)
	}
	return c.diff(ctx, "--cached", "--find-renames")
}

// CommitsNothing reports whether the next commit would be an empty one. A merge never is.
func (c *Checkout) CommitsNothing(ctx context.Context) (bool, error) {
	if len(c.mergeHeads()) > 0 {
		return false, nil
	}
	changes, err := c.diff(ctx, "--cached", "--no-renames")
	return len(changes) == 0, err
}

// mergeHeads returns the commits that the next commit merges into HEAD.
func (c *Checkout) mergeHeads() []string {
	if heads := mergeHeadsInEnvironment(); heads != nil {
		return heads
	}
	return strings.Fields(paths.ReadText(c.Repo.GitDir + "/MERGE_HEAD"))
}

// mergeChanges lists the merge's own work: the files that had conflicts, or differ from every
// parent. It looks for no renames, for which a partial clone would fetch each side's blobs.
func (c *Checkout) mergeChanges(ctx context.Context, heads []string) ([]Change, error) {
	parents := append([]string{"HEAD"}, heads...)
	differences := map[string][]Change{}
	for _, parent := range parents {
		changes, err := c.diff(ctx, "--cached", "--no-renames", parent)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			differences[change.Path] = append(differences[change.Path], change)
		}
	}
	resolved, err := c.git.output(ctx, "", "ls-files", "--resolve-undo", "-z")
	if err != nil {
		return nil, err
	}
	hadConflict := map[string]bool{}
	for _, entry := range parseEntries(resolved) {
		hadConflict[entry.Path] = true
	}

	var own []Change
	for path, sides := range differences {
		if len(sides) == len(parents) {
			firstThatHasIt := slices.IndexFunc(sides, func(side Change) bool { return side.Status != Added })
			own = append(own, sides[max(firstThatHasIt, 0)])
		} else if hadConflict[path] {
			own = append(own, asMerged(sides[0]))
		}
	}
	slices.SortFunc(own, byPath)
	return own, nil
}

// asMerged returns the change as seen from the parent that has the very same file.
func asMerged(change Change) Change {
	if change.Status == Deleted {
		return change
	}
	change.Status, change.PreviousKind = Merged, change.Kind
	if change.Kind != Submodule {
		change.PreviousObject = change.Object
	}
	return change
}

// TrackedFiles lists the index, or the part of it below those paths.
func (c *Checkout) TrackedFiles(ctx context.Context, below ...string) ([]Change, error) {
	args := []string{"ls-files", "--stage", "-z", "--"}
	for _, path := range below {
		args = append(args, ":(literal)"+path)
	}
	out, err := c.git.output(ctx, "", args...)
	return parseEntries(out), err
}

// CommittedFiles lists the files of a commit.
func (c *Checkout) CommittedFiles(ctx context.Context, commit string) ([]Change, error) {
	changes, err := c.diff(ctx, "--no-renames", emptyTree(commit), commit)
	for i := range changes {
		changes[i].Status = Unchanged
	}
	return changes, err
}

func emptyTree(like string) string { return objectName(like, "tree", "") }

// parseEntries reads records of the form "mode object stage\tpath". Of a conflict it keeps one side.
func parseEntries(output string) []Change {
	records := splitNUL(output)
	entries := make([]Change, 0, len(records))
	for _, record := range records {
		header, path, _ := strings.Cut(record, "\t")
		mode, rest, _ := strings.Cut(header, " ")
		object, _, _ := strings.Cut(rest, " ")
		if n := len(entries); n == 0 || entries[n-1].Path != path {
			entries = append(entries, Change{File: File{Path: path, Kind: kindOf(mode), Status: Unchanged}, Object: object})
		}
	}
	return entries
}

// joinPaths returns the input for git's "-z --stdin".
func joinPaths(changes []Change) string {
	var list strings.Builder
	for _, change := range changes {
		list.WriteString(change.Path)
		list.WriteByte(0)
	}
	return list.String()
}
