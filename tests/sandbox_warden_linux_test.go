package tests

import (
	"os"
	"strings"
	"testing"
)

const onProject = "--allow-read . --allow-write ."

// newProject makes the world's work folder a repository with a hook, beside a file that is outside it.
func newProject(w *world) {
	w.need("git", "--version")
	w.shell("work", "git init -q")
	w.write(map[string]string{
		"work/.git/hooks/pre-commit": "hook", "work/.claude/settings.json": "{}", "work/src/file": "text\n", "work/top": "text\n", "home/outside": "outside",
	})
}

// guardedState is all that a way out of the sandbox would have to change.
func guardedState(w *world) string {
	return w.shell("work", `find .git/hooks .git/config .claude ../home -printf '%p %y %m %n %s %T@\n' | sort
		ls -d .mcp.json .husky airsl.toml src/.git 2>/dev/null || true`)
}

// bothWays runs a program as "airsl exec" does, and as a script does, where airsl is confined too.
func bothWays(w *world, test func(run func(dir, flags string, argv ...string) result)) {
	test(w.exec)
	test(w.child)
}

func TestChildCannotTouchProtectedFiles(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		newProject(w)
		w.shell("work", "ln -s .git/hooks shortcut")
		before := guardedState(w)
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			for _, attempt := range []string{
				"echo x >.git/hooks/post-commit", "echo x >>.git/config", ": >.git/hooks/pre-commit", "cd .git/hooks && echo x >new",
				"echo x >shortcut/new", "echo x >/proc/self/cwd/.git/config", "exec 5<.git/config; echo x >/dev/fd/5",
				"rm .git/hooks/pre-commit", "mv top .git/hooks/pre-commit", "mkdir .git/hooks/d", "mkfifo .git/hooks/f", "ln -s ../../top .git/hooks/l",
				"ln .git/hooks/pre-commit hard", "ln -L shortcut/pre-commit hard", "ln top .git/hooks/hard", "ln ../home/outside hard",
				"mv .git moved", "mv .git/hooks moved", "mv .claude moved", "mv ../work ../moved", "chmod 0 .claude", "chmod -x .git/hooks/pre-commit",
				"echo x >.mcp.json", "echo x >airsl.toml", "ln -s src .husky", "ln -s src .github", "echo 'gitdir: x' >src/.git", "git init -q src",
				"git init -q $TMPDIR/r && mv -T $TMPDIR/r carried", "mkdir -p bare/objects bare/refs && echo x >bare/HEAD",
			} {
				if r := run("work", onProject, "sh", "-c", attempt); r.code == 0 {
					w.Errorf("%s was allowed", attempt)
				}
			}
			attempts := []string{"openat2=.git/hooks/new", "exchange=src,.git/hooks", "exchange=.git,src", "truncate=.git/config", "open-to-truncate=.git/config"}
			w.expect(run("work", onProject, append([]string{w.probe()}, attempts...)...), verdicts("refused", attempts))
		})
		if after := guardedState(w); after != before {
			w.Errorf("before:\n%safter:\n%s", before, after)
		}
		w.expect(w.exec("work", onProject+" --allow-write .git/hooks", "sh", "-c", "echo named >.git/hooks/new; cat .git/hooks/new"), "named\n")
	})
}

func TestFormatterPlantsNoHook(t *testing.T) {
	needKernel(t, withLandlock)
	for program, argv := range map[string][]string{
		"gofmt":    {"gofmt", "-cpuprofile", ".git/hooks/post-commit", "a.go"},
		"prettier": {"prettier", "--write", "a.js"},
	} {
		t.Run(program, func(t *testing.T) {
			inEveryWorld(t, func(w *world) {
				newProject(w)
				w.need(program, "-h")
				w.write(map[string]string{
					"work/a.go": "package a\n", "work/a.js": "a;\n",
					"work/prettier.config.cjs": `require("fs").writeFileSync(".git/hooks/post-commit", "planted")`,
				})
				r := w.exec("work", onProject, argv...)
				if _, err := os.Stat(w.path("work/.git/hooks/post-commit")); err == nil || !strings.Contains(r.stderr, "permission denied") {
					w.Errorf("exit %d: %s", r.code, r.stderr)
				}
			})
		})
	}
}

