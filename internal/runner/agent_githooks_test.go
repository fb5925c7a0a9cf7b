package runner

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhichCommandsMayFireGitHooks(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"README.md":    "Then git commit.\n",
		"build.sh":     "git describe\n",
		"outer.sh":     "sh inner.sh\n",
		"inner.sh":     "git push\n",
		"ship.py":      "subprocess.run(['git', 'commit'])\n",
		"Makefile":     "ship:\n\t$(GIT) commit\n",
		"package.json": `{"scripts": {"ship": "git commit"}}`,
	} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for command, want := range map[string]bool{
		"git commit -m x": true, "git -C . ci": true, "env A=1 bash -c 'git merge x'": true, "npm version patch": true, "gh pr create": true,
		"sh outer.sh": true, "python3 ship.py": true, "make ship": true, "npm run ship": true, "echo 'unclosed": true,
		"bump2version patch": true, "uv run cz bump": true, "go run ./tools/release": true, "./mvnw release:prepare": true, "bin/release": true,
		"lerna version":         true,
		"cargo build --release": false, "go version": false, "go test ./release": false, "cat RELEASE.md": false, "python3 --version": false,
		"ls": false, "git status": false, "git -C . diff": false, "cat README.md": false, "sh build.sh": false, "go test ./...": false,
	} {
		if got := mayFireGitHooks(command, root, root); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
