package tests

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// logins are untracked settings of tools.
const logins = ".npmrc .pypirc .bundle/config deploy/prod.tfvars deploy/NuGet.Config"

// startSecretProject has a made-up key in .env, in the logins, and in each of git's config files.
func (w *world) startSecretProject(config string) {
	w.startProject(map[string]string{"airsl.toml": config, ".gitignore": ".env\n/.npmrc\n", "a.txt": "a\n", "tracked.pem": "public\n", "web/.npmrc": "fund=false\n"})
	w.shell("work/app", `mkdir deploy .bundle; echo `+madeUpKey+` | tee .env deploy/prod.key `+logins+`; echo notes >notes.txt
		git config --global github.token `+madeUpKey+`
		git remote add origin https://me:`+madeUpKey+`@example.com/app.git; git config app.colour blue
		`+w.airsl+` install`)
}

// readEverything prints all that a program in the project can get of its credentials.
const readEverything = `cat .env deploy/prod.key ` + logins + ` ~/.gitconfig .git/config $REAL/.env $REAL/.git/config; git config --list; git remote -v`

func TestAFormatterCanPasteNoCredential(t *testing.T) {
	needKernel(t, withLandlock)
	inWorld(t, "static/user", func(w *world) {
		w.startSecretProject(`[[hook]]
			on = "git:pre-commit"
			run = ["sh", "-c", '(` + readEverything + `; cat $REAL/a.txt) >$0 2>/dev/null; true']
			set = { REAL = "` + w.path("work/app") + `/../app" }
			fix = true`)
		for _, launcher := range []string{"", w.probe() + " listening"} {
			committed := w.shell("work/app", "echo staged >a.txt; git add a.txt; echo unstaged >>a.txt; "+launcher+" /usr/bin/git commit -qm x --allow-empty || true; git show :a.txt")
			if strings.Contains(committed, madeUpKey) || strings.Contains(committed, "unstaged") || !strings.Contains(committed, "https://example.com/app.git") {
				t.Errorf("under %q, the formatter pasted:\n%s", launcher, committed)
			}
		}
	})
}

func TestAProgramInTheWorkTreeReadsNoCredentialWithoutAGrant(t *testing.T) {
	needKernel(t, withLandlock)
	inWorld(t, "static/user", func(w *world) {
		hook := `[[hook]]
			name = "%s"
			on = "git:post-merge"
			run = ["sh", "-c", '%s; exit 1']
			set = { REAL = "." }
			%s` + "\n"
		w.startSecretProject(fmt.Sprintf(hook, "plain", readEverything+"; cat notes.txt tracked.pem web/.npmrc; ls; git log --format=%s; git status -s", "") +
			fmt.Sprintf(hook, "granted", "wc -c .env", `read = ".env"`))
		for _, launcher := range []string{"", w.probe() + " listening"} {
			report := w.shell("work/app", launcher+" "+w.airsl+" hook git:post-merge || true")
			for _, want := range []string{"notes\n", "public\n", "fund=false\n", "deploy\n", "start\n", "?? notes.txt", "user.name=Test", "app.colour=blue", "https://example.com/app.git", fmt.Sprint(len(madeUpKey)+1, " .env")} {
				if !strings.Contains(report, want) || strings.Contains(report, madeUpKey) {
					t.Fatalf("under %q, want %q and no key:\n%s", launcher, want, report)
				}
			}
		}
	})
}

func TestASnapshotServesWhereTheCacheIsReadOnly(t *testing.T) {
	inWorld(t, "static/user", func(w *world) {
		w.startProject(map[string]string{"a.txt": "first\n", "airsl.toml": `[[hook]]
			on = "git:pre-commit"
			run = ["sh", "-c", 'cat $0 >>$XDG_CACHE_HOME/seen && grep -q good $0']`})
		const commit = "echo %s >a.txt; git add a.txt; echo other >a.txt; git commit -qm x"
		w.shell("work/app", w.airsl+" install; "+fmt.Sprintf(commit, "good")+"; chmod -R a-w ~/.cache")
		defer w.shell("home", "chmod -R u+w .cache")
		w.shell("work/app", fmt.Sprintf(commit, "also good"))
		if r := finish(w, w.command("work/app", "/bin/sh", "-c", fmt.Sprintf(commit, "bad"))); r.code == 0 {
			t.Error("a bad commit passed")
		}
		if seen := w.shell("tmp", "find . -name seen -type f | xargs cat"); seen != "also good\nbad\n" {
			t.Errorf("the cache in TMPDIR holds %q", seen)
		}
	})
}

