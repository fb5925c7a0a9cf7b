package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A workspace is a scratch folder with a copy of the scripts, the inputs made
// so far, and a home in which peers keep their compile caches.
type workspace struct {
	dir, airsl string
	env        []string
}

// newWorkspace fills dir. It builds airsl unless it is given a binary.
func newWorkspace(dir, airsl string) (*workspace, error) {
	root, err := output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}"))
	if err != nil {
		return nil, err
	}
	if airsl == "" {
		airsl = filepath.Join(dir, "linked")
		build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", airsl, root)
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if _, err := output(build); err != nil {
			return nil, err
		}
	}
	// Time a copy, as an archive or a package installs it. The linker's own output
	// sits in the page cache in smaller pieces, and starts more slowly.
	w := &workspace{dir: dir, airsl: filepath.Join(dir, "airsl")}
	if _, err := output(exec.Command("cp", airsl, w.airsl)); err != nil {
		return nil, err
	}
	// Nothing of the user's setup may help or hinder a program.
	w.env = []string{
		"PATH=" + systemPath, "HOME=" + w.path("home"), "LC_ALL=C", "NO_COLOR=1",
		"GIT_CONFIG_NOSYSTEM=1", "DENO_NO_UPDATE_CHECK=1",
	}
	if err := os.CopyFS(w.path("scripts"), os.DirFS(filepath.Join(root, "tests/bench/scripts"))); err != nil {
		return nil, err
	}
	if err := os.Mkdir(w.path("home"), 0o755); err != nil {
		return nil, err
	}
	return w, ruleModules().write(w.path("scripts"))
}

// withTools returns w with the folders of some programs first on PATH. It looks for them where the tests do.
func (w *workspace) withTools(names []string) (*workspace, error) {
	var folders []string
	for _, name := range names {
		path, err := exec.LookPath(filepath.Join(os.Getenv("AIRSL_TEST_PYTHON"), name))
		if err != nil {
			path, err = exec.LookPath(name)
		}
		if err != nil {
			return nil, fmt.Errorf("%s is %w", name, errNotOnPath)
		}
		folders = append(folders, filepath.Dir(path))
	}
	equipped := *w
	equipped.env = append(slices.Clip(w.env), "PATH="+strings.Join(append(slices.Compact(folders), systemPath), ":"))
	return &equipped, nil
}

func (w *workspace) path(names ...string) string {
	return filepath.Join(w.dir, filepath.Join(names...))
}

func (w *workspace) command(dir string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, w.env
	return cmd
}

// materialize returns the folder that holds an input, and makes it on first use.
func (w *workspace) materialize(in input, shrink int) (string, error) {
	dir := w.path("inputs", fmt.Sprint(in.name, "-", shrink))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	s := newSource(shrink)
	s.dir = dir
	generated := in.generate(s)
	if err := generated.write(dir); err != nil || !in.staged {
		return dir, err
	}
	err := w.git(dir, "init --quiet --initial-branch=topic", "config gc.auto 0", "add .")
	if err == nil && in.change != nil {
		err = cmp.Or(w.git(dir, "-c user.name=Bench -c user.email=bench@example.com commit --quiet -m start"), in.change(s, generated).write(dir))
		// git reads each file again at every command, until the index is newer than it is.
		time.Sleep(1100 * time.Millisecond / time.Duration(shrink))
		err = cmp.Or(err, w.git(dir, "add ."))
	}
	if err == nil && generated["airsl.toml"]+generated[".pre-commit-config.yaml"] != "" {
		_, err = output(w.command(dir, w.airsl, "install"))
	}
	return dir, err
}

func (w *workspace) git(dir string, commands ...string) error {
	for _, command := range commands {
		if _, err := output(w.command(dir, append([]string{"git"}, strings.Fields(command)...)...)); err != nil {
			return err
		}
	}
	return nil
}

// output runs cmd, and returns what it printed without the blanks around it.
func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(stdout)), nil
}
