package child

import (
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"airsl/grants"
	"airsl/internal/child/refusal"
	"airsl/internal/kernel"
	"airsl/internal/need"
)

// passingOn stands in for sandbox-exec. It notes its own arguments beside itself, and starts the program.
const passingOn = `while [ "$1" != -- ]; do printf '%s\n' "$1"; shift; done >"$0.args"; shift; exec "$@"`

// underStandIn runs a shell line as on a Mac whose sandbox-exec is the script standIn.
func underStandIn(t *testing.T, standIn string, mode kernel.Sandbox, req grants.Request, line string) (result Result, output, args string) {
	t.Helper()
	sandboxExec := t.TempDir() + "/sandbox-exec"
	if err := os.WriteFile(sandboxExec, []byte("#!/bin/sh\n"+standIn), 0o755); err != nil {
		t.Fatal(err)
	}
	req.Exec = []string{"/bin/sh"}
	set, err := grants.Resolve(req, grants.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := Apply(kernel.NewPlan(set, mode, kernel.Support{SandboxExec: sandboxExec}, kernel.Survey(set)))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var out strings.Builder
	cmd := Command{Path: "/bin/sh", Args: []string{"sh", "-c", line, "name", "-p", "a b"}, Env: []string{"SECRET=1"}, Grants: set}
	if result, err = s.Run(t.Context(), cmd, Streams{Stdout: &out}); err != nil {
		t.Fatal(err)
	}
	noted, _ := os.ReadFile(sandboxExec + ".args") // there is none if it was not used
	return result, out.String(), string(noted)
}

func TestAChildStartsThroughSandboxExec(t *testing.T) {
	result, output, args := underStandIn(t, passingOn, kernel.Auto, grants.Request{}, `echo "$1,$2,$SECRET,$TMPDIR"; exit 3`)
	temp, ok := strings.CutPrefix(output, "-p,a b,,")
	if result.Status != 3 || !ok || !strings.HasPrefix(args, "-p\n(version 1)\n(deny default)") || !strings.Contains(args, "="+temp) {
		t.Errorf("status %d, output %q, arguments:\n%s", result.Status, output, args)
	}
	if _, output, args := underStandIn(t, passingOn, kernel.Off, grants.Request{}, "echo ran"); output != "ran\n" || args != "" {
		t.Errorf("under --sandbox off: output %q, arguments %q", output, args)
	}
}

func TestOnlyARefusalToNestLeavesSandboxExecOut(t *testing.T) {
	for complaint, runs := range map[string]bool{"sandbox_apply: Operation not permitted": true, "unbound variable": false} {
		_, output, _ := underStandIn(t, "echo 'sandbox-exec: "+complaint+"' >&2; exit 71", kernel.Auto, grants.Request{}, "echo ran")
		if (output == "ran\n") != runs {
			t.Errorf("after %q the output is %q", complaint, output)
		}
	}
}

func TestAProfileNamesTheProxy(t *testing.T) {
	curl := need.Program(t, "curl")
	hello := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("hello ")) })
	granted, other := httptest.NewServer(hello), httptest.NewServer(hello)
	defer granted.Close()
	defer other.Close()
	get := curl + " -sf --noproxy '' "
	result, output, args := underStandIn(t, passingOn, kernel.Auto, grants.Request{Net: []string{granted.Listener.Addr().String()}},
		get+granted.URL+"; "+get+other.URL+`; printf %s "${http_proxy##*:}"`)
	port, ok := strings.CutPrefix(output, "hello ")
	isOther := func(r refusal.Refusal) bool { return r.Subject == other.Listener.Addr().String() }
	if !ok || !strings.Contains(args, `(remote ip "localhost:`+port+`")`) || !slices.ContainsFunc(result.Refusals, isOther) {
		t.Errorf("output %q, refusals %v, arguments:\n%s", output, result.Refusals, args)
	}
}
