package tests

import (
	"encoding/json"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"airsl/doctor/verify"
)

// verified decodes the report of "doctor --verify --json", which must have exited with code and left no file.
func (w *world) verified(r result, code int) (report verify.Report) {
	w.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil || r.code != code || report.Failed != (code == 1) {
		w.Fatalf("exit %d, want %d: %v\n%s%s", r.code, code, err, r.stdout, r.stderr)
	}
	if left := w.shell(".", "find home tmp work -mindepth 1 ! -name .keep"); left != "" {
		w.Errorf("left behind:\n%s", left)
	}
	return report
}

func (w *world) verify(flags ...string) result {
	return finish(w, w.command("work", w.airsl, append([]string{"doctor", "--verify"}, flags...)...))
}

// inOneWorld is for what depends on neither the build nor the user.
func inOneWorld(t *testing.T, test func(w *world)) {
	inEveryWorld(t, func(w *world) {
		if w.cgo == isRaceBuild() && strings.HasSuffix(w.Name(), "/user") {
			test(w)
		}
	})
}

func TestVerifyTriesEachPromiseOfThePage(t *testing.T) {
	needKernel(t, withWarden, withSignalScope)
	_, table, _ := strings.Cut(readFile(t, projectRoot, "docs/security.md"), "| promise |")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := strings.Split(regexp.MustCompile(`\[(.*?)\]\(.*?\)`).ReplaceAllString(table, "$1"), "\n")[2:]
	inEveryWorld(t, func(w *world) {
		report := w.verified(w.verify("--json"), 0)
		if len(report.Promises) != len(rows) {
			w.Fatalf("the page has %d promises, and --verify %d", len(rows), len(report.Promises))
		}
		for i, p := range report.Promises {
			cells, script := strings.Split(strings.Trim(rows[i], "| "), " | "), verify.Held
			if cells[1] == "no function does it" {
				script = verify.NoWay
			}
			if p.Text != cells[0] || p.Script.Status != script || p.Program.Status != verify.Held || !p.Program.Claimed {
				w.Errorf("the page says %q, and --verify %+v", cells, p)
			}
		}
	})
}

func TestVerifyShowsWhatSandboxOffGivesUp(t *testing.T) {
	inOneWorld(t, func(w *world) {
		for _, p := range w.verified(w.verify("--json", "--sandbox", "off"), 0).Promises {
			isHeldInGo := strings.HasPrefix(p.Text, "An agent") || strings.HasPrefix(p.Text, "Memory")
			if !isHeldInGo && (p.Program.Status != verify.NotHeld || p.Program.Claimed) || p.Script.Status == verify.NotHeld {
				w.Errorf("%+v", p)
			}
		}
	})
}

// withCallAnswered runs start on a kernel that answers one system call with errno, and does nothing.
func withCallAnswered(w *world, number uint32, errno unix.Errno, start func() result) result {
	program := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: number, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(errno)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	var r result
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // never unlocked, so the filter ends with this goroutine
		err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		if err == nil {
			filter := &unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
			if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(filter))); errno != 0 {
				err = os.NewSyscallError("seccomp", errno)
			}
		}
		if err != nil {
			w.Error(err)
			return
		}
		r = start()
	}()
	<-done
	return r
}

func TestVerifyFailsOnlyForWhatDoctorClaims(t *testing.T) {
	needKernel(t, withLandlock, withSeccomp)
	inOneWorld(t, func(w *world) {
		asJSON := func() result { return w.verify("--json") }

		// This kernel offers Landlock, and then applies none of it.
		r := withCallAnswered(w, unix.SYS_LANDLOCK_RESTRICT_SELF, 0, func() result { return w.verify() })
		if r.code != 1 || !regexp.MustCompile(`held +not held +Files outside(?s:.*)FAILED +a program could read a file`).MatchString(r.stdout) {
			w.Errorf("with a Landlock that does nothing: exit %d\n%s%s", r.code, r.stdout, r.stderr)
		}

		// This one has none, and doctor says so.
		reading := w.verified(withCallAnswered(w, unix.SYS_LANDLOCK_CREATE_RULESET, unix.ENOSYS, asJSON), 0).Promises[0].Program
		if reading.Status != verify.NotHeld || reading.Claimed {
			w.Errorf("without Landlock: %+v", reading)
		}

		// Here nothing can connect, so a refusal in the sandbox proves nothing.
		report := w.verified(withCallAnswered(w, unix.SYS_CONNECT, unix.ENETUNREACH, asJSON), 1)
		hosts := report.Promises[slices.IndexFunc(report.Promises, func(p verify.Promise) bool { return strings.Contains(p.Text, "hosts") })]
		if hosts.Script.Status != verify.Untried || hosts.Program.Status != verify.Untried {
			w.Errorf("without a network: %+v", hosts)
		}
	})
}

func TestVerifyHoldsWithoutAWarden(t *testing.T) {
	needKernel(t, withWarden)
	inOneWorld(t, func(w *world) {
		for _, r := range []result{
			finish(w, w.command("work", w.probe(), "listening", w.airsl, "doctor", "--verify", "--json")),
			w.exec("work", "--allow-listen", w.airsl, "doctor", "--verify", "--json"),
		} {
			promises := w.verified(r, 0).Promises
			if writing, protected := promises[1].Program, promises[3].Program; writing.Status != verify.Held || protected.Status != verify.NotHeld {
				w.Errorf("writing: %+v\nprotected files: %+v", writing, protected)
			}
		}
	})
}

func TestVerifyRefusesWhatItWouldIgnore(t *testing.T) {
	dir := scratch(t, map[string]string{"airsl.toml": "# mine\n"})
	airslIn(t, dir, "", "doctor", "--verify", "--policy", "trusted").wantFailure(t, "only --sandbox and --json")
	told := `{"Promise": "Protected files are written only where a grant names them", "Attempt": "change airsl.toml"}`
	airslIn(t, dir, "", verify.ProbeFlag, told).wantFailure(t, "only for airsl doctor --verify")
	if readFile(t, dir, "airsl.toml") == "" {
		t.Error("a probe emptied a real file")
	}
}
