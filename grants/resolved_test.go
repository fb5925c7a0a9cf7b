package grants

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"testing"

	"airsl/internal/format/wire"
)

func encoded(t *testing.T, resolved Resolved) string {
	t.Helper()
	var stream bytes.Buffer
	if err := wire.NewConn(nil, &stream).Send(&resolved); err != nil {
		t.Fatal(err)
	}
	return stream.String()
}

func overTheWire(t *testing.T, set Set) Set {
	t.Helper()
	var received Resolved
	var stream bytes.Buffer
	conn := wire.NewConn(&stream, &stream)
	if err := errors.Join(conn.Send(new(set.Resolved())), conn.Receive(&received)); err != nil {
		t.Fatal(err)
	}
	return received.Set()
}

func TestProgramsAreFoundInTheOriginsPath(t *testing.T) {
	root := scratch(t, "project/bin/tool", "project/bin/other", "process/tool", "process/other")
	t.Setenv("PATH", root+"/process")
	origin := Origin{Dir: root + "/project", Path: []string{"bin"}}
	confined := must(Resolve(Request{Exec: []string{"tool", Wildcard}}, origin))
	for _, set := range []Set{confined, UnrestrictedFrom(origin), must(confined.Only("a handle", Env))} {
		for _, name := range []string{"tool", "other"} {
			if got := must(set.CheckExec(name)); got != root+"/project/bin/"+name {
				t.Errorf("%s is %s", name, got)
			}
		}
	}
	nowhere := overTheWire(t, UnrestrictedFrom(Origin{Path: []string{}}))
	if _, err := nowhere.CheckExec("tool"); !errors.Is(err, ErrNotFound) {
		t.Errorf("an empty search path gives %v", err)
	}
}

func TestAResolvedSetLooksNothingUpAgain(t *testing.T) {
	root := scratch(t, ".git/HEAD", "bin/tool", "reports/", "outside/")
	request := Request{
		Read: []string{"reports"}, Write: []string{".", "reports"}, Exec: []string{"tool", "late"}, Env: []string{Wildcard},
		Net: []string{"example.test"}, Embed: []string{"bin"}, Access: Clock, Verdicts: Rewrite, Listen: true,
	}
	sent := must(Resolve(request, Origin{Path: []string{root + "/bin"}}))

	if err := errors.Join(os.Remove("reports"), os.Symlink("outside", "reports"), os.Rename("bin/tool", "bin/late")); err != nil {
		t.Fatal(err)
	}
	received := overTheWire(t, sent)
	if got, want := received.Resolved(), sent.Resolved(); encoded(t, got) != encoded(t, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got, want := received.Programs(), []Program{{"late", ""}, {"tool", root + "/bin/tool"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("programs %v, want %v", got, want)
	}
	wantError(t, "read through the new link", errorOf(received.CheckPath(Read, "reports/x")), "outside the read grants")
	wantError(t, "write a hook", errorOf(received.CheckPath(Write, ".git/hooks/pre-commit")), "decides what git runs")

	if !overTheWire(t, Unrestricted()).IsUnrestricted() || received.IsUnrestricted() {
		t.Error("being unrestricted was lost or gained")
	}
}
