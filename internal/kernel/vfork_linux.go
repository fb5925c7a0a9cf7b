package kernel

import (
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A step is one system call for a new process to make. The assembly knows its layout.
type step struct {
	number uintptr
	args   [5]uintptr
	result int // a negative errno if it failed
}

// vfork starts a process that shares this one's memory and makes the steps in
// turn, until one fails or starts a program. It returns the process id, with CLONE_VFORK
// only then, or else a negative errno at once. With CLONE_PARENT_SETTID, the id is in pid
// before the first step.
//
// syscall.ForkExec has no place for confinement between its fork and its exec.
// Confining the calling thread instead won't do for a watched child: it would
// wait for the warden's answer to setsid while it holds up Go's scheduler.
func vfork(flags uintptr, steps *step, pid *int32) int

// An owner is the kernel's f_owner_ex: who gets a descriptor's signals.
type owner struct{ kind, id int32 }

// ownerIsGroup is F_OWNER_PGRP, which x/sys/unix does not name.
const ownerIsGroup = 2

// A recipe is the steps for a new process, with all that they point to.
type recipe struct {
	steps    []step
	purposes []string
	group    owner // its id will be the new process's
	pinner   runtime.Pinner
}

// add appends a step and returns its index. Its purpose leads an error's message.
func (r *recipe) add(purpose string, number uintptr, args ...uintptr) int {
	next := step{number: number}
	copy(next.args[:], args)
	r.steps = append(r.steps, next)
	r.purposes = append(r.purposes, purpose)
	return len(r.steps) - 1
}

// address returns value's address as an argument, which is good until r has run.
func address[T any](r *recipe, value *T) uintptr {
	r.pinner.Pin(value)
	return uintptr(unsafe.Pointer(value))
}

// spawn starts a process that makes the steps. The last must be an exec or an exit.
func (r *recipe) spawn(flags uintptr) (pid int, err error) {
	// A signal must wait until the new process has dropped Go's handlers.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before unix.Sigset_t
	if err := unix.PthreadSigmask(unix.SIG_SETMASK, &unix.Sigset_t{Val: [16]uint64{1<<64 - 1}}, &before); err != nil {
		return 0, err
	}
	pid = vfork(unix.CLONE_VM|unix.CLONE_PARENT_SETTID|uintptr(unix.SIGCHLD)|flags, &r.steps[0], &r.group.id)
	_ = unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil) // it has just worked
	if pid < 0 {
		return 0, syscall.Errno(-pid)
	}
	return pid, nil
}

// run is spawn, and waits until the steps are made.
func (r *recipe) run(flags uintptr) (pid int, err error) {
	if pid, err = r.spawn(flags | unix.CLONE_VFORK); err != nil {
		return 0, err
	}
	for i, made := range r.steps {
		if made.result >= 0 {
			continue
		}
		reap(pid)
		err = syscall.Errno(-made.result)
		if r.purposes[i] != "" {
			err = fmt.Errorf("%s: %w", r.purposes[i], err)
		}
		return 0, err
	}
	return pid, nil
}

func reap(pid int) {
	for {
		if _, err := unix.Wait4(pid, nil, 0, nil); err != unix.EINTR {
			return
		}
	}
}
