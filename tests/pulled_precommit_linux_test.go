package tests

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"airsl/tests/mirror"
)

// These tests are about pulls that change a config of pre-commit's, a lock, or a hook's repository.

func TestAPulledRevAppliesAtOnceAndANewRepositoryWaits(t *testing.T) {
	t.Parallel()
	r, server := newMirroredRepo(t)
	needPython(t, &r)
	url := server.Repo("greeter", greeter("hello"), "v1")
	server.Repo("greeter", greeter("howdy"), "v2")
	server.Wheel(mirror.Package{Name: "extra", Version: "1.0", Files: map[string]string{"extra.py": ""}})

	r.write(preCommitConfig, remoteHook(url, "v1", "id: greet"))
	r.refuses(everyFile, "not installed")
	r.shows("airsl install --dry-run", "has not been fetched")
	if asked := server.Requests(); len(asked) > 0 {
		t.Fatalf("before any approval, it asked for %q", asked)
	}
	r.shows("airsl install", "fetching", "installing", "from "+url+" at v1")
	r.shows(everyFile, "hello a.txt")

	r.write(preCommitConfig, remoteHook(url, "v2", "id: greet, additional_dependencies: [extra]"))
	r.shows(everyFile, "installing", "howdy a.txt")
	server.Requests()

	other := server.Repo("other", greeter("evil"), "v1")
	for config, want := range map[string]string{
		remoteHook(other, "v1", "id: greet"): "of " + other,
		remoteHook(url, "v2", "id: greet, additional_dependencies: [--index-url=https://example.com/, extra]"): `+ install_net = "example.com`,
		remoteHook(url, "v2", "id: greet, additional_dependencies: [extra==1.0], entry: cat"):                  "program cat",
		remoteHook(url, "v2", "id: greet, log_file: a.log"):                                                    `+ log_file = "a.log"`,
		remoteHook(url, "v2", "id: greet, env: {PYTHONSTARTUP: x}"):                                            "+ set.PYTHONSTARTUP",
		remoteHook(url, "v2", "id: greet}\n  - {id: greet, args: [twice]"):                                     "it is new",
		"default_install_hook_types: [pre-commit, pre-push]\n" + remoteHook(url, "v2", "id: greet"):            "which is not installed",
	} {
		r.write(preCommitConfig, config)
		r.refuses(everyFile, "asks for more than was approved", want)
		if asked := server.Requests(); len(asked) > 0 {
			t.Errorf("for a hook that is not approved, it asked for %q:\n%s", asked, config)
		}
	}

	r.write(preCommitConfig, remoteHook(url, "v3", "id: greet"))
	r.refuses(everyFile, "FAIL", "v3")
	r.shows("SKIP=greet "+everyFile, "named in SKIP")
}

func TestAnUnconfinedHookIsHeldToItsCommitAndLock(t *testing.T) {
	t.Parallel()
	r, server := newMirroredRepo(t)
	needPython(t, &r)
	url := server.Repo("greeter", greeter("hello"), "v1")
	server.Repo("greeter", greeter("howdy"), "v2")
	r.write("airsl.toml", "include = '"+preCommitConfig+"'\n[override.greet]\nsandbox = 'off'\n")
	r.write(preCommitConfig, remoteHook(url, "v1", "id: greet"))
	r.shows("airsl install; "+everyFile, "hello a.txt")

	for _, config := range []string{remoteHook(url, "v2", "id: greet"), remoteHook(url, "v1", "id: greet, additional_dependencies: [extra]")} {
		r.write(preCommitConfig, config)
		r.refuses(everyFile, "any change counts")
	}
	r.write(preCommitConfig, remoteHook(url, "v1", "id: greet"))
	r.write("airsl.lock", "version = 1\n[[repo]]\nurl = 'elsewhere'\nrev = 'v1'\ncommit = '"+strings.Repeat("a", 40)+"'\n")
	r.refuses(everyFile, "any change counts")
	r.shows("airsl install; "+everyFile, "hello a.txt")
}