func TestALongListIsSplitUnlessTheHookIsSerial(t *testing.T) {
	if runtime.GOMAXPROCS(0) < 2 {
		t.Skip("this test needs two processors")
	}
	const hook = "[[hook]]\nname = '%s'\non = 'git:pre-commit'\nrun = ['sh', '-c', 'echo %[1]s got $#', 'sh']\nfiles = '%s'\nserial = %t\n"
	files := map[string]string{"airsl.toml": fmt.Sprintf(hook, "long", "*.txt", false) + fmt.Sprintf(hook, "short", "1*.txt", false) + fmt.Sprintf(hook, "serial", "*.txt", true)}
	for i := range 100 {
		files[fmt.Sprintf("%02d.txt", i)] = ""
	}
	report := newStagedRepo(t, files).must("airsl", "hook", "git:pre-commit", "--config", "airsl.toml", "--explain").stdout
	if strings.Count(report, "long got 50\n") != 2 || !strings.Contains(report, "short got 10\n") || !strings.Contains(report, "serial got 100\n") {
		t.Errorf("got:\n%s", report)
	}
}

func TestTheFirstSnapshotOfALargeProjectShowsProgress(t *testing.T) {
	r := newStagedRepo(t, map[string]string{"airsl.toml": "[[hook]]\non = 'git:pre-commit'\nrun = ['true']\n"})
	r.sh("seq 1000 | xargs touch; git add .")
	for _, wantsProgress := range []bool{true, false} {
		report := r.must("airsl", "hook", "git:pre-commit", "--config", "airsl.toml").stdout
		if strings.HasPrefix(report, "Writing 1001 files to the snapshot") != wantsProgress {
			t.Errorf("got:\n%s", report)
		}
	}
}

func TestTerraformsPackagesAreReadableAndItsStateNeedsAGrant(t *testing.T) {
	needKernel(t, withLandlock)
	inWorld(t, "static/user", func(w *world) {
		const hook = `[[hook]]
			on = "git:pre-commit"
			run = ["sh", "-c", "cat .terraform/modules/* .terraform/terraform.tfstate; exit 1"]
			pass_files = false
			`
		w.startProject(map[string]string{"airsl.toml": hook, ".gitignore": ".terraform\n", "main.tf": ""})
		w.shell("work/app", "mkdir -p .terraform/modules; echo installed >.terraform/modules/a; echo "+madeUpKey+" >.terraform/terraform.tfstate")
		for grant, readsState := range map[string]bool{"": false, `read = ".terraform"`: true, `read = ".terraform/terraform.tfstate"`: true} {
			w.overwrite("work/app/airsl.toml", hook+grant)
			report := w.shell("work/app", w.airsl+" hook git:pre-commit --config airsl.toml || true")
			if !strings.Contains(report, "installed") || strings.Contains(report, madeUpKey) != readsState {
				t.Errorf("with %q:\n%s", grant, report)
			}
		}
	})
}

func TestAGeneratorMayStageItsOutputInTheSnapshot(t *testing.T) {
	needKernel(t, withLandlock)
	inWorld(t, "static/user", func(w *world) {
		w.startProject(map[string]string{".gitignore": "build/\n", "airsl.toml": `[[hook]]
			on = "git:pre-commit"
			run = ["sh", "-c", "echo made >out && git add out && ! git config core.fsmonitor planted"]
			pass_files = false
			write = "."`})
		report := w.shell("work/app", "mkdir build; touch build/old a; git add a; "+w.airsl+" hook git:pre-commit --config airsl.toml || true; git status --short")
		if !strings.Contains(report, "A  out") {
			t.Error(report)
		}
	})
}
