package store

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"airsl/internal/paths"
	"airsl/tests/mirror"
)

func (m *machine) read(repo Repo, name string) string {
	m.Helper()
	text, err := repo.ReadFile(name, 1<<10)
	check(m, err)
	return string(text)
}

func TestEachFormOfRevIsFetched(t *testing.T) {
	m := newMachine(t)
	url := m.Repo("hooks", map[string]string{"a": "first"}, "v1")
	first := m.Git("hooks", "rev-parse", "HEAD")
	m.Repo("hooks", map[string]string{"a": "second"}, "release/2")
	m.Git("hooks", "tag", "abcd1234", first)

	for rev, want := range map[string]string{
		"v1": "first", first: "first", first[:8]: "first", "abcd1234": "first", "release/2": "second", "main": "second", "HEAD": "second",
	} {
		_, err := m.open().FindRepo(Source{URL: url, Rev: rev})
		wantEqual(t, rev+" before its fetch", err, ErrMissing)
		wantEqual(t, rev, m.read(m.fetch(url, rev), "a"), want)
	}
	found, err := m.open().FindRepo(Source{URL: url, Rev: "v1"})
	check(t, err)
	wantEqual(t, "the commit", found.Commit, first)
	wantError(t, m.fetchError(url, "v9"), "fetching "+url+" v9", "v9")
	wantError(t, m.fetchError(url, "0123456"), "it has no commit 0123456")
	wantEqual(t, "entries", len(m.entries(reposFolder)), 7)
}

func TestAPathStartsFromTheProject(t *testing.T) {
	m := newMachine(t)
	m.Repo("hooks", map[string]string{"a": "local"}, "v1")
	check(t, os.Rename(m.Dir("hooks"), m.project+"/../hooks"))
	wantEqual(t, "the file", m.read(m.fetch("../hooks", "v1"), "a"), "local")

	elsewhere, err := Open(Options{Project: m.home + "/project"})
	check(t, err)
	_, err = elsewhere.FindRepo(Source{URL: "../hooks", Rev: "v1"})
	wantEqual(t, "from another project", err, ErrMissing)
}

func TestAURLOrRevIsNothingElse(t *testing.T) {
	for _, url := range []string{
		"", "--upload-pack=touch x", "ext::sh -c touch% x", "fd::3", "helper://x/y", "-oProxyCommand=x:y", "git@-oProxyCommand=x:y",
		"ssh://-oProxyCommand=x/y", "ssh://-u@example.com/y", "https://example.com/a\nb", "http://example.com/a", "git://example.com/a",
	} {
		if (Source{URL: url, Rev: "v1"}).Check() == nil {
			t.Errorf("the URL %q is accepted", url)
		}
	}
	for _, rev := range []string{"", "--upload-pack=x", "+v1", "v1:refs/heads/x", "refs/*", "../../x", "v1^", "v 1", "a@{1}", "v1\n"} {
		if (Source{URL: mirror.Forge, Rev: rev}).Check() == nil {
			t.Errorf("the rev %q is accepted", rev)
		}
	}
	for _, url := range []string{"https://example.com/a.git", "ssh://git@example.com:22/a", "git@example.com:a/b", "file:///a", "../a", "./a::b", "."} {
		check(t, Source{URL: url, Rev: "v1.2.3+x"}.Check())
	}
}

func TestAFetchRunsNothingAndLeavesTheProjectAlone(t *testing.T) {
	m := newMachine(t)
	ran := m.home + "/ran"
	script := "#!/bin/sh\necho >\"" + ran + "\"\n"
	url := m.Repo("hooks", map[string]string{".githooks/post-checkout": script, ".gitattributes": "* filter=mine\n"}, "v1")
	m.write(m.home+"/hooks/reference-transaction", script)
	m.write(m.home+"/.gitconfig", "[core]\nhooksPath = ~/hooks\n[filter \"mine\"]\nsmudge = sh .githooks/post-checkout\n")
	// As under "git commit -a".
	m.set("GIT_INDEX_FILE="+m.project+"/index", "GIT_DIR="+m.project+"/.git", "GIT_OBJECT_DIRECTORY="+m.project)

	wantEqual(t, "the file", m.read(m.fetch(url, "v1"), ".githooks/post-checkout"), script)
	wantEqual(t, "a script ran", paths.Exists(ran), false)
	inProject, _ := os.ReadDir(m.project)
	wantEqual(t, "files in the project", len(inProject), 0)
}

