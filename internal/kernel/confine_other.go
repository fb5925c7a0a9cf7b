//go:build !linux

package kernel

import "golang.org/x/sys/unix"

// Probe looks for sandbox-exec, never on PATH. airsl's own process runs on its Go checks alone.
func Probe() Support {
	const sandboxExec = "/usr/bin/sandbox-exec"
	if unix.Access(sandboxExec, unix.X_OK) != nil {
		return Support{}
	}
	return Support{SandboxExec: sandboxExec}
}

// ConfineProcess does nothing here.
func ConfineProcess(Support, Layer) error { return nil }

// Start starts a program unconfined.
func Start(_ Support, _ Layer, program Program) (pid, listener int, err error) {
	pid, err = program.Start()
	return pid, -1, err
}

func wardenObstacle() string { return "" }

func isLoose(string) bool { return false }