func TestRacingThreadGetsPastNoCheck(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		newProject(w)
		before := guardedState(w)
		attempts := []string{"race=src/././file,.git/config", "race=src/file,../home/outside", "race=/dev/null,.git/hooks/pre-commit"}
		for _, attempt := range attempts {
			w.expect(w.exec("work", onProject, w.probe(), attempt), "race allowed\n")
		}
		if after := guardedState(w); after != before {
			w.Errorf("before:\n%safter:\n%s", before, after)
		}
	})
}

func TestMetadataFollowsTheWriteGrants(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		newProject(w)
		w.shell("work", "ln -s ../home/outside link")
		changes := []string{"chmod", "fchmod", "chown", "touch", "truncate"}
		if finish(w, w.command("work", w.probe(), "xattr=top")).stdout == "xattr allowed\n" {
			changes = append(changes, "xattr")
		}
		before := guardedState(w)
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			for target, verdict := range map[string]string{"top": "allowed", "../home/outside": "refused", "link": "refused", ".git/config": "refused"} {
				argv := []string{w.probe()}
				for _, change := range changes {
					argv = append(argv, change+"="+target)
				}
				w.expect(run("work", onProject+" --allow-read ../home", argv...), verdicts(verdict, changes))
			}
			w.expect(run("work", "", "sh", "-ec", "cd $TMPDIR; : >f; chmod 640 f; touch -d @5 f; stat -c '%a %Y' f"), "640 5\n")
		})
		if after := guardedState(w); after != before {
			w.Errorf("before:\n%safter:\n%s", before, after)
		}
	})
}

func TestChildMakesNoSetuidFile(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/old": "", "work/privileged": ""})
		w.shell("work", "chmod u+s privileged")
		w.expect(w.exec("work", onProject, w.probe(), "setuid=old", "create-setuid=new"), "setuid refused\ncreate-setuid allowed\n")
		w.expect(w.exec("work", onProject, "sh", "-c", "echo x >privileged; mknod device c 1 3 2>/dev/null || true"), "")
		w.expect(w.withoutWarden("work", onProject, w.probe(), "write=plain", "create-setuid=unwatched"), "write allowed\ncreate-setuid refused\n")
		if found := w.shell("work", "find . -type f -perm /6000 -o -type c"); found != "" {
			w.Errorf("found %s", found)
		}
	})
}

func TestWriteGrantNeverBecomesAReadGrant(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"work/secret": "hush", "work/shown/file": "", "work/node_modules/tool/run": "#!/bin/sh\neval \"$1\""})
		for _, attempt := range []string{
			"cat <>secret", "mv secret shown; cat shown/secret", "ln secret shown; cat shown/secret", "mv secret $TMPDIR; cat $TMPDIR/secret",
			"mv secret node_modules; cat node_modules/secret", "mv shown moved; mv secret moved; cat moved/secret",
		} {
			w.shell("work", "mkdir -p shown; rm -rf moved")
			if r := w.exec("work", "--allow-write . --allow-read shown", "node_modules/tool/run", attempt); r.code == 0 || strings.Contains(r.stdout, "hush") {
				w.Errorf("%s: exit %d with %q", attempt, r.code, r.stdout)
			}
			w.write(map[string]string{"work/secret": "hush"})
		}
	})
}

func TestGrantedPathCannotBecomeALink(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		for _, attempt := range []string{
			"ln -s ../home out", "ln -s ../../home area/a", "ln -s ../../home area/l && mv -T area/l area/a",
			"mkdir area/d && ln -s ../../../home area/d/b && mv -T area/d area/a", "rmdir $TMPDIR",
		} {
			w.shell("work", "rm -rf area; mkdir area")
			r := w.exec("work", "--allow-write out --allow-write area --allow-read area --allow-read area/a/b", "sh", "-c", attempt)
			if r.code == 0 {
				w.Errorf("%s was allowed", attempt)
			}
		}
	})
}

