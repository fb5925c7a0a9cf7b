package tests

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// wantTrueDoctor runs airsl inside another sandbox. Programs must work there and keep to their grants,
// doctor must name the obstacle to a warden, or none for "", and each of its claims must hold.
func wantTrueDoctor(w *world, obstacle string, airsl func(args ...string) result) {
	w.Helper()
	w.write(map[string]string{"work/src/file": "", "work/secret": ""})
	const script = "echo written >src/new; mv src/new src/file; cat src/file; mktemp >/dev/null; cat secret 2>/dev/null || echo refused"
	w.expect(airsl("exec", "--allow-read", "src", "--allow-write", "src", "sh", "-ec", script), "written\nrefused\n")

	shown := strings.Join(strings.Fields(airsl("doctor", "--allow-exec", "sh").stdout), " ")
	if strings.Contains(shown, "no warden") != (obstacle != "") || !strings.Contains(shown, obstacle) {
		w.Errorf("doctor should name %q, and says: %s", obstacle, shown)
	}
	w.shell("work", "rm -r src secret")
	w.verified(airsl("doctor", "--verify", "--json"), 0)
}

func TestDoctorIsTrueUnderAnOuterFilter(t *testing.T) {
	needKernel(t, withWarden)
	for name, number := range map[string]uint32{
		"process_vm_readv": unix.SYS_PROCESS_VM_READV, "process_vm_writev": unix.SYS_PROCESS_VM_WRITEV,
		"pidfd_open": unix.SYS_PIDFD_OPEN, "pidfd_getfd": unix.SYS_PIDFD_GETFD,
	} {
		t.Run(name, func(t *testing.T) {
			inOneWorld(t, func(w *world) {
				wantTrueDoctor(w, name+" is refused", func(args ...string) result {
					return withCallAnswered(w, number, unix.EPERM, func() result { return finish(w, w.command("work", w.airsl, args...)) })
				})
			})
		})
	}
}

func TestDoctorIsTrueWhereAListenerIsRefused(t *testing.T) {
	needKernel(t, withWarden)
	inOneWorld(t, func(w *world) {
		wantTrueDoctor(w, "a seccomp listener is refused", func(args ...string) result {
			return finish(w, w.command("work", w.probe(), slices.Concat([]string{"refusing-listeners", w.airsl}, args)...))
		})
	})
}

func TestDoctorIsTrueInsideAirsl(t *testing.T) {
	needKernel(t, withWarden)
	inOneWorld(t, func(w *world) {
		wantTrueDoctor(w, "another program already watches", func(args ...string) result {
			return w.exec("work", onProject+" --allow-listen", append([]string{w.airsl}, args...)...)
		})
	})
}

func TestDoctorIsTrueInsideBubblewrap(t *testing.T) {
	needKernel(t, withWarden)
	for name, c := range map[string]struct{ flags, obstacle string }{
		"own proc":     {"--proc /proc", ""},
		"foreign proc": {"", "another namespace's processes"},
	} {
		t.Run(name, func(t *testing.T) {
			inOneWorld(t, func(w *world) {
				w.need("bwrap", "--version")
				flags := slices.Concat(strings.Fields("--new-session --unshare-net --unshare-pid --ro-bind / / --dev /dev "+c.flags), []string{"--bind", w.dir, w.dir})
				inside := func(argv ...string) result {
					return finish(w, w.command("work", "bwrap", slices.Concat(flags, argv)...))
				}
				if r := inside("true"); r.code != 0 {
					w.Skipf("bubblewrap can't run here: %s", r.stderr)
				}
				wantTrueDoctor(w, c.obstacle, func(args ...string) result { return inside(append([]string{w.airsl}, args...)...) })
			})
		})
	}
}

func TestAHookWithNoWardenGetsOnlyASandboxsOwnSharedMemory(t *testing.T) {
	needKernel(t, withWarden)
	inOneWorld(t, func(w *world) {
		for flags, mayUse := range map[string]bool{"": true, "--tmpfs /dev/shm": false} { // The machine's is a mount too.
			w.need("bwrap", "--version")
			w.write(map[string]string{"work/shm.toml": "[[hook]]\non = 'git:post-merge'\n" +
				"run = ['sh', '-ec', 'echo >/dev/shm/airsl-test-$$; rm /dev/shm/airsl-test-$$']"})
			sandbox := slices.Concat(strings.Fields("--unshare-pid --ro-bind / / --dev /dev "+flags), []string{"--bind", w.dir, w.dir})
			inside := func(argv ...string) result {
				return finish(w, w.command("work", "bwrap", slices.Concat(sandbox, argv)...))
			}
			if r := inside("true"); r.code != 0 {
				w.Skipf("bubblewrap can't run here: %s", r.stderr)
			}
			if r := inside(w.airsl, "hook", "git:post-merge", "--config", "shm.toml"); (r.code == 0) != mayUse {
				w.Errorf("with %q the hook exited with %d: %s%s", flags, r.code, r.stdout, r.stderr)
			}
		}
	})
}
