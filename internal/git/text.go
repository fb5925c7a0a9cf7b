package git

import (
	"context"
	"fmt"
	"io"
	"path"
	"strings"
)

// This file has git compare and merge files that lie in no repository.

// MergeFiles returns ours with the changes from base to theirs, and false if they conflict.
func MergeFiles(ctx context.Context, ours, base, theirs string) (merged string, clean bool, err error) {
	var out strings.Builder
	status, err := direct{dir: "/"}.Run(ctx, []string{"merge-file", "--stdout", "--quiet", ours, base, theirs}, "", &out, io.Discard)
	return out.String(), err == nil && status == 0, err
}

// compare returns what git prints of the differences between two files or folders.
func compare(ctx context.Context, before, after string, options ...string) string {
	args := append([]string{"diff", "--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames"}, options...)
	out, _ := direct{dir: "/"}.output(ctx, "", append(args, before, after)...) // it exits 1 on a difference
	return out
}

// DiffFiles returns the hunks that turn one file into another, or "" if git can't tell.
func DiffFiles(ctx context.Context, before, after string) string {
	out := compare(ctx, before, after)
	if at := strings.Index(out, "\n@@"); at >= 0 {
		return out[at+1:]
	}
	return ""
}

// A LineCount says how much of a text has changed.
type LineCount struct{ Added, Removed int }

// CountLines compares the files of two flat folders, which hold the same names. It leaves
// out those that are binary or alike, and all of them if git can't tell.
func CountLines(ctx context.Context, before, after string) map[string]LineCount {
	counts := map[string]LineCount{}
	const recordSize = 3 // the numbers, and the two paths
	for fields := splitNUL(compare(ctx, before, after, "--numstat", "-z")); len(fields) >= recordSize; fields = fields[recordSize:] {
		var count LineCount
		if _, err := fmt.Sscan(fields[0], &count.Added, &count.Removed); err == nil {
			counts[path.Base(fields[2])] = count
		}
	}
	return counts
}