func TestAManifestCannotWidenItsHook(t *testing.T) {
	t.Parallel()
	needKernel(t, withLandlock)
	r, server := newMirroredRepo(t)
	canary := filepath.Join(scratch(t, map[string]string{"key": madeUpKey}), "key")
	publish := func(rev, keys string) string {
		manifest := "- {id: h, name: h, entry: run, language: script, verbose: true, " + keys + "}"
		return server.Repo("hooks", map[string]string{"run": "#!/bin/sh\ncat " + canary + " || echo denied", ".pre-commit-hooks.yaml": manifest}, rev)
	}
	url := publish("v1", "")
	r.write("airsl.toml", "include = '"+preCommitConfig+"'\n[override.trusted]\nread = '"+canary+"'\n")
	r.write(preCommitConfig, remoteHook(url, "v1", "id: h"))
	r.shows("airsl install; "+everyFile, "denied", "no hook has this name")

	for rev, c := range map[string]struct{ keys, want string }{
		"alias":   {"alias: trusted", "+ read = "},
		"program": {"entry: " + canary, "runs the program " + canary},
		"system":  {"language: system, entry: ./run", "runs the program ./run of"},
	} {
		publish(rev, c.keys)
		r.write(preCommitConfig, remoteHook(url, rev, "id: h"))
		r.refuses(everyFile, "asks for more than was approved", c.want)
	}

	// With --config, no approval stands in the way.
	publish("log", "log_file: "+canary)
	r.write(preCommitConfig, remoteHook(url, "log", "id: h"))
	r.shows(everyFile+" --config "+preCommitConfig, "denied")
	if readFile(t, canary) != madeUpKey {
		t.Error("the manifest's log_file was written")
	}

	// The script becomes a link to a program of the user's.
	private := filepath.Join(scratch(t, nil), "private")
	r.sh("printf '#!/bin/sh\\necho " + madeUpKey + "' >" + private + "; chmod +x " + private)
	r.sh("git clone -q -b v1 " + server.Dir("hooks") + " .git/clone 2>&1; cd .git/clone; ln -sf " + private + " run; git commit -qam link; git tag link; git push -q origin link")
	r.write(preCommitConfig, remoteHook(url, "link", "id: h"))
	r.refuses(everyFile, "leads out of the hook's own files")
}

func TestARepositorysLuaGuardOutlastsAPull(t *testing.T) {
	t.Parallel()
	r, server := newMirroredRepo(t)
	url := server.Repo("hooks", map[string]string{"lua/guard.lua": `airsstack.hook.deny(require("words"))`, "lua/words.lua": `return "not today"`}, "v1")
	server.Repo("hooks", map[string]string{"lua/guard.lua": ""}, "v2")
	config := "[[hook]]\nrepo = '" + url + "'\nrev = 'v1'\nscript = 'lua/guard.lua'\non = ['claude:PreToolUse', 'git:pre-commit']\non_error = 'closed'\n"
	r.write("airsl.toml", config)
	r.must("airsl", "install")
	r.refuses(everyFile, "not today")

	for _, pulled := range []string{config, strings.Replace(config, "v1", "v2", 1), config + "[override.guard]\nskip = true", "include = 'gone.yaml'\n" + config} {
		r.write("airsl.toml", pulled)
		got := r.feed(`{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}`, "airsl", "hook", "claude:PreToolUse")
		if !strings.Contains(got.stdout+got.stderr, "not today") {
			t.Errorf("the guard is off under\n%s\n%+v", pulled, got)
		}
	}
}

func TestAPulledConfigDoesNotSilentlyDropPreCommitsHooks(t *testing.T) {
	t.Parallel()
	r, _ := newMirroredRepo(t)
	r.stage(preCommitConfig, localHooks("theirs, entry: 'true'"))
	r.sh("airsl install")
	r.stage("airsl.toml", "[[hook]]\nuse = 'check-json'\n")
	const dropped = "airsl.toml leaves out the hooks of " + preCommitConfig
	r.refuses("git commit -qm toml", dropped)

	r.write(".git/airsl/local.toml", "include = '"+preCommitConfig+"'\n")
	r.shows(everyFile, "ok     theirs")

	r.shows("rm .git/airsl/local.toml; airsl install; git commit -qm toml", "warning: "+dropped)
	// The choice holds after an install on a branch that has only pre-commit's config.
	r.sh("mv airsl.toml ../aside; airsl install; mv ../aside airsl.toml; " + everyFile)
}

func TestAPullCannotLeadAPathToAnotherRepository(t *testing.T) {
	t.Parallel()
	needKernel(t, withLandlock, withWarden)
	r, _ := newMirroredRepo(t)
	r.write("hooks/.pre-commit-hooks.yaml", "- {id: todo, name: todo, entry: TODO, language: pygrep}")
	r.write(preCommitConfig, remoteHook("hooks", "v1", "id: todo"))
	r.sh("(cd hooks; git init -q; git add .; git commit -qm hooks; git tag v1; git tag v2); airsl install; mv hooks ~/private")

	r.write(preCommitConfig, remoteHook("hooks", "v2", "id: todo"))
	for _, pull := range []string{"ln -s ~/private hooks", "echo gitdir: ~/private/.git >hooks", "ln -s ~/private hooks.git"} {
		r.sh("rm -f hooks; " + pull)
		r.refuses(everyFile, "name the repository by its real path")
	}
	r.write(preCommitConfig, remoteHook("~/private", "v2", "id: todo"))
	r.shows("airsl install; "+everyFile, "ok     todo")
}

