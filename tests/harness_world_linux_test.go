package tests

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"airsl/internal/kernel"
	"airsl/internal/need"
)

const nobodyID = 65534

// A world is a scratch folder, with a home and a TMPDIR, in which one build of
// airsl runs as one user.
type world struct {
	*testing.T
	dir, airsl string
	cgo        bool
	user       *syscall.Credential // nil for the user who runs the tests
	env        []string
}

// inEveryWorld runs test with and without cgo, and as root and nobody if it can.
func inEveryWorld(t *testing.T, test func(w *world)) {
	for _, name := range []string{"static/user", "static/root", "cgo/user", "cgo/root"} {
		inWorld(t, name, test)
	}
}

// inWorld runs test in one of those.
func inWorld(t *testing.T, name string, test func(w *world)) {
	t.Run(name, func(t *testing.T) {
		w := &world{T: t, airsl: airsl, cgo: strings.HasPrefix(name, "cgo")}
		switch asRoot, isRoot := strings.HasSuffix(name, "root"), os.Geteuid() == 0; {
		case isRaceBuild() && !w.cgo:
			t.Skip("the race detector needs cgo")
		case asRoot && !isRoot:
			t.Skip("not running as root")
		case !asRoot && isRoot:
			w.user = &syscall.Credential{Uid: nobodyID, Gid: nobodyID}
		}
		if w.cgo {
			needProgram(t, "cc")
			w.airsl = w.built(buildWithCgo)
		}
		w.dir = scratch(t, map[string]string{"home/.keep": "", "tmp/.keep": "", "work/.keep": ""})
		w.check(os.Chmod(filepath.Dir(w.dir), 0o755))
		w.env = []string{"PATH=/usr/bin:/bin", "HOME=" + w.path("home"), "TMPDIR=" + w.path("tmp"), "GIT_CONFIG_NOSYSTEM=1"}
		w.env = append(w.env, raceEnv()...)
		w.write(nil)
		test(w)
	})
}

// A feature is something of the kernel's that a test depends on.
type feature struct {
	name      string
	offeredBy func(kernel.Support) bool
}

var (
	withLandlock    = feature{"Landlock (Linux 5.13)", func(s kernel.Support) bool { return s.Landlock > 0 }}
	withSeccomp     = feature{"seccomp", func(s kernel.Support) bool { return s.Seccomp }}
	withWarden      = feature{"a warden (Linux 5.19, and no other seccomp listener)", func(s kernel.Support) bool { return s.ProbeWarden().HasWarden() }}
	withTruncate    = feature{"Landlock ABI 3 (Linux 6.2)", func(s kernel.Support) bool { return s.Landlock >= 3 }}
	withSignalScope = feature{"Landlock ABI 6 (Linux 6.12)", func(s kernel.Support) bool { return s.Landlock >= 6 }}
)

// needKernel skips the test unless the kernel has these features.
func needKernel(t testing.TB, features ...feature) {
	t.Helper()
	for _, f := range features {
		if !f.offeredBy(kernel.Probe()) {
			t.Skipf("this test needs %s", f.name)
		}
	}
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) built(build func() (string, error)) string {
	path, err := build()
	w.check(err)
	return path
}

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }

// write makes executable files, and gives the whole world to its user.
func (w *world) write(files map[string]string) {
	w.Helper()
	for name, text := range files {
		w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
		// A child forked while the file is open for writing would make it "busy".
		syscall.ForkLock.RLock()
		err := os.WriteFile(w.path(name), []byte(text), 0o755)
		syscall.ForkLock.RUnlock()
		w.check(err)
	}
	if w.user != nil {
		w.check(filepath.WalkDir(w.dir, func(path string, _ fs.DirEntry, _ error) error {
			return os.Lchown(path, nobodyID, nobodyID)
		}))
	}
}

// need puts an outside program on the world's PATH, or skips if its user can't run it.
func (w *world) need(program string, harmlessArg string) {
	if _, err := os.Stat("/usr/bin/" + program); err != nil {
		w.env[0] += ":" + filepath.Dir(needProgram(w, program))
	}
	if w.command("work", "/usr/bin/env", program, harmlessArg).Run() != nil {
		need.Missing(w, program)
	}
}

func (w *world) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = w.path(dir), w.env, &syscall.SysProcAttr{Credential: w.user}
	return cmd
}

// shell runs a script outside any sandbox, and returns its output.
func (w *world) shell(dir, script string) string {
	w.Helper()
	r := finish(w, w.command(dir, "/bin/sh", "-ec", script))
	if r.code != 0 {
		w.Fatalf("%s: %s", script, r.stderr)
	}
	return r.stdout
}

// relayScript runs its arguments as a child, and passes on the child's output and status.
const relayScript = `local r = airsstack.proc.run({...})
airsstack.stdio.write(r.stdout) airsstack.stdio.error(r.stderr) airsstack.hook.exit(r.status == 0 and 0 or 3)`

// childCommand returns airsl, about to run argv as a child under flags and a grant on its program.
func (w *world) childCommand(dir, flags string, argv ...string) *exec.Cmd {
	w.write(map[string]string{"hook/relay.lua": relayScript})
	args := append([]string{"run", "--allow-exec", argv[0]}, strings.Fields(flags)...)
	return w.command(dir, w.airsl, append(append(args, w.path("hook/relay.lua")), argv...)...)
}

func (w *world) child(dir, flags string, argv ...string) result {
	w.Helper()
	return finish(w, w.childCommand(dir, flags, argv...))
}

// exec runs argv under "airsl exec" with flags.
func (w *world) exec(dir, flags string, argv ...string) result {
	w.Helper()
	return finish(w, w.command(dir, w.airsl, slices.Concat([]string{"exec"}, strings.Fields(flags), argv)...))
}

// expect fails unless r is a success that printed want.
func (w *world) expect(r result, want string) {
	w.Helper()
	r.wantOutput(w.T, want)
}

var (
	staticProbe = sync.OnceValues(func() (string, error) { return build("./tests/testdata/probe", "probe", "0") })
	cgoProbe    = sync.OnceValues(func() (string, error) { return build("./tests/testdata/probe", "probe", "1") })
)

// probe returns the program in testdata/probe, built as this world's airsl is.
func (w *world) probe() string {
	if w.cgo {
		return w.built(cgoProbe)
	}
	return w.built(staticProbe)
}