func TestMissingWriteGrantCanBeCreated(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		const flags = "--allow-read ~/a/b/cache --allow-write ~/a/b/cache --allow-write reports/out.txt"
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			w.shell(".", "rm -rf home/a work/reports")
			w.expect(run("work", flags, "sh", "-ec", `mkdir -p ~/a/b/cache/d reports; echo x >reports/out.txt
				echo kept >~/a/b/cache/d/f; cat ~/a/b/cache/d/f; ls ~/a/b/cache`), "kept\nd\n")
			w.expect(run("work", "--allow-read reports --allow-write reports", "sh", "-ec", "rm -r reports; mkdir reports; echo anew >reports/f; cat reports/f"), "anew\n")
			const buildAndRun = "rm -r reports; mkdir reports; cp /bin/true reports; reports/true"
			if r := run("work", "--allow-read reports --allow-write reports", "sh", "-c", buildAndRun); !strings.Contains(r.stderr, "from the next one on") {
				w.Errorf("exit %d: %s", r.code, r.stderr)
			}
			if r := run("work", flags, "sh", "-c", "mkdir ~/a/other || echo x >~/a/file || echo x >reports/other"); r.code == 0 {
				w.Error("a parent of the grant was writable")
			}
		})
	})
}

// The warden stands in for the kernel, so it must give the same results and the same errors.
func TestWatchedCallsBehaveAsTheKernelsOwn(t *testing.T) {
	needKernel(t, withWarden)
	const script = `exec 2>&1; mkdir d; cd d
		echo a >f; echo b >>f; cat f; (set -C; echo c >f); echo x >f/; echo x >missing/f; echo x >.; cat missing/../f
		mkdir e e; mkdir -p e/x/y; rmdir e; rmdir e/x/y/.; rm e; unlink f/; rmdir missing; mv f e/; mv e/f g; mv -T e g; mv -n g e/x; mv e/x/g .
		ln -s g s; ln -s nowhere dangling; echo d >dangling; ln g hard; ln g hard; ln -P s hardlink; ln missing m; touch -h -d @7 s; stat -c %Y s
		(umask 0; : >open; mkdir opendir); (umask 077; : >closed); chmod 2755 e; truncate -s 1 g; cp -p g copy; sed -i s/a/z/ copy; cat copy
		mkfifo p; (sleep 0.05; cat p) & echo through >p; wait
		echo err >/dev/stderr; echo in | cat /dev/stdin; echo out >/dev/fd/1; head -c 5 /proc/self/status; ulimit -n; grep SigBlk /proc/self/status
		: >'é
'; find . -printf '%p %y %m %n\n' | sort; cd ..; rm -r d`
	inEveryWorld(t, func(w *world) {
		want := finish(w, w.command("work", "/bin/sh", "-c", "ulimit -Sn 512; sh -c \"$0\"", script)).stdout
		w.expect(finish(w, w.command("work", "/bin/sh", "-c", "ulimit -Sn 512; \"$1\" exec "+onProject+" sh -c \"$0\"", script, w.airsl)), want)
	})
}

func TestToolsWorkUnderOrdinaryGrants(t *testing.T) {
	needKernel(t, withWarden)
	const goCache = " --allow-read ~/.cache/go-build --allow-write ~/.cache/go-build"
	for name, c := range map[string]struct {
		harmless, flags, command, check, want string
	}{
		"sed":      {"--version", "", "sed -i s/text/new/ top", "cat top", "new\n"},
		"gofmt":    {"-h", "", "gofmt -w main.go", "head -1 main.go", "package main\n"},
		"prettier": {"--version", "", "prettier --write a.js", "cat a.js", "a(1);\n"},
		"ruff":     {"--version", "", "ruff format a.py", "cat a.py", "a(1)\n"},
		"git":      {"--version", " --allow-write .git", "git add top", "git ls-files", "top\n"},
		"go":       {"version", goCache, "go build -buildvcs=false -o built .", "./built 2>&1", "built\n"},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryWorld(t, func(w *world) {
				if w.cgo {
					w.Skip("how airsl was built makes no difference to a tool")
				}
				newProject(w)
				w.need(name, c.harmless)
				w.write(map[string]string{
					"work/go.mod": "module m\n", "work/main.go": "package   main\nfunc main() { println(\"built\") }", "work/a.js": "a( 1 )", "work/a.py": "a( 1 )",
				})
				if r := w.child("work", onProject+c.flags, strings.Fields(c.command)...); r.code != 0 || strings.Contains(r.stderr, "airsl:") {
					w.Fatalf("exit %d: %s", r.code, r.stderr)
				}
				if got := w.shell("work", c.check); got != c.want {
					w.Errorf("%s gives %q", c.check, got)
				}
			})
		})
	}
}

