package mirror

import (
	"errors"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const gitPath = "/git"

// Repo commits files as the whole of the repository with that name, which it makes if need
// be, and sets or moves tag. A file that starts with #! is executable. It returns the URL.
func (m *Mirror) Repo(name string, files map[string]string, tag string) string {
	m.t.Helper()
	tree := m.t.TempDir()
	for path, text := range files {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		path = filepath.Join(tree, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), mode)); err != nil {
			m.t.Fatal(err)
		}
	}
	m.Git(name, "init", "--bare", "--initial-branch=main")
	m.Git(name, "--work-tree="+tree, "add", "--all")
	m.Git(name, "--work-tree="+tree, "commit", "--allow-empty", "--message="+tag)
	m.Git(name, "tag", "--force", "--annotate", "--message="+tag, tag)
	return Forge + name
}

// Dir returns the folder of a bare repository.
func (m *Mirror) Dir(name string) string { return filepath.Join(m.repos, name) }

// Git runs git on a bare repository, and returns its output without the last newline.
func (m *Mirror) Git(name string, args ...string) string {
	m.t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		m.t.Skip("git is not installed")
	}
	cmd := exec.Command("git", args...)
	cmd.Dir = m.repos
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_DIR=" + m.Dir(name), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return strings.TrimSuffix(string(output), "\n")
}

func (m *Mirror) serveGit(w http.ResponseWriter, r *http.Request) {
	git, _ := exec.LookPath("git") // without it there is no repository
	backend := cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Root: gitPath, Dir: m.repos,
		Env: []string{"GIT_PROJECT_ROOT=" + m.repos, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1"},
	}
	backend.ServeHTTP(w, r)
}
