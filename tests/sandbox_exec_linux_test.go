package tests

import (
	"bufio"
	"encoding/json"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestExecPassesOnStreamsAndStatus(t *testing.T) {
	inEveryWorld(t, func(w *world) {
		cmd := w.command("work", w.airsl, "exec", "--", "sh", "-c", "cat; echo $0 >&2; exit 7", "--explain")
		cmd.Stdin = strings.NewReader("in")
		if r := finish(w, cmd); r.code != 7 || r.stdout != "in" || r.stderr != "--explain\n" {
			w.Errorf("exit %d, stdout %q, stderr %q", r.code, r.stdout, r.stderr)
		}
		w.write(map[string]string{"work/text": "no program"})
		for want, r := range map[int]result{
			128 + int(syscall.SIGUSR1): w.exec("work", "", "sh", "-c", "kill -USR1 $$"),
			127:                        w.exec("work", "", "no-such-program"),
			126:                        w.exec("work", "", "./text"),
			1:                          w.exec("work", "--timeout 0.05", "sleep", "3600"),
		} {
			if r.code != want {
				w.Errorf("exit %d, want %d: %s", r.code, want, r.stderr)
			}
		}

		cmd = w.command("work", w.airsl, "exec", "sh", "-c", "echo up; sleep 3600")
		awaitLine(w, cmd)
		w.check(cmd.Process.Signal(syscall.SIGTERM))
		if _ = cmd.Wait(); cmd.ProcessState.String() != "signal: terminated" || w.shell("tmp", "ls") != "" {
			w.Errorf("%s, and TMPDIR holds %q", cmd.ProcessState, w.shell("tmp", "ls"))
		}
	})
}

func TestExecPassesOnTheTerminalsSignals(t *testing.T) {
	inEveryWorld(t, func(w *world) {
		const script = `for sig in INT QUIT WINCH; do trap "echo $sig" $sig; done; trap 'echo CONT; trap - INT; echo ready' CONT
			echo $$; while :; do :; done`
		cmd := w.command("work", w.airsl, "exec", "--timeout", "30", "sh", "-c", script)
		stdout, err := cmd.StdoutPipe()
		w.check(err)
		w.check(cmd.Start())
		defer cmd.Process.Kill() //nolint:errcheck // it may have ended by itself
		lines := bufio.NewScanner(stdout)
		lines.Scan()
		status := "/proc/" + lines.Text() + "/status"
		send := func(sig syscall.Signal, want ...string) {
			w.check(cmd.Process.Signal(sig))
			for _, line := range want {
				if lines.Scan(); lines.Text() != line {
					w.Fatalf("after %v the program said %q", sig, lines.Text())
				}
			}
		}
		send(syscall.SIGINT, "INT")
		send(syscall.SIGQUIT, "QUIT")
		send(syscall.SIGWINCH, "WINCH")

		send(syscall.SIGTSTP)
		_, err = syscall.Wait4(cmd.Process.Pid, nil, syscall.WUNTRACED, nil)
		w.check(err)
		for deadline := time.Now().Add(10 * time.Second); !strings.Contains(readFile(w, status), "State:\tT"); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				w.Fatal("airsl has stopped, and the program runs on")
			}
		}
		send(syscall.SIGCONT, "CONT", "ready")

		send(syscall.SIGINT)
		if _ = cmd.Wait(); cmd.ProcessState.String() != "signal: interrupt" {
			w.Errorf("airsl ended with %s", cmd.ProcessState)
		}
	})
}

func TestExecOfAFileThatIsNotExecutableCannotStart(t *testing.T) {
	if r := airslIn(t, "/", "", "exec", "/etc/passwd"); r.code != 126 {
		t.Errorf("exit %d: %s", r.code, r.stderr)
	}
}

func TestJavaStartsWithNoGrantOnItsSettings(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		if w.cgo {
			w.Skip("how airsl was built makes no difference to a tool")
		}
		w.need("keytool", "-help")
		if r := w.exec("work", "--allow-read . --allow-write .", "keytool", "-genseckey", "-keyalg", "AES", "-keysize", "128", "-keystore", "store", "-storepass", t.Name()); r.code != 0 {
			w.Errorf("exit %d: %s%s", r.code, r.stdout, r.stderr)
		}
	})
}

func TestRedirectedStreamCanBeReopenedButNotRead(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		got := w.shell("work", "echo old >log; "+w.airsl+" exec sh -c 'echo new >/dev/stderr; cat /dev/stderr 2>/dev/null </dev/stderr; true' 2>>log; head -2 log")
		if got != "old\nnew\n" {
			w.Errorf("got %q", got)
		}
	})
}

