//go:build !linux

package kernel

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// Probe reports that this system has no kernel layer: airsl runs on its Go checks alone.
func Probe() Support { return Support{} }

func confineProcess(Support, Layer) error { return nil }

func underLayer(_ Support, _ Layer, start func() error) error { return start() }

// killOnHangup does nothing: only Linux lets a pipe choose its signal.
func killOnHangup(_, _ int) {}

func newPipe() (ends [2]int, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err = unix.Pipe(ends[:]); err == nil {
		unix.CloseOnExec(ends[0])
		unix.CloseOnExec(ends[1])
	}
	return ends, err
}
