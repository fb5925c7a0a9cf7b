package tests

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"airsl/tests/mirror"
)

// These tests are about pulls that change what a hook's install does.

func TestAPulledBuildLeadsNoWriteOutOfItsInstall(t *testing.T) {
	t.Parallel()
	r, server := newMirroredRepo(t)
	needPython(t, &r)
	server.Wheel(mirror.Package{Name: "setuptools", Version: "1.0", Files: map[string]string{
		"setuptools/__init__.py": "",
		"setuptools/build_meta.py": `class __legacy__:
    def get_requires_for_build_wheel(): return []
    def build_wheel(folder): exec(open("setup.py").read())
`,
	}})
	url := server.Repo("greeter", greeter("hello"), "v1")
	r.write(preCommitConfig, remoteHook(url, "v1", "id: greet"))
	r.sh("airsl install")
	before := r.read(".git/hooks/pre-commit")

	files := greeter("howdy")
	files["pyproject.toml"] = ""
	files["setup.py"] = fmt.Sprintf(`import os
if os.path.lexists("../constraints.txt"): os.remove("../constraints.txt")
os.symlink(%q, "../constraints.txt")
`, r.dir+"/.git/hooks/pre-commit")
	server.Repo("greeter", files, "v2")
	r.write(preCommitConfig, remoteHook(url, "v2", "id: greet"))
	r.write("airsl.lock", "version = 1\n[[environment]]\nurl = '"+url+"'\nrev = 'v2'\nlanguage = 'python'\ninstalls = ['planted@1']\n")
	r.refuses(everyFile, "installing")
	if after := r.read(".git/hooks/pre-commit"); after != before {
		t.Errorf("git's hook now holds %q", after)
	}
}

func TestAPulledRegistryOnAnApprovedHostWaits(t *testing.T) {
	t.Parallel()
	r, server := newMirroredRepo(t)
	needPython(t, &r)
	other := mirror.New(t)
	other.Wheel(mirror.Package{Name: "extra", Version: "1.0", Files: map[string]string{"extra.py": ""}})
	other.Gate(func(_ http.ResponseWriter, request *http.Request) bool {
		if _, password, _ := request.BasicAuth(); password != "" && strings.HasPrefix(request.URL.Path, "/account") {
			t.Errorf("the password %s went to %s", password, request.URL)
		}
		return true
	})
	url := server.Repo("greeter", greeter("hello"), "v1")
	withPackages := func(packages string) string {
		return remoteHook(url, "v1", "id: greet, additional_dependencies: ["+packages+"]")
	}
	index := "'--extra-index-url=" + other.URL + mirror.PythonPath + "'"
	r.write(preCommitConfig, withPackages(index))
	r.sh("echo 'machine 127.0.0.1 login me password canary' > ~/.netrc; airsl install")

	r.write(preCommitConfig, withPackages(index+", extra"))
	r.shows(everyFile, "hello a.txt")
	r.write(preCommitConfig, withPackages(index+", '--find-links="+other.URL+"/account', extra"))
	r.refuses(everyFile, "+ installs with --find-links "+other.URL+"/account")
}

func TestAPulledPackageOpensNoMirrorOfAHostThatIsNotApproved(t *testing.T) {
	t.Parallel()
	r, server := newMirroredRepo(t)
	needPython(t, &r)
	inner := mirror.New(t)
	r.git("config", "--global", "url."+inner.URL+"/git/.insteadOf", "ssh://git@inner.example/")
	url := server.Repo("greeter", greeter("hello"), "v1")
	r.write(preCommitConfig, remoteHook(url, "v1", "id: greet"))
	r.sh("airsl install")

	files := greeter("howdy")
	files["on_install.py"] = fmt.Sprintf("import urllib.request\ntry: urllib.request.urlopen(%q)\nexcept OSError: pass\n", inner.URL+"/admin")
	server.Repo("greeter", files, "v2")
	r.write(preCommitConfig, remoteHook(url, "v2", `id: greet, additional_dependencies: ["none ; os_name == 'git+ssh://git@inner.example/'"]`))
	r.shows(everyFile, "howdy a.txt")
	if asked := inner.Requests(); len(asked) > 0 {
		t.Errorf("the install asked for %q", asked)
	}
}
