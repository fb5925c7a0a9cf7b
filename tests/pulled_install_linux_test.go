package tests

import (
	"fmt"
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