func TestRefusalsAreExplained(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/.editorconfig": "", "work/src/a": "", "home/my settings": "", "elsewhere/file": "", "elsewhere/tool": "#!/bin/sh\n"})
		w.shell("work", "ln -s '../../home/my settings' src/link")
		const attempts = "exec 2>/dev/null; cat .editorconfig src/link missing ../elsewhere/file /proc/version; (: >out); mktemp -p src; ../elsewhere/tool; "
		lines := map[string]string{
			"project":   "refused to read .editorconfig; allow it with --allow-read .editorconfig\n",
			"home":      "allow it with --allow-read ~/'my settings'\n",
			"elsewhere": "allow it with --allow-read " + w.path("elsewhere/file") + "\n",
			"write":     "refused to write out; allow it with --allow-write out\n",
			"temporary": "allow it with --allow-write src\n",
			"program":   "allow it with --allow-exec " + w.path("elsewhere/tool") + "\n",
			"probe":     "refused to read /proc/version; no grant allows it\n",
			"missing":   "missing",
		}
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			for _, c := range [][3]string{
				{"", "true", "project home"},
				{"", "false", "project home elsewhere write temporary program"},
				{"--explain", "true", "project home elsewhere write temporary program probe"},
			} {
				told := run("work", "--allow-read src "+c[0], "sh", "-c", attempts+c[1]).stderr
				for name, line := range lines {
					if strings.Contains(told, line) != strings.Contains(c[2], name) {
						w.Errorf("%q is wrong about the %s line:\n%s", c, name, told)
					}
				}
			}
		})

		w.child("work", "--audit ../log", "cat", ".editorconfig")
		if want := `"program_refused":[{"kind":"read","subject":"` + w.path("work/.editorconfig"); !strings.Contains(readFile(w, w.path("log")), want) {
			w.Errorf("the audit log lacks %s", want)
		}
	})
}

func TestAHintIsTheLeastFlagThatWorks(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/f": "a", "work/src/f": "a", "work/log-2020": "", "home/.cache/tool/f": ""})
		for _, c := range []struct{ held, command, want string }{
			{"", "cat f", "--allow-read f"},
			{"", "cat ../home/.cache/tool/f", "--allow-read ~/.cache/tool/f"},
			{"--allow-read .", "cp f c", "--allow-write c"},
			{"--allow-read .", "cp log-2020 src", "--allow-write src/log-2020"},
			{"--allow-read .", "sed -i s/a/b/ src/f", "--allow-write src"},
		} {
			told := w.exec("work", c.held, strings.Fields(c.command)...).stderr
			if !strings.HasSuffix(told, "allow it with "+c.want+"\n") || strings.Count(told, "--allow") != 1 {
				w.Errorf("%s:\n%s", c.command, told)
			}
			w.shell("work", strings.Join([]string{w.airsl, "exec", c.held, c.want, c.command}, " "))
		}
		if told := w.exec("work", "", "sh", "-c", "set -C; : >src/f.$((1000 + $$))").stderr; !strings.HasSuffix(told, "--allow-write src\n") {
			w.Errorf("a name with a process id:\n%s", told)
		}
	})
}

func TestAFailingNpmTestBlamesNoGrant(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		if w.cgo {
			w.Skip("how airsl was built makes no difference to a tool")
		}
		w.need("npm", "--version")
		w.write(map[string]string{"work/package.json": `{"scripts": {"test": "sleep 0.3; exit 7"}}`})
		if r := w.exec("work", "--allow-read .", "npm", "test"); r.code != 7 || strings.Contains(r.stderr, "airsl:") {
			w.Errorf("exit %d, %s", r.code, r.stderr)
		}
	})
}

func TestGoVetRunsAtTheSecondTry(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		if w.cgo {
			w.Skip("how airsl was built makes no difference to a tool")
		}
		w.need("go", "version")
		w.write(map[string]string{"work/go.mod": "module m\n", "work/m.go": "package m\n"})
		first := w.exec("work", "", "go", "vet", "./...")
		_, advice, _ := strings.Cut(first.stderr, "to get further, add ")
		if second := w.exec("work", advice, "go", "vet", "./..."); first.code == 0 || second.code != 0 || second.stderr != "" {
			w.Errorf("first:\n%s\nsecond:\n%s", first.stderr, second.stderr)
		}
	})
}

func TestFullDiskLeavesNoHalfLineInTheAuditLog(t *testing.T) {
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/a.lua": ""})
		// A limit on the size of files cuts a write short, just as a full disk does.
		finish(w, w.command("work", "/bin/sh", "-c", `ulimit -f 1; exec "$0" run --audit log a.lua`, w.airsl)).wantFailure(w.T, "--audit")
		w.expect(finish(w, w.command("work", w.airsl, "run", "--audit", "log", "a.lua")), "")
		log, err := os.ReadFile(w.path("work/log"))
		w.check(err)
		for line := range strings.Lines(string(log)) {
			if !json.Valid([]byte(line)) {
				w.Errorf("the log holds %q", line)
			}
		}
	})
}

func TestAHintForAProgramWorksWhereverItLies(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		const script = "#!/bin/sh\n"
		w.write(map[string]string{"work/mine": script, "home/tools/aside": script, "home/bin/listed": script})
		for command, want := range map[string]string{"./mine": "./mine", "../home/tools/aside": "~/tools/aside", "listed": "listed"} {
			start := "PATH=$PATH:" + w.path("home/bin") + " " + w.airsl + " exec "
			told := w.shell("work", start+"bash -c "+command+" 2>&1 || true")
			if !strings.HasSuffix(told, "allow it with --allow-exec "+want+"\n") || strings.Count(told, "--allow") != 1 {
				w.Errorf("%s:\n%s", command, told)
			}
			// In quotes, airsl gets the ~, as it does from a config.
			w.shell("work", start+"--allow-exec '"+want+"' bash -c "+command)
		}
	})
}
