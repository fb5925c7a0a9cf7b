package files

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// errIndexChanged means that the hooks did not judge what is staged now.
var errIndexChanged = errors.New("what is staged changed while the hooks ran, so airsl changed nothing; commit again")

var errIndexBusy = errors.New("another git process is using the index")

// An indexWatch knows the index that was judged. git never writes an index in place, so
// the open file keeps that content.
type indexWatch struct {
	path   string
	judged *os.File // nil if there was no index
	// stamp is that of the last index that was found to hold the same entries.
	stamp disk.Stamp
}

func watchIndex(index string) (*indexWatch, error) {
	path, err := paths.Real(index)
	if err != nil {
		return nil, err
	}
	w := &indexWatch{path: path}
	if w.stamp, err = disk.StampOf(path); disk.IsAbsent(err) {
		return w, nil
	}
	w.judged, err = os.Open(path)
	return w, err
}

func (w *indexWatch) close() {
	if w != nil && w.judged != nil {
		w.judged.Close()
	}
}

// checkIndex returns errIndexChanged unless the index holds the entries that were judged.
// An editor's "git status" writes it too, but with the same entries.
func (s *Set) checkIndex(ctx context.Context) error {
	w := s.index
	now, _ := disk.StampOf(w.path) // an absent index has the zero stamp
	if now == w.stamp {
		return nil
	}
	dir, err := s.NewFolder()
	if err != nil {
		return err
	}
	judged := filepath.Join(dir, "index")
	if w.judged != nil {
		if err := git.CopyOpenIndex(w.judged, judged); err != nil {
			return err
		}
	}
	same, err := s.checkout.SameEntries(ctx, judged, w.path)
	if err != nil {
		return err
	}
	if !same {
		return errIndexChanged
	}
	w.stamp = now
	return nil
}

// stage makes the restagings in each index of the commit.
func (s *Set) stage(ctx context.Context, restagings []git.Restaging) error {
	const attempts, pause = 20, 50 * time.Millisecond // an editor's "git status" takes the lock for a moment
	for i, index := range s.checkout.Indexes() {
		restage := func(draft string) error {
			if isJudged := i == 0; isJudged {
				if err := s.checkIndex(ctx); err != nil {
					return err
				}
			}
			_, err := s.checkout.Restage(ctx, draft, restagings)
			return err
		}
		err := s.editIndex(index, restage)
		for attempt := 1; errors.Is(err, errIndexBusy) && attempt < attempts; attempt++ {
			time.Sleep(pause)
			err = s.editIndex(index, restage)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// refresh tells git that the fixed working files match what is staged.
func (s *Set) refresh(ctx context.Context) {
	for _, index := range s.checkout.Indexes() {
		// If this fails, the next "git status" does it.
		_ = s.editIndex(index, func(draft string) error { return s.checkout.Refresh(ctx, draft) })
	}
}

// editIndex has git work on a copy of an index, and then swaps that in. A git that worked
// on the index itself could outlive a killed airsl, and leave a lock behind.
func (s *Set) editIndex(index string, edit func(draft string) error) error {
	index, err := paths.Real(index)
	if err != nil {
		return err
	}
	before, err := disk.StampOf(index)
	if err != nil {
		return err
	}
	dir, err := s.NewFolder()
	if err != nil {
		return err
	}
	draft := filepath.Join(dir, "index")
	if err := git.CopyIndex(index, draft); err != nil {
		return err
	}
	if err := edit(draft); err != nil {
		return err
	}
	edited, err := os.Open(draft)
	if err != nil {
		return err
	}
	defer edited.Close()
	written, err := edited.Stat()
	if err != nil {
		return err
	}
	err = disk.ReplaceIf(index, edited, func() error {
		if now, err := disk.StampOf(index); err != nil || now != before || paths.Exists(index+".lock") {
			return errIndexBusy
		}
		return nil
	})
	if err != nil {
		return err
	}
	_ = os.Chtimes(index, time.Time{}, written.ModTime()) // git distrusts the entries that are as new as this
	return nil
}
