package tests

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// verdicts is what the probe prints when every attempt ends alike.
func verdicts(verdict string, attempts []string) (out string) {
	for _, attempt := range attempts {
		name, _, _ := strings.Cut(attempt, "=")
		out += name + " " + verdict + "\n"
	}
	return out
}

func TestKernelRefusesDirectCallsFromGo(t *testing.T) {
	needKernel(t, withLandlock, withSeccomp)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/granted/file": "", "work/secret": ""})
		attempts := []string{"read=secret", "write=granted/file", "chmod=granted/file", "socket", "exec=" + w.probe()}
		w.expect(finish(w, w.command("work", w.probe(), attempts...)), verdicts("allowed", attempts))
		confined := append([]string{"confined", "granted", "read=granted/file"}, attempts...)
		w.expect(finish(w, w.command("work", w.probe(), confined...)), "read allowed\n"+verdicts("refused", attempts))
	})
}

func TestKernelLayerIsOnByDefault(t *testing.T) {
	needKernel(t, withSeccomp)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/wait.lua": `print("up") airsstack.stdio.read()`})
		cmd := w.command("work", w.airsl, "wait.lua")
		stdin, err := cmd.StdinPipe()
		w.check(err)
		awaitLine(w, cmd)
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", cmd.Process.Pid))
		if len(threads) < 2 {
			w.Errorf("found %d threads", len(threads))
		}
		for _, thread := range threads {
			if status, _ := os.ReadFile(thread); !strings.Contains(string(status), "NoNewPrivs:\t1\nSeccomp:\t2") {
				w.Errorf("%s has no filter", thread)
			}
		}
		stdin.Close()
		w.check(cmd.Wait())
	})
}

func TestChildStaysInsideItsFileGrants(t *testing.T) {
	needKernel(t, withLandlock, withSeccomp)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/in/file": "in\n", "work/out/old": "", "work/inner": "secret\n", "home/key": "secret\n"})
		w.shell("work", "ln -s ../inner in/link")
		const flags = "--allow-read in --allow-write out"
		w.expect(w.child("work", flags, "sh", "-ec", `cat in/file; echo x >out/new; mkdir out/d; echo t >$TMPDIR/t; cat $TMPDIR/t`), "in\nt\n")
		for _, attempt := range []string{
			"cat inner", "cat in/link", "cat ~/key", "ls .", "cat out/old", "cat ../hook/relay.lua", "ls $TMPDIR/..",
			"echo x >inner", "echo x >in/file", "echo x >new", "rm inner", "mv inner out", "ln inner out/hard", "truncate -s0 inner",
		} {
			if r := w.child("work", flags, "sh", "-c", attempt); r.code != 3 || r.stdout != "" {
				w.Errorf("%s: exit %d with %q", attempt, r.code, r.stdout)
			}
		}
		if r := w.child("work", "--allow-read .", "chmod", "600", "inner"); r.code != 3 {
			w.Errorf("chmod with no write grant: exit %d", r.code)
		}
		w.expect(w.child("work", "--sandbox off", "sh", "-c", "cat inner"), "secret\n")
	})
}

func TestChildTruncatesNoFileThatItMayOnlyRead(t *testing.T) {
	needKernel(t, withTruncate)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/file": "kept"})
		attempts := []string{"truncate=file", "open-to-truncate=file"}
		w.expect(w.child("work", "--allow-read . --allow-write out", append([]string{w.probe()}, attempts...)...), verdicts("refused", attempts))
		wantFileContent(w.T, w.path("work/file"), "kept")
	})
}

func TestChildInABlockHasTheBlocksRules(t *testing.T) {
	needKernel(t, withLandlock)
	inEveryWorld(t, func(w *world) {
		w.env = append(w.env, "NAME=value")
		w.write(map[string]string{"work/a/file": "a", "work/b/file": "b", "work/block.lua": `
			local function look()
				airsstack.stdio.write(airsstack.proc.run({"sh", "-c", "echo $(cat a/file b/file) $NAME"}).stdout)
			end
			look()
			airsstack.sandbox.run({read = {"a"}, exec = {"sh"}}, look)
			look()`})
		for _, flags := range []string{"--allow-exec sh --allow-read . --allow-env NAME", "--policy trusted"} {
			w.expect(finish(w, w.command("work", w.airsl, strings.Fields(flags+" block.lua")...)), "ab value\na\nab value\n")
		}
	})
}

