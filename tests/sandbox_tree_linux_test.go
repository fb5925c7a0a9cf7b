package tests

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestDaemonDoesNotOutliveTheCall(t *testing.T) {
	needKernel(t, withSeccomp)
	// Each daemon holds the FIFO, which ends only when the last has gone.
	const daemons = `exec 4>fifo; trap '' TERM
		(setsid sh -c 'exec 3<&-; echo >a; exec sleep 3600' >/dev/null 2>&1 &)
		bash -c 'set -m; (echo >b; exec sleep 3600) &' >/dev/null 2>&1
		until [ -s a ] && [ -s b ]; do sleep 0.01; done; echo up; `
	inEveryWorld(t, func(w *world) {
		w.need("bash", "--version")
		w.write(map[string]string{"work/start.lua": `airsstack.proc.run({"sh", "-c", ...}, {stream = true})`})
		w.shell("work", "mkfifo fifo")
		viaExec, viaScript := w.airsl+" exec "+onProject+" sh -c", w.airsl+" run --allow-exec sh "+onProject+" start.lua"
		for _, command := range []string{viaExec, viaScript, w.probe() + " listening " + viaExec} {
			for _, isKilled := range []bool{false, true} {
				w.shell("work", ": >a; : >b")
				script, argv := daemons, strings.Fields(command)
				if isKilled {
					script += "sleep 3600"
				}
				fifo, err := os.OpenFile(w.path("work/fifo"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
				w.check(err)
				cmd := w.command("work", argv[0], append(argv[1:], script)...)
				awaitLine(w, cmd)
				if isKilled {
					w.check(cmd.Process.Kill())
				}
				if err := cmd.Wait(); (err != nil) != isKilled {
					w.Errorf("%s: %v", command, err)
				}
				w.check(fifo.SetReadDeadline(time.Now().Add(20 * time.Second)))
				if _, err := io.ReadAll(fifo); err != nil {
					w.Fatalf("%s (killed: %v) left a process behind: %v", command, isKilled, err)
				}
				fifo.Close()
			}
		}
	})
}

func TestChildMemoryIsBounded(t *testing.T) {
	inEveryWorld(t, func(w *world) {
		flags := "--timeout 30 --child-memory-limit 64MiB --allow-exec " + w.probe()
		w.expect(w.exec("work", flags, w.probe(), "reserve=1024"), "reserve allowed\n")
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			// No one process is past the ceiling.
			r := run("work", flags, "sh", "-c", `"$0" use=30 & "$0" use=30 & "$0" use=30`, w.probe())
			if r.code == 0 || !strings.Contains(r.stderr, "more than 64MiB of memory; raise that with --child-memory-limit") {
				w.Errorf("exit %d, %s", r.code, r.stderr)
			}
		})
	})
}

func TestMemoryCeilingFollowsADaemonAndABlock(t *testing.T) {
	needKernel(t, withSeccomp)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/block.lua": `local probe = ...
			airsstack.sandbox.run({exec = {"setsid", probe}, child_memory = "32MiB"}, function()
				print(airsstack.proc.run({"setsid", "--fork", "--wait", probe, "use=64"}).status)
			end)`})
		r := finish(w, w.command("work", w.airsl, "run", "--timeout", "30", "--allow-exec", "setsid", "--allow-exec", w.probe(), "block.lua", w.probe()))
		if w.expect(r, "-1\n"); !strings.Contains(r.stderr, "more than 32MiB") {
			w.Error(r.stderr)
		}
	})
}

func TestNestedAirslBoundsMemory(t *testing.T) {
	needKernel(t, withWarden)
	if lists, _ := filepath.Glob("/proc/self/task/*/children"); lists == nil {
		t.Skip("this kernel does not list a process's children")
	}
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/relay.lua": relayScript})
		flags := "--timeout 15 --allow-read . --allow-exec " + w.probe()
		// No one process is past the ceiling, and two are orphans.
		const script = `("$0" use=30 &); ("$0" use=30 &); "$0" use=30`
		for _, inner := range []string{"exec %s", "exec --sandbox off %s", "run %s --allow-exec sh relay.lua"} {
			argv := strings.Fields(w.airsl + " " + fmt.Sprintf(inner, flags+" --child-memory-limit 64MiB"))
			bothWays(w, func(run func(dir, flags string, argv ...string) result) {
				if r := run("work", flags, append(argv, "sh", "-c", script, w.probe())...); !strings.Contains(r.stderr, "more than 64MiB of memory") {
					w.Errorf("%s: exit %d, %s", inner, r.code, r.stderr)
				}
			})
		}
		// The rest of /proc stays hidden.
		const looks = `exec 2>/dev/null; for file in $$/status $$/environ $PPID/status; do cat /proc/$file >/dev/null && echo $file; done | cut -d/ -f2; ls /proc; true`
		w.expect(w.exec("work", "", "sh", "-c", looks), "status\n")
	})
}

func TestChildGetsATempFolderWhenTMPDIRIsMissing(t *testing.T) {
	inEveryWorld(t, func(w *world) {
		w.env = append(w.env, "TMPDIR="+w.path("missing"))
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			r := run("work", "", "sh", "-ec", "echo x >$TMPDIR/f; printf %s $TMPDIR")
			if _, err := os.Stat(r.stdout); r.code != 0 || !strings.Contains(r.stdout, "airsl-") || err == nil {
				w.Errorf("exit %d with %q, %s", r.code, r.stdout, r.stderr)
			}
		})
	})
}

func TestChildSlowsOnlyItsOwn(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		// It is confined too: the kernel itself guards a process that has more capabilities.
		outside := w.command("work", w.airsl, "exec", "sh", "-c", "echo $$ >&2; echo up; exec sleep 600")
		pid, err := outside.StderrPipe()
		w.check(err)
		awaitLine(w, outside)
		defer func() { _, _ = outside.Process.Kill(), outside.Wait() }()
		line, err := bufio.NewReader(pid).ReadString('\n')
		w.check(err)
		const script = `sleep 600 & for pid in $0 $!; do renice -n 19 -p $pid >/dev/null 2>&1 && echo yes || echo no; done; kill $!`
		w.expect(w.exec("work", "", "sh", "-c", script, strings.TrimSpace(line)), "no\nyes\n")
	})
}
