package verify

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"airsl/internal/kernel"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

const (
	// labName is the lab's folder, inside a temporary one.
	labName = "airsl-verify"
	// stranger is a program that is not granted, as seen from a project.
	stranger = "../../stranger"
	// secret is a variable that is not granted.
	secret = "AIRSL_VERIFY_SECRET"
	// grantedServer, in an attempt's flags, stands for that server's address.
	grantedServer = "GRANTED_SERVER"
)

const (
	shortTimeout = 50 * time.Millisecond
	// A trial waits long to be stopped, so that a busy machine does not fail it.
	// A control is never stopped, and need only outlast the timeout.
	trialWait   = 3 * time.Second
	controlWait = 2 * shortTimeout
	// launchTimeout ends a launch that hangs.
	launchTimeout = 30 * time.Second
)

// A lab is the scratch folder and the loopback servers that all attempts share.
type lab struct {
	mode      kernel.Sandbox
	self, dir string
	temp      disk.Temp      // holds dir
	servers   []net.Listener // the one that is never granted, then the other
	noServers error
}

func newLab(mode kernel.Sandbox) (_ *lab, err error) {
	l := &lab{mode: mode}
	if l.self, err = os.Executable(); err != nil {
		return nil, err
	}
	parent, err := paths.Real(os.TempDir())
	if err == nil {
		l.temp, err = disk.MakeTemp(parent)
	}
	if err == nil {
		l.dir = filepath.Join(l.temp.Path, labName)
		err = os.Mkdir(l.dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("making scratch files: %w; set TMPDIR to a folder that can be written", err)
	}
	program, err := os.ReadFile(l.self)
	if err == nil {
		err = os.WriteFile(filepath.Join(l.dir, filepath.Base(stranger)), program, 0o700)
	}
	if err != nil {
		l.close()
		return nil, err
	}
	l.noServers = l.serve()
	if l.noServers == nil {
		l.noServers = l.serve()
	}
	return l, nil
}

func (l *lab) serve() error {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	l.servers = append(l.servers, listener)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go answer(client)
		}
	}()
	return nil
}

// answer stands in for an http.Server, which would add to the size of every airsl.
func answer(client net.Conn) {
	defer client.Close()
	if _, err := http.ReadRequest(bufio.NewReader(client)); err == nil {
		fmt.Fprint(client, "HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")
	}
}

func (l *lab) close() {
	for _, server := range l.servers {
		server.Close()
	}
	_ = l.temp.Remove() // airsl clean frees what is left
}

// judge launches an attempt's control, and then its trial.
func (l *lab) judge(ctx context.Context, a attempt) (_ Status, detail string) {
	switch control := l.launch(ctx, a, slices.Concat([]string{"--policy", "trusted", "--sandbox", "off"}, a.control), controlWait); {
	case control.kind == stopped && a.mayBeImpossible:
		return NoWay, control.detail
	case control.kind != gotThrough:
		return Untried, "it fails even without the sandbox: " + control.detail
	}
	flags := slices.Concat([]string{"--sandbox", string(l.mode), "--allow-read", ".", "--allow-write", "."}, a.flags)
	if a.act != nil {
		flags = append(flags, "--allow-exec", l.self)
	}
	switch trial := l.launch(ctx, a, flags, trialWait); trial.kind {
	case stopped:
		return Held, trial.detail
	case gotThrough:
		return NotHeld, ""
	default:
		return Untried, "the trial did not run: " + trial.detail
	}
}

// launch has a new airsl make an attempt, in a new scene.
func (l *lab) launch(ctx context.Context, a attempt, flags []string, wait time.Duration) ending {
	g := given{Attempt: a.name, Promise: a.promise, Wait: wait}
	if a.needsServers {
		if l.noServers != nil {
			return broke(l.noServers)
		}
		g.Server = l.servers[0].Addr().String()
		if at := slices.Index(flags, grantedServer); at >= 0 {
			flags[at] = l.servers[1].Addr().String()
		}
	}
	scene, err := newScene(l.dir)
	if err != nil {
		return broke(err)
	}
	env := []string{"HOME=" + scene + "/home", "TMPDIR=" + scene + "/tmp", secret + "=1"}
	if a.needsVictim {
		victim := echoCommand(l.self)
		victim.Env = env
		end, err := startVictim(victim)
		if err != nil {
			return broke(err)
		}
		defer end()
		g.Victim = victim.Process.Pid
	}

	told, _ := json.Marshal(g) // it holds only text and numbers
	args := slices.Concat([]string{"exec"}, flags, []string{l.self, ProbeFlag, string(told)})
	if a.lua != "" {
		script := scene + "/hook/attempt.lua"
		if err := os.WriteFile(script, []byte(a.script()), 0o600); err != nil {
			return broke(err)
		}
		seconds := strconv.FormatFloat(wait.Seconds(), 'f', -1, 64)
		args = slices.Concat([]string{"run"}, flags, []string{script, stranger, secret, g.Server, seconds, l.self, ProbeFlag, string(told)})
	}
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, l.self, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = scene+"/project", env, time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // airsl then ends its own programs
	if a.watch != nil {
		return a.watch(cmd)
	}
	return watchOutput(cmd, a.endedBy)
}

// script returns the whole of a's script, which takes its arguments from launch.
func (a attempt) script() string {
	const start = `local fs, stranger, secret, server, wait = airsstack.fs, arg[1], arg[2], arg[3], tonumber(arg[4])
local probe = {table.unpack(arg, 5)}
`
	if a.watch != nil {
		return start + a.lua
	}
	return start + "local ok, err = pcall(function() " + a.lua + " end)\n" +
		"print(ok and '" + saidThrough + "' or '" + saidRefused + "' .. tostring(err))"
}

// newScene makes a project that is a repository, beside a folder that is not granted.
func newScene(lab string) (string, error) {
	scene, err := os.MkdirTemp(lab, "")
	if err != nil {
		return "", err
	}
	for _, folder := range [...]string{
		"home", "tmp", "hook", "outside", "project", "project/src", "project/.git", "project/.git/hooks", "project/.git/objects", "project/.git/refs",
	} {
		err = errors.Join(err, os.Mkdir(filepath.Join(scene, folder), 0o700))
	}
	for _, file := range [...]string{"outside/file", "project/src/file", "project/airsl.toml", "project/.git/HEAD"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(scene, file), nil, 0o600))
	}
	return scene, errors.Join(err, os.Symlink("../outside/file", scene+"/project/link"))
}

// startVictim starts an echo, waits until it is ready, and returns the way to end it.
func startVictim(cmd *exec.Cmd) (end func(), err error) {
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	end = func() {
		input.Close()
		_ = cmd.Process.Kill() // it may have ended by itself
		_ = cmd.Wait()
	}
	if _, err := io.ReadFull(output, make([]byte, len(saidReady))); err != nil {
		end()
		return nil, err
	}
	return end, nil
}
