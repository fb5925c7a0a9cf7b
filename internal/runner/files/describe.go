package files

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"airsl/internal/git"
)

// maxCompared is the size of the largest file whose lines are compared for the report.
const maxCompared = 4 << 20

// A Summary is what one hook did to one file.
type Summary struct {
	Path string
	// Verb is "fixed", "added" or "removed".
	Verb string
	// Detail gives the lines that were added and removed, and a change of mode. It may be empty.
	Detail string
}

// Summarize returns a Summary for each file that the fixes changed. Only the first few get their
// lines counted. It comes before Apply, since a working file may be the only copy of what was listed.
func (s *Set) Summarize(ctx context.Context, fixes []Fix, counted int) []Summary {
	var whole []Fix // a script may write a file several times
	position := map[*File]int{}
	for _, fix := range fixes {
		if at, seen := position[fix.file]; seen {
			whole[at].after = fix.after
		} else {
			position[fix.file] = len(whole)
			whole = append(whole, fix)
		}
	}
	counts := s.countLines(ctx, whole[:min(len(whole), counted)])
	summaries := make([]Summary, len(whole))
	for i, fix := range whole {
		summaries[i] = Summary{Path: fix.Path, Verb: fix.verb(), Detail: fix.modeChange()}
		if count, isCounted := counts[strconv.Itoa(i)]; isCounted {
			summaries[i].Detail = fmt.Sprintf("+%d -%d", count.Added, count.Removed)
			if mode := fix.modeChange(); mode != "" {
				summaries[i].Detail += ", " + mode
			}
		}
	}
	return summaries
}

func (fix Fix) verb() string {
	switch {
	case fix.before.kind == "":
		return "added"
	case fix.after.kind == "":
		return "removed"
	}
	return "fixed"
}

func (fix Fix) modeChange() string {
	switch before, after := fix.before.kind, fix.after.kind; {
	case before == after || before == "" || after == "":
		return ""
	case after == git.Symlink:
		return "now a link"
	case after == git.Executable:
		return "now executable"
	}
	return "now a plain file"
}

// countLines returns the counts by each fix's position. It leaves out what it can't count.
func (s *Set) countLines(ctx context.Context, fixes []Fix) map[string]git.LineCount {
	if len(fixes) == 0 {
		return nil
	}
	dir, err := s.writeSides(fixes)
	defer os.RemoveAll(dir)
	if err != nil {
		return nil
	}
	return git.CountLines(ctx, dir+"/before", dir+"/after")
}

// diff returns the hunks of a fix, or "" if there are none to show.
func (s *Set) diff(ctx context.Context, fix Fix) string {
	dir, err := s.writeSides([]Fix{fix})
	defer os.RemoveAll(dir)
	if err != nil {
		return ""
	}
	return git.DiffFiles(ctx, dir+"/before/0", dir+"/after/0")
}

// writeSides returns a new folder that has the Nth fix's versions as before/N and after/N.
func (s *Set) writeSides(fixes []Fix) (dir string, err error) {
	if dir, err = s.NewFolder(); err != nil {
		return "", err
	}
	for _, side := range [...]string{"before", "after"} {
		if err := os.Mkdir(filepath.Join(dir, side), 0o700); err != nil {
			return dir, err
		}
	}
	for i, fix := range fixes {
		if max(fix.before.size, fix.after.size) > maxCompared {
			continue
		}
		err := s.withBoth(fix, func(before, after *io.SectionReader) error {
			if err := writeFile(filepath.Join(dir, "before", strconv.Itoa(i)), before, 0o600); err != nil {
				return err
			}
			return writeFile(filepath.Join(dir, "after", strconv.Itoa(i)), after, 0o600)
		})
		if err != nil {
			return dir, err
		}
	}
	return dir, nil
}
