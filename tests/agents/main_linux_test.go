package agents

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	airslcmd "airsl/cmd"
	"airsl/internal/need"
)

const (
	agentsVariable = "AIRSL_TEST_AGENTS"
	// builtVariable names the folder of the airsl under test. It is set only inside the namespace.
	builtVariable = "AIRSL_TEST_BUILT"
	// scratch holds the projects and home folders. It is not /tmp, which Codex's sandbox opens and Gemini's hides.
	scratch = "/var/tmp"
)

// notIsolated is the reason why no agent may be started, or nil inside the namespace.
var notIsolated error

// missing names the program whose absence is that reason, if one is.
var missing string

// linked keeps the program in the test binary, so that a change to it ends a cached pass.
var linked any

func TestMain(m *testing.M) {
	linked = airslcmd.Main
	var err error
	switch {
	case os.Getenv(builtVariable) != "":
		err = raiseLoopback()
	case os.Getenv(agentsVariable) == "":
		missing, notIsolated = "$"+agentsVariable, errors.New(agentsVariable+" is not set")
	default:
		err = runIsolated()
	}
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	case os.Getenv(builtVariable) != "" || notIsolated != nil:
		m.Run()
	}
}

// runIsolated builds airsl, and runs the tests again in a network namespace of their own.
func runIsolated() error {
	built, err := os.MkdirTemp(scratch, "airsl-bin")
	if err != nil {
		return err
	}
	defer os.RemoveAll(built)
	build := exec.Command("go", "build", "-o", filepath.Join(built, "airsl"), "../..")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	var folders []string
	for _, program := range []string{"node", "git", "gofmt", "bash"} {
		path, err := exec.LookPath(program)
		if err != nil {
			missing, notIsolated = program, err
			return nil
		}
		folders = append(folders, filepath.Dir(path))
	}
	for _, program := range []string{"ruff", "bwrap", "socat"} { // The tests that need one ask for it.
		if path, err := exec.LookPath(program); err == nil {
			folders = append(folders, filepath.Dir(path))
		}
	}

	tests := exec.Command("nice", os.Args...)
	tests.Env = []string{builtVariable + "=" + built, agentsVariable + "=" + os.Getenv(agentsVariable), "PATH=" + strings.Join(folders, ":")}
	tests.Env = append(tests.Env, "TMPDIR="+built, need.StrictVariable+"="+os.Getenv(need.StrictVariable))
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Geteuid() != 0 {
		tests.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		tests.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		tests.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	if err := tests.Start(); err != nil {
		notIsolated = fmt.Errorf("no network namespace: %w", err)
		return nil
	}
	return tests.Wait()
}

// raiseLoopback brings up the one interface of a new namespace, and refuses to go on if another is up.
func raiseLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, device := range interfaces {
		if device.Flags&net.FlagUp != 0 {
			return fmt.Errorf("%s is up, so this is no new network namespace", device.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
