package kernel

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"airsl/grants"
	"airsl/internal/format/wire"
	"airsl/internal/git"
	"airsl/internal/toolchain"
)

func TestFactsGiveTheSamePlanInAnotherProcess(t *testing.T) {
	dir := scratch(t, map[string]string{"repo/.git/HEAD": "", "repo/.git/objects/x": "", "repo/file": "", "tool/bin/tool": "", "tool/lib/x": ""})
	set := resolve(t, grants.Request{Read: []string{dir + "/repo/file"}, Exec: []string{"git", dir + "/tool/bin/tool"}})
	location := toolchain.Location{Dir: dir + "/repo", Checkout: dir + "/repo"}
	sent := NewSurveyor(location, git.At(location.Dir)).Survey(set)
	var received Facts
	var stream bytes.Buffer
	conn := wire.NewConn(&stream, &stream)
	if err := errors.Join(conn.Send(&sent), conn.Receive(&received)); err != nil {
		t.Fatal(err)
	}
	here, there := NewPlan(set, Auto, current, sent), NewPlan(set, Auto, current, received)
	if want, got := fmt.Sprint(*here.Own, *here.Child(true)), fmt.Sprint(*there.Own, *there.Child(true)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if view := there.Baseline().Git(set); view.Repo.WorkTree != location.Dir || rightsOn(there.Child(false), dir+"/tool/lib/x") == 0 {
		t.Errorf("got the view %v and the rules %v", view, there.Child(false).Rules)
	}
}
