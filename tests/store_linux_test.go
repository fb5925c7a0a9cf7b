package tests

import (
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"airsl/tests/mirror"
)

// newGreetedRepo makes a repository whose one hook comes from a mirror, with the package extra.
func newGreetedRepo(t *testing.T) (repo, *mirror.Mirror) {
	r, server := newMirroredRepo(t)
	needPython(t, &r)
	server.Wheel(mirror.Package{Name: "extra", Version: "1.0"})
	url := server.Repo("greeter", greeter("hello"), "v1")
	r.stage(preCommitConfig, remoteHook(url, "v1", "id: greet, additional_dependencies: [extra]"))
	return r, server
}

func TestACommitInstallsTheLockedVersionsAfterAClean(t *testing.T) {
	t.Parallel()
	r, server := newGreetedRepo(t)
	r.shows("airsl install; airsl lock; cat airsl.lock", "wrote airsl.lock, with 1 commit and 1 package", "extra@1.0")
	server.Wheel(mirror.Package{Name: "extra", Version: "2.0"})

	const listCache = "find ~/.cache/airsl -type f ! -path '*/store/tags/*'"
	r.sh(everyFile + "; mkdir -p ~/.cache/airsl/hooks/old; head -c 1048576 /dev/zero >~/.cache/airsl/hooks/old/file")
	r.shows("airsl clean --dry-run; "+listCache, "1.0 MiB  caches of an earlier airsl", "would free 1.", "/environments/", "/worktrees/", "/old/file")
	r.shows("airsl clean", "freed 1.")
	if left := r.must("sh", "-c", listCache).stdout; left != "" {
		t.Errorf("clean left:\n%s", left)
	}

	// Under -a, git gives its hooks an index that a careless fetch would overwrite.
	r.write("a.txt", "new\n")
	r.shows("git commit -qam change; git show --stat; ls ~/.cache/airsl/store/environments/*/files/lib/*/site-packages",
		"fetching", "hello a.txt", "2 files changed", "extra-1.0.dist-info")
	r.shows("airsl lock --update; cat airsl.lock", "extra@2.0")

	server.Repo("greeter", greeter("howdy"), "v1")
	r.refuses("airsl clean; rm airsl.lock; "+everyFile, "the tag has moved")
	r.shows("airsl clean --tags; "+everyFile, "howdy a.txt")
}

func TestAnEditorsCommitUsesTheInterpreterOfTheLastInstall(t *testing.T) {
	t.Parallel()
	r, _ := newGreetedRepo(t)
	r.writeProgram("../other/python3", "#!/bin/sh\necho /usr/bin/env; echo 3.99.0\n")
	const withOther = `PATH="${PWD%/*}/other:$PATH" `
	r.sh(`airsl install; PATH="$PATH:${PWD%/*}/other" airsl install; airsl install --check`)
	r.write("a.txt", "new\n")
	output := r.must("sh", "-c", withOther+"git commit -qam change").stderr
	if !strings.Contains(output, "hello a.txt") || strings.Contains(output, "installing") {
		t.Errorf("got:\n%s", output)
	}
}

func TestAnInstallThatIsKilledIsDoneAgain(t *testing.T) {
	t.Parallel()
	r, server := newGreetedRepo(t)
	install := r.command("airsl", "install")
	started := make(chan *os.Process, 1)
	kill := sync.OnceFunc(func() { _ = (<-started).Kill() }) // Wait tells whether this worked
	server.Gate(func(_ http.ResponseWriter, request *http.Request) bool {
		if strings.HasSuffix(request.URL.Path, ".whl") {
			kill()
		}
		return true
	})
	if err := install.Start(); err != nil {
		t.Fatal(err)
	}
	started <- install.Process
	if err := install.Wait(); err == nil || install.ProcessState.Exited() {
		t.Fatalf("it was not killed: %v", err)
	}
	r.shows("airsl install; "+everyFile, "installing", "hello a.txt")
}
