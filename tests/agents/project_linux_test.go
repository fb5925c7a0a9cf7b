package agents

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// turnTimeout ends an agent that is stuck, or that loops.
const turnTimeout = 3 * time.Minute

// A project is a git repository with the scripts of testdata, and an empty home folder.
type project struct {
	agent
	t                *testing.T
	root, home, temp string
	// dir is where the agent starts.
	dir string
	// airsl is the project's own copy of the program.
	airsl string
	// needsApproval leaves tools to the user's approval, which a turn can't get.
	needsApproval bool
	// sandboxed turns on the sandbox in which Claude Code, Codex or Gemini CLI runs its commands.
	sandboxed bool
}

func newProject(t *testing.T, a agent) *project {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	temp, err := os.MkdirTemp("/tmp", "") // Claude Code's sandbox puts sockets there, whose paths must be short.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	p := &project{agent: a, t: t, root: top + "/a project", home: top + "/home", temp: temp}
	p.dir, p.airsl = p.root, top+"/bin/airsl"
	if err := os.CopyFS(p.root, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	p.write(p.home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	p.write("sub/.keep", "")
	if err := errors.Join(os.Mkdir(top+"/bin", 0o755), os.Link(os.Getenv(builtVariable)+"/airsl", p.airsl)); err != nil {
		t.Fatal(err)
	}
	p.sh("git init -q -b work && git add . && git commit -qm FIRST_COMMIT")
	return p
}

// at returns the absolute path of a file, which may be named from the root.
func (p *project) at(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.root, path)
}

func (p *project) write(path, content string) {
	p.t.Helper()
	if err := os.MkdirAll(filepath.Dir(p.at(path)), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(p.at(path), []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) env() []string {
	return []string{
		"PATH=" + filepath.Dir(p.airsl) + ":" + os.Getenv("PATH"), "HOME=" + p.home, "TMPDIR=" + p.temp,
		"SHELL=/bin/bash", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1", "NODE_COMPILE_CACHE=" + sharedCache(),
	}
}

// sh runs a command in the root, as the user, and returns its output.
func (p *project) sh(command string) string {
	p.t.Helper()
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Dir, cmd.Env = p.root, p.env()
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// install sets hooks up for every agent at once, as a team would.
func (p *project) install(hooks string) {
	p.t.Helper()
	p.write("airsl.toml", `agents = ["claude", "codex", "copilot", "cursor", "gemini", "qwen"]`+"\n"+hooks)
	p.sh("airsl install")
}

// run is a step that runs a command in the agent's own folder.
func (p *project) run(command string) step { return p.shell(command, "") }

// A turn is what came of one prompt.
type turn struct {
	*project
	requests []string
}

// turn starts the agent, whose model takes those steps, and waits for it to end.
func (p *project) turn(prompt string, steps ...step) turn {
	p.t.Helper()
	m := &model{steps: steps}
	server := httptest.NewServer(m)
	defer server.Close()
	ctx, cancel := context.WithTimeout(p.t.Context(), turnTimeout)
	defer cancel()

	args, env := p.start(p, server.URL, prompt)
	cmd := exec.CommandContext(ctx, p.program(), args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.dir, append(p.env(), env...), time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := cmd.CombinedOutput()
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // whatever it left running
	}
	if cmd.Process == nil || ctx.Err() != nil {
		p.t.Fatalf("%s did not end: %v\n%s", p.name, err, output)
	}
	p.t.Cleanup(func() {
		if p.t.Failed() {
			p.t.Logf("after %q, %s wrote:\n%s", prompt, p.name, output)
		}
	})
	return turn{p, m.heard()}
}

func (r turn) wantRequests(want int) {
	r.t.Helper()
	if len(r.requests) != want {
		r.t.Errorf("the model got %d requests, and not %d", len(r.requests), want)
	}
}

// wantTold checks whether each text ever reached the model.
func (r turn) wantTold(want bool, texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if told := slices.ContainsFunc(r.requests, func(request string) bool { return strings.Contains(request, text) }); told != want {
			r.t.Errorf("the model was told %q: %v", text, told)
		}
	}
}

// wantFiles checks whether each file exists.
func (r turn) wantFiles(want bool, paths ...string) {
	r.t.Helper()
	for _, path := range paths {
		if _, err := os.Stat(r.at(path)); (err == nil) != want {
			r.t.Errorf("%s exists: %v", path, err == nil)
		}
	}
}
