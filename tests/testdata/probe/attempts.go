//go:build linux

package main

import (
	"errors"
	"os"
	"runtime"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// execWithListener leaves a listener open, as an outer sandbox does.
func execWithListener(argv []string) error {
	runtime.LockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	allowAll := unix.SockFprog{Len: 1, Filter: &unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, uintptr(unsafe.Pointer(&allowAll)))
	if errno == 0 {
		_, _ = unix.FcntlInt(listener, unix.F_SETFD, 0)
	} else if errno != unix.EBUSY {
		return errno
	}
	return unix.Exec(argv[0], argv, os.Environ())
}

// execRefusingListeners leaves a filter that allows further filters, but none with a listener.
func execRefusingListeners(argv []string) error {
	const flagsOffset = 24 // of the second argument
	program := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_SECCOMP, Jf: 3},
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: flagsOffset},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	runtime.LockOSThread()
	must(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	filter := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&filter))); errno != 0 {
		return errno
	}
	return unix.Exec(argv[0], argv, os.Environ())
}

// race writes and changes the mode of a path that another thread keeps changing. It
// goes on until it has often been both allowed and refused, so there was a race.
func race(allowed, forbidden string) error {
	path := make([]byte, unix.PathMax)
	go func() {
		for {
			copy(path, allowed+"\x00")
			runtime.Gosched()
			copy(path, forbidden+"\x00")
			runtime.Gosched()
		}
	}()
	cwd := unix.AT_FDCWD
	for successes, failures := 0, 0; successes < 500 || failures < 500; {
		if successes+failures > 1e6 {
			return errors.New("there was no race")
		}
		_, _, _ = unix.Syscall(unix.SYS_FCHMODAT, uintptr(cwd), uintptr(unsafe.Pointer(&path[0])), 0o700)
		fd, _, errno := unix.Syscall(unix.SYS_OPENAT, uintptr(cwd), uintptr(unsafe.Pointer(&path[0])), unix.O_WRONLY)
		if errno != 0 {
			failures++
		} else {
			successes++
			_, _ = unix.Write(int(fd), []byte("raced"))
			unix.Close(int(fd))
		}
		runtime.Gosched()
	}
	return nil
}

// allocate maps that many MiB, and keeps them for long enough to be noticed.
func allocate(mib string, use bool) error {
	n, _ := strconv.Atoi(mib)
	memory, err := unix.Mmap(-1, 0, n<<20, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if !use {
		time.Sleep(100 * time.Millisecond)
		return err
	}
	for i := 0; i < len(memory); i += os.Getpagesize() {
		memory[i] = 1
	}
	time.Sleep(time.Minute)
	return err
}

// forbidWritesThreadByThread applies one ruleset as programs must before Landlock ABI 8,
// on more threads than the kernel would stack rulesets, and last on the calling one.
func forbidWritesThreadByThread() error {
	handled := uint64(unix.LANDLOCK_ACCESS_FS_WRITE_FILE) // the first field of the attributes
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	restrict := func() error {
		runtime.LockOSThread()
		if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
			return errno
		}
		return nil
	}
	results := make(chan error)
	for range 20 {
		go func() { results <- restrict() }()
		if err := <-results; err != nil {
			return err
		}
	}
	return restrict()
}