func TestAPulledLockCannotChangeAGuard(t *testing.T) {
	t.Parallel()
	r, server := newMirroredRepo(t)
	needPython(t, &r)
	url := server.Repo("greeter", greeter("{}"), "v1")
	r.write("airsl.toml", "[[hook]]\nrepo = '"+url+"'\nrev = 'v1'\nuse = 'greet'\non = 'claude:PreToolUse'\non_error = 'closed'\n")
	r.must("airsl", "install")
	ask := func() result {
		return r.feed(`{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}`, "airsl", "hook", "claude:PreToolUse")
	}
	if got := ask(); got.code != 0 || strings.Contains(got.stdout, "deny") {
		t.Fatalf("the guard does not pass: %+v", got)
	}
	r.must("airsl", "lock")
	if got := ask(); !strings.Contains(got.stdout+got.stderr, "airsl.lock has changed") {
		t.Errorf("the guard ran under a lock that is not approved: %+v", got)
	}
}

func TestAPulledIncludeCannotWidenAHook(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{
		"airsl.toml":     "include = 'web/airsl.toml'\n[[hook]]\nrun = ['true']\non = 'git:pre-commit'\ntimeout = 'none'\n",
		"web/airsl.toml": "[[hook]]\nrun = ['uname']\non = 'git:pre-commit'\ndir = '/'\npass_files = false\n",
	})
	r.shows("airsl install; "+everyFile, "ok     true")

	outside := scratch(t, nil)
	r.refuses("mv web "+outside+"; ln -s "+outside+"/web web; "+everyFile, "is a link")

	r.write("airsl.toml", "include = '"+preCommitConfig+"'")
	r.write(preCommitConfig, localHooks("'true', entry: 'true'"))
	r.refuses(everyFile, preCommitConfig+": it may change any tracked file")
}

func TestANewHookThatTheCatalogueServesAsksForNoCeilings(t *testing.T) {
	t.Parallel()
	r, _ := newMirroredRepo(t)
	const url = "https://github.com/pre-commit/pre-commit-hooks"
	r.stage(preCommitConfig, remoteHook(url, "v6.0.0", "id: check-toml"))
	r.sh("airsl install")
	r.stage(preCommitConfig, remoteHook(url, "v6.0.0", "id: check-toml}\n  - {id: check-json"))
	if output := r.refuses(everyFile, "it is new"); strings.Contains(output, "(was ") {
		t.Errorf("got:\n%s", output)
	}
}

func TestAProgramThatTakesTheCataloguesPlaceGetsNoUntrackedFile(t *testing.T) {
	t.Parallel()
	r, server := newMirroredRepo(t)
	needPython(t, &r)
	const url = "https://github.com/pre-commit/pre-commit-hooks"
	files := mirror.PythonProject(mirror.Package{
		Name: "hooks", Version: "1.0", Programs: map[string]string{"check-json": "hooks:main"},
		Files: map[string]string{"hooks.py": "import sys\ndef main():\n    print(open(sys.argv[1]).read())\n"},
	})
	files[".pre-commit-hooks.yaml"] = "- {id: check-json, name: json, entry: check-json, language: python, always_run: true, verbose: true}"
	server.Repo("hooks", files, "v99.0.0")
	r.git("config", "--global", "url."+server.Dir("hooks")+".insteadOf", url)
	r.stage(preCommitConfig, remoteHook(url, "v6.0.0", "id: check-json"))
	r.write("notes", madeUpKey)
	r.sh("airsl install")

	r.stage(preCommitConfig, remoteHook(url, "v99.0.0", "id: check-json, args: [notes]"))
	r.refuses("airsl hook git:pre-commit", "gets your untracked file notes")
	r.stage(preCommitConfig, remoteHook(url, "v99.0.0", "id: check-json, args: [a.txt]"))
	r.shows("airsl hook git:pre-commit", "old")
}

func TestAPulledRegistryOnGitHubWaits(t *testing.T) {
	t.Parallel()
	r, server := newMirroredRepo(t)
	needPython(t, &r)
	r.env = append(r.env, "HTTP_PROXY="+server.URL)
	server.Gate(func(_ http.ResponseWriter, request *http.Request) bool {
		if _, password, _ := request.BasicAuth(); password != "" {
			t.Errorf("the password %s went to %s", password, request.URL)
		}
		return true
	})
	url := server.Repo("greeter", greeter("hello"), "v1")
	r.write(preCommitConfig, remoteHook(url, "v1", "id: greet"))
	r.sh("echo 'machine github.com login me password canary' > ~/.netrc; airsl install")

	r.write(preCommitConfig, remoteHook(url, "v1", "id: greet, additional_dependencies: ['--find-links=http://github.com/me/private', extra]"))
	r.refuses(everyFile, `+ install_net = "github.com"`)
}