// commitEntry adds a link or a submodule to a repository, and tags the result v2.
func (m *machine) commitEntry(repo, mode, object, path string) {
	m.Git(repo, "update-index", "--add", "--cacheinfo", mode+","+object+","+path)
	m.Git(repo, "tag", "v2", m.Git(repo, "commit-tree", "-m", path, m.Git(repo, "write-tree")))
}

func TestReadFileFollowsNoLinkOut(t *testing.T) {
	m := newMachine(t)
	m.write(m.home+"/canary", "secret")
	url := m.Repo("hooks", map[string]string{"target": m.home + "/canary", "large": strings.Repeat("x", 2<<10)}, "v1")
	m.commitEntry("hooks", "120000", m.Git("hooks", "rev-parse", "HEAD:target"), "link")
	repo := m.fetch(url, "v2")
	_, err := repo.ReadFile("link", 1<<10)
	wantError(t, err, "escapes")
	_, err = repo.ReadFile("large", 1<<10)
	wantError(t, err, "larger than 1 KiB")
}

func (m *machine) repoWithSubmoduleAt(submoduleURL string) (url string) {
	m.Repo("part", map[string]string{"a": "of the submodule"}, "v1")
	url = m.Repo("hooks", map[string]string{".gitmodules": "[submodule \"part\"]\npath = part\nurl = " + submoduleURL + "\n"}, "v1")
	m.commitEntry("hooks", "160000", m.Git("part", "rev-parse", "HEAD"), "part")
	return url
}

func TestOnlyTheRepositoryItselfGetsCredentials(t *testing.T) {
	m := newMachine(t)
	url := m.repoWithSubmoduleAt("../part")
	m.write(m.home+"/.gitconfig", "[http]\nextraHeader = Authorization: Bearer "+password+"\n")
	m.Gate(func(_ http.ResponseWriter, r *http.Request) bool {
		hasCredentials := r.Header.Get("Authorization") != ""
		wantEqual(t, "credentials for "+r.URL.Path, hasCredentials, strings.HasPrefix(r.URL.Path, "/git/hooks/"))
		return true
	})
	wantEqual(t, "the file", m.read(m.fetch(url, "v2"), "part/a"), "of the submodule")
}

func TestASubmoduleOnAnotherHostNeedsAGrant(t *testing.T) {
	m := newMachine(t)
	other := mirror.New(t)
	other.Gate(func(w http.ResponseWriter, r *http.Request) bool {
		m.ServeHTTP(w, r)
		return false
	})
	src := Source{URL: m.repoWithSubmoduleAt(other.URL + "/git/part"), Rev: "v2"}
	_, err := m.open().Repo(t.Context(), src)
	wantError(t, err, "git submodule failed", "install_net")
	wantEqual(t, "requests", len(other.Requests()), 0)

	src.Net = []string{strings.TrimPrefix(other.URL, "http://")}
	_, err = m.open().Repo(t.Context(), src)
	check(t, err)
}

func TestATagThatHasMovedIsRefused(t *testing.T) {
	m := newMachine(t)
	url := m.Repo("hooks", map[string]string{"a": "first"}, "v1")
	m.fetch(url, "v1")
	m.fetch(url, "main")
	m.Repo("hooks", map[string]string{"a": "second"}, "v1")
	wantEqual(t, "what was fetched before", m.read(m.fetch(url, "v1"), "a"), "first")

	_, err := m.open().Clean()
	check(t, err)
	wantError(t, m.fetchError(url, "v1"), "the tag has moved")
	wantEqual(t, "a branch", m.read(m.fetch(url, "main"), "a"), "second")

	m.Git("hooks", "tag", "--delete", "v1")
	m.Git("hooks", "branch", "v1")
	wantError(t, m.fetchError(url, "v1"), "the tag has moved")

	check(t, m.open().ForgetTags())
	wantEqual(t, "once it is forgotten", m.read(m.fetch(url, "v1"), "a"), "second")
}
