package kernel

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// wardenObstacle says why no warden can work here, or is empty. An outer sandbox or a
// security module can refuse any one thing that a warden does, so each is tried.
var wardenObstacle = sync.OnceValue(func() string {
	if err := tryListener(); err != nil {
		return err.Error()
	}
	if !hasOwnProc() {
		return "/proc is missing, or shows another namespace's processes"
	}
	if err := withIdleChild(tryLookingInto); err != nil {
		return err.Error()
	}
	return ""
})

func tryListener() error {
	if mode, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); err == nil && mode == 0 {
		return nil // it takes a filter to hold a listener, or to refuse one
	}
	var r recipe
	defer r.pinner.Unpin()
	allowAll := &unix.SockFprog{Len: 1, Filter: &unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}}
	r.add("", unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	r.add("", unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, listenerFlags, address(&r, allowAll))
	r.add("", unix.SYS_EXIT_GROUP)
	pid, err := r.run(0)
	switch {
	case errors.Is(err, unix.EBUSY):
		return errors.New("another program already watches airsl's system calls")
	case err != nil:
		return refused("a seccomp listener", err)
	}
	reap(pid)
	return nil
}

// withIdleChild calls try with a process that shares airsl's memory and descriptors, and only waits.
func withIdleChild(try func(pid int) error) error {
	// Before Landlock ABI 8, only the thread that starts a child may look into it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var r recipe
	defer r.pinner.Unpin()
	patience := &unix.Timespec{Sec: 30} // it ends by itself if airsl is killed meanwhile
	r.add("", unix.SYS_PPOLL, 0, 0, address(&r, patience))
	r.add("", unix.SYS_EXIT_GROUP)
	pid, err := r.spawn(unix.CLONE_FILES)
	if err != nil {
		return refused("starting a process", err)
	}
	defer reap(pid)
	defer unix.Kill(pid, unix.SIGKILL) //nolint:errcheck // it is our own child
	return try(pid)
}

// tryLookingInto does to an idle child what a warden does to a program.
func tryLookingInto(pid int) error {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return refused("pidfd_open", err)
	}
	defer unix.Close(process)
	// This takes the same leave to trace a child as reading its memory does.
	copied, err := unix.PidfdGetfd(process, process, 0)
	if err != nil {
		return refused("pidfd_getfd", err)
	}
	unix.Close(copied)
	if _, err := unix.ProcessVMReadv(pid, nil, nil, 0); err != nil {
		return refused("process_vm_readv", err)
	}
	if _, err := unix.ProcessVMWritev(pid, nil, nil, 0); err != nil {
		return refused("process_vm_writev", err)
	}
	if _, err := os.Readlink("/proc/" + strconv.Itoa(pid) + "/cwd"); err != nil {
		return refused("looking at a child in /proc", errors.Unwrap(err))
	}
	return nil
}

func refused(what string, err error) error { return fmt.Errorf("%s is refused: %w", what, err) }
