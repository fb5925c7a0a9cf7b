package snapshot

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"
)

func TestAFolderIsReadAgainOnceItHasChanged(t *testing.T) {
	p := newProject(t, "mkdir same grown; touch same/a grown/a")
	p.event(Content{})
	for name, listing := range p.event(Content{}).ledger.listings {
		if time.Since(listing.stamp.Changed()) < coarsestClock {
			t.Errorf("%s has a listing while a change could leave its stamp as it is", name)
		}
	}
	time.Sleep(coarsestClock)
	p.event(Content{})
	p.close()
	if saved := loadLedger(p.dir + "/ledger").listings; len(saved) != 2 {
		t.Fatalf("the listings are %v", saved)
	}

	s := p.event(Content{})
	p.inside("touch -r grown ../when; touch grown/b; touch -r ../when grown; echo edited >same/a")
	changes, err := s.Changes(t.Context())
	p.must(err)
	if !slices.Equal(changes.New, []string{"grown/b"}) || !slices.Equal(changes.Judged, []string{"same/a"}) {
		t.Errorf("got %+v", changes)
	}
}

func TestTheLedgersFileStaysTrueAndSmall(t *testing.T) {
	const files = 12
	p := newProject(t, fmt.Sprintf("for f in $(seq %d); do echo 0 >$f; done", files))
	for commit := range files {
		p.sh(fmt.Sprintf("echo %d >1; git add 1", commit))
		p.event(Content{})
		p.close()
		saved := loadLedger(p.dir + "/ledger")
		touched, err := saved.scan(p.dir + "/tree" + p.root)
		p.must(err)
		if len(touched) > 0 || saved.saved > files+files/4 {
			t.Fatalf("after %d commits it has %d records, and is wrong about %q", commit, saved.saved, touched)
		}
	}
	p.must(os.Truncate(p.dir+"/ledger", 200))
	p.event(Content{})
	p.close()
	if saved := loadLedger(p.dir + "/ledger"); len(saved.files) != files {
		t.Errorf("a damaged one was mended to %d records", len(saved.files))
	}
}