func TestChildInheritsNoOpenFile(t *testing.T) {
	needKernel(t, withLandlock)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/secret": "secret\n"})
		secret, err := os.Open(w.path("work/secret"))
		w.check(err)
		defer secret.Close()
		cmd := w.childCommand("work", "", "sh", "-c", "cat <&7")
		cmd.ExtraFiles = []*os.File{4: secret}
		if r := finish(w, cmd); r.code != 3 || r.stdout != "" {
			w.Errorf("exit %d with %q", r.code, r.stdout)
		}
	})
}

func TestLinkPlantedAtAMissingGrantOpensNothing(t *testing.T) {
	needKernel(t, withLandlock)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/out/.keep": "", "work/private/key": "secret", "work/plant.lua": `
			airsstack.fs.rename("out/link", "out/later")
			print(airsstack.proc.run({"sh", "-c", "cat private/key"}).stdout)`})
		w.shell("work", "ln -s ../private out/link")
		w.expect(finish(w, w.command("work", w.airsl, "--allow-exec", "sh", "--allow-write", "out", "--allow-read", "out/later", "--allow-read", "out", "plant.lua")), "\n")
	})
}

func TestChildReachesNoSocket(t *testing.T) {
	needKernel(t, withSeccomp)
	inEveryWorld(t, func(w *world) {
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		w.check(err)
		defer tcp.Close()
		udp, err := net.ListenPacket("udp", "127.0.0.1:0")
		w.check(err)
		defer udp.Close()
		local, err := net.Listen("unix", w.path("work/s"))
		w.check(err)
		defer local.Close()

		attempts := []string{"tcp=" + tcp.Addr().String(), "udp=" + udp.LocalAddr().String(), "unix=s", "datagram-pair"}
		argv := append([]string{"sh", "-c", `"$0" "$@"`, w.probe()}, attempts...)
		flags := "--allow-read . --allow-write . --allow-exec " + w.probe()
		w.expect(w.child("work", flags, argv...), verdicts("refused", attempts))
		w.expect(w.child("work", flags+" --allow-net other.test", argv...), verdicts("refused", attempts))
		w.expect(w.child("work", flags+" --allow-child-sockets", argv...), verdicts("allowed", attempts))
	})
}

func TestChildSignalsOnlyItsOwn(t *testing.T) {
	needKernel(t, withSignalScope)
	inEveryWorld(t, func(w *world) {
		outside := w.command("work", "/bin/sleep", "600")
		w.check(outside.Start())
		defer func() { _, _ = outside.Process.Kill(), outside.Wait() }()
		script := fmt.Sprintf(`sleep 600 & for pid in %d $PPID $!; do kill -0 $pid 2>/dev/null && echo yes || echo no; done; kill $!`, outside.Process.Pid)
		w.expect(w.child("work", "", "sh", "-c", script), "no\nno\nyes\n")
		w.expect(w.child("work", "--sandbox off", "sh", "-c", script), "yes\nyes\nyes\n")
	})
}

func TestCanaryVariableReachesNoOne(t *testing.T) {
	needKernel(t, withLandlock)
	inEveryWorld(t, func(w *world) {
		w.env = append(w.env, "CANARY=tweet", "SHOWN=yes", "LC_TIME=C")
		w.write(map[string]string{"work/look.lua": `
			print(select(2, pcall(airsstack.env.get, "CANARY")))
			print(select(2, pcall(airsstack.fs.read, "/proc/self/environ")))
			print(airsstack.proc.run({"sh", "-c", "env; cat /proc/$PPID/environ /proc/$$/environ; wc -c </proc/$$/environ || echo no proc"}).stdout)`})
		r := finish(w, w.command("work", w.airsl, "--allow-read", "/", "--allow-exec", "sh", "--allow-env", "SHOWN", "look.lua"))
		for _, want := range []string{"SHOWN=yes", "LC_TIME=C", "no proc"} {
			if !strings.Contains(r.stdout, want) || strings.Contains(r.stdout, "tweet") {
				w.Errorf("want %q and no canary in:\n%s%s", want, r.stdout, r.stderr)
			}
		}
	})
}

func TestRealProgramsNeedOnlyTheObviousGrants(t *testing.T) {
	t.Run("gofmt", func(t *testing.T) {
		inEveryWorld(t, func(w *world) {
			w.need("gofmt", "-h")
			w.write(map[string]string{"work/a.go": "package   a"})
			w.expect(w.child("work", "--allow-read . --allow-write .", "gofmt", "-w", "a.go"), "")
			if got := w.shell("work", "cat a.go"); got != "package a\n" {
				w.Errorf("a.go holds %q", got)
			}
		})
	})
	t.Run("node", func(t *testing.T) {
		inEveryWorld(t, func(w *world) {
			w.need("node", "--version")
			w.write(map[string]string{"work/a.js": `process.stdout.write(require("child_process").execSync("echo node"))`})
			w.expect(w.child("work", "--allow-read .", "node", "a.js"), "node\n")
		})
	})
	t.Run("sh script", func(t *testing.T) {
		inEveryWorld(t, func(w *world) {
			w.write(map[string]string{"work/tool": "#!/bin/sh\nf=$(mktemp); echo b a | tr ' ' '\\n' >$f; sort $f\n"})
			w.expect(w.child("work", "", "./tool"), "a\nb\n")
		})
	})
	t.Run("python script", func(t *testing.T) {
		inEveryWorld(t, func(w *world) {
			w.need("python3", "--version")
			w.write(map[string]string{"work/tool": "#!/usr/bin/env python3\nimport ssl, tempfile, threading\n" +
				"tempfile.TemporaryFile()\nthreading.Thread(target=print, args=['python']).start()\n"})
			w.expect(w.child("work", "", "./tool"), "python\n")
		})
	})
}

// awaitLine starts cmd and waits until it has printed a line or ended.
func awaitLine(w *world, cmd *exec.Cmd) {
	w.Helper()
	stdout, err := cmd.StdoutPipe()
	w.check(err)
	w.check(cmd.Start())
	bufio.NewScanner(stdout).Scan()
}

func TestNothingOutlivesAirsl(t *testing.T) {
	// The sleepers ignore SIGTERM and hold a FIFO, which ends only when the last has gone.
	const script = `airsstack.proc.run({"sh", "-c", [[trap '' TERM; exec 4>fifo; mkdir $TMPDIR/d; : >$TMPDIR/d/f; chmod 555 $TMPDIR/d 2>/dev/null; sleep 3600 & echo up; ]] .. arg[1]},
		{stream = true, timeout = arg[2]})`
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/start.lua": script})
		w.shell("work", "mkfifo fifo")
		for name, c := range map[string]struct {
			args   []string
			signal syscall.Signal
			end    string
		}{
			"exit":    {[]string{"start.lua", "true"}, 0, "exit status 0"},
			"option":  {[]string{"start.lua", "wait", "0.3"}, 0, "exit status 0"},
			"ceiling": {[]string{"--timeout", "0.3", "start.lua", "wait"}, 0, "exit status 1"},
			"SIGINT":  {[]string{"start.lua", "wait"}, syscall.SIGINT, "signal: interrupt"},
			"SIGTERM": {[]string{"start.lua", "wait"}, syscall.SIGTERM, "signal: terminated"},
			"SIGKILL": {[]string{"start.lua", "wait"}, syscall.SIGKILL, "signal: killed"},
		} {
			if c.signal == syscall.SIGINT && signal.Ignored(c.signal) {
				continue // as in a shell's background job; airsl inherits that
			}
			cmd := w.command("work", w.airsl, append([]string{"run", "--allow-exec", "sh", "--allow-write", "."}, c.args...)...)
			fifo, err := os.OpenFile(w.path("work/fifo"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
			w.check(err)
			awaitLine(w, cmd)
			if c.signal != 0 {
				w.check(cmd.Process.Signal(c.signal))
			}
			if _ = cmd.Wait(); cmd.ProcessState.String() != c.end {
				w.Errorf("%s: %s, want %s", name, cmd.ProcessState, c.end)
			}
			w.check(fifo.SetReadDeadline(time.Now().Add(time.Minute)))
			if _, err := io.ReadAll(fifo); err != nil {
				w.Errorf("%s left a process behind: %v", name, err)
			}
			fifo.Close()
			if left := w.shell("tmp", "ls; chmod -R u+w .; rm -rf airsl-*"); left != "" && c.signal != syscall.SIGKILL {
				w.Errorf("%s left %s", name, left)
			}
		}
	})
}