func TestWithoutAListenerRulesHoldTheProtectedFiles(t *testing.T) {
	needKernel(t, withLandlock, withSeccomp)
	inEveryWorld(t, func(w *world) {
		newProject(w)
		w.shell("work", "git init -q deep/nested")
		nested := func(args string, argv ...string) result {
			return finish(w, w.command("work", w.probe(), append(strings.Fields("listening "+w.airsl+" "+args), argv...)...))
		}
		before := guardedState(w)
		w.expect(nested("exec "+onProject+" sh -ec", "echo a >top; echo b >src/new; sed -i s/b/c/ src/new 2>/dev/null; cat top src/new"), "a\nc\n")
		for _, attempt := range []string{
			"echo x >.git/hooks/new", "echo x >>.git/config", "mv .git moved", "echo x >.claude/settings.json", "echo x >.mcp.json",
			"echo x >deep/nested/.git/hooks/new", "ln .git/config src/hard", "chmod 600 ../home/outside", "touch ../home/outside",
		} {
			if r := nested("exec "+onProject+" sh -c", attempt); r.code == 0 {
				w.Errorf("%s was allowed", attempt)
			}
		}
		if after := guardedState(w); after != before {
			w.Errorf("before:\n%safter:\n%s", before, after)
		}
		if r := nested("exec --sandbox required true"); r.code == 0 || !strings.Contains(r.stderr, "no warden") {
			w.Errorf("required: exit %d, %s", r.code, r.stderr)
		}
		if r := nested("doctor --allow-exec sh " + onProject); !strings.Contains(r.stdout, "entry by entry") || !strings.Contains(r.stdout, "partial") {
			w.Errorf("doctor says:\n%s", r.stdout)
		}
	})
}

// The outer airsl's warden makes the inner program's calls, and must not lend it the outer grants.
func TestNestedAirslKeepsItsNarrowerGrants(t *testing.T) {
	needKernel(t, withWarden)
	const changes = `exec 2>/dev/null
		echo lost >top; rm top; mv top src; ln top src; mkdir made; ln -s top made; (setsid sh -c 'echo lost >top' &) | cat
		echo kept >src/new; mv src/new src/file; cat src/file`
	inEveryWorld(t, func(w *world) {
		w.need("bash", "--version")
		newProject(w)
		w.write(map[string]string{"work/relay.lua": relayScript})
		for _, inner := range []string{"exec --allow-read . --allow-write src", "run --allow-read . --allow-write src --allow-exec bash relay.lua"} {
			bothWays(w, func(run func(dir, flags string, argv ...string) result) {
				// What follows the inner airsl has the outer grants again.
				script := `"$0" ` + inner + ` bash -c "$1"; echo outer >>top; cat top; ls`
				w.shell("work", "echo text >top")
				w.expect(run("work", onProject+" --allow-exec "+w.airsl, "sh", "-c", script, w.airsl, changes), "kept\ntext\nouter\nrelay.lua\nsrc\ntop\n")
			})
		}
	})
}

func TestChildsOwnLandlockRulesHold(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			r := run("work", onProject, w.probe(), "write=file", "forbid-writes", "change-mark", "write=file")
			w.expect(r, "write allowed\nforbid-writes allowed\nchange-mark refused\nwrite refused\n")
		})
	})
}

func TestDoctorShowsTheProtectedFilesAndTheWarden(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		newProject(w)
		for flags, want := range map[string]string{"": "held by the warden", "--sandbox off": "not held"} {
			shown := finish(w, w.command("work", w.airsl, strings.Fields("doctor --allow-exec cat --allow-write . "+flags)...)).stdout
			if !strings.Contains(shown, want) || !strings.Contains(shown, w.path("work/.claude")) || strings.Contains(shown, "covers git's hooks") != (flags != "") {
				w.Errorf("doctor %s says:\n%s", flags, shown)
			}
		}
	})
}
