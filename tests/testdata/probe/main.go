//go:build linux

// Probe makes system calls directly, and prints which ones the kernel allowed.
//
//	probe [confined READABLE] ATTEMPT=TARGET...
//	probe listening|refusing-listeners PROGRAM [ARG...]
//
// With "listening" it takes the one seccomp listener, and becomes PROGRAM.
// With "refusing-listeners" it sees that no one can take that.
// With "confined" it first applies airsl's own layer for one read grant.
package main

import (
	"fmt"
	"log"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/child"
	"airsl/internal/kernel"
)

func main() {
	// The attempts run on a thread that is older than the layer, and did not apply it.
	locked, attempts, done := make(chan bool), make(chan string), make(chan bool)
	go func() {
		runtime.LockOSThread()
		close(locked)
		for attempt := range attempts {
			name, target, _ := strings.Cut(attempt, "=")
			verdict := "allowed"
			if err := try(name, target); err != nil {
				verdict = "refused"
				fmt.Fprintln(os.Stderr, name, err)
			}
			fmt.Println(name, verdict)
		}
		close(done)
	}()
	<-locked

	args := os.Args[1:]
	if args[0] == "listening" {
		log.Fatal(execWithListener(args[1:]))
	}
	if args[0] == "refusing-listeners" {
		log.Fatal(execRefusingListeners(args[1:]))
	}
	if args[0] == "confined" {
		set, err := grants.Resolve(grants.Request{Read: args[1:2]}, grants.Origin{})
		if err != nil {
			log.Fatal(err)
		}
		if _, err := child.Apply(kernel.Prepare(set, kernel.Required)); err != nil {
			log.Fatal(err)
		}
		args = args[2:]
	}
	for _, attempt := range args {
		attempts <- attempt
	}
	close(attempts)
	<-done
}

func try(name, target string) (err error) {
	switch name {
	case "read":
		_, err = os.ReadFile(target)
	case "write":
		err = os.WriteFile(target, nil, 0o644)
	case "chmod":
		err = os.Chmod(target, 0o644)
	case "fchmod":
		var file *os.File
		if file, err = os.Open(target); err == nil {
			err = file.Chmod(0o644)
		}
	case "setuid":
		err = unix.Chmod(target, 0o4755)
	case "create-setuid":
		_, err = unix.Open(target, unix.O_WRONLY|unix.O_CREAT, 0o6755)
	case "chown":
		err = os.Chown(target, os.Getuid(), os.Getgid())
	case "touch":
		err = os.Chtimes(target, time.Unix(1, 0), time.Unix(1, 0))
	case "xattr":
		err = unix.Setxattr(target, "user.probe", []byte("x"), 0)
	case "get-xattr", "lget-xattr", "list-xattr", "llist-xattr", "get-xattr-at", "list-xattr-at", "get-xattr-unopened", "get-xattr-unopened2":
		err = readAttribute(name, target)
	case "watch":
		err = watch(target)
	case "fanotify":
		_, err = unix.FanotifyInit(unix.FAN_REPORT_FID, 0)
	case "handle":
		_, _, err = unix.NameToHandleAt(unix.AT_FDCWD, target, 0)
	case "file-attributes":
		err = readFileAttributes(target)
	case "truncate":
		err = os.Truncate(target, 0)
	case "open-to-truncate":
		_, err = unix.Open(target, unix.O_RDONLY|unix.O_TRUNC, 0)
	case "openat2":
		_, err = unix.Openat2(unix.AT_FDCWD, target, &unix.OpenHow{Flags: unix.O_WRONLY | unix.O_CREAT, Mode: 0o755})
	case "exchange":
		from, to, _ := strings.Cut(target, ",")
		err = unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_EXCHANGE)
	case "race":
		allowed, forbidden, _ := strings.Cut(target, ",")
		err = race(allowed, forbidden)
	case "use", "reserve":
		err = allocate(target, name == "use")
	case "opens":
		n, _ := strconv.Atoi(target)
		for range n {
			fd, _ := unix.Open("file", unix.O_RDONLY, 0)
			err = unix.Close(fd)
		}
	case "serve":
		err = serve("tcp", target)
	case "serve-unix":
		err = serve("unix", os.ExpandEnv(target))
	case "listen-unbound":
		var socket int
		if socket, err = unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0); err == nil {
			err = unix.Listen(socket, 1)
		}
	case "successor":
		way, address, _ := strings.Cut(target, ",")
		err = connectToSuccessor(way, netip.MustParseAddrPort(address))
	case "serve-moved":
		err = serveAfterMove(target)
	case "listen-on-input":
		err = unix.Listen(0, 1)
	case "listen-abstract":
		err = listenOnAutomaticName()
	case "fast-open":
		err = fastOpen(target)
	case "exec":
		probe := exec.Command(target, "socket")
		probe.Stdin, probe.Stdout, probe.Stderr = os.Stdin, os.Stderr, os.Stderr
		err = probe.Run()
	case "socket":
		_, err = unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	case "tcp", "udp", "unix":
		_, err = net.Dial(name, target)
	case "datagram-pair":
		_, err = unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
	case "forbid-writes":
		err = forbidWritesThreadByThread()
	case "change-mark":
		if _, _, errno := unix.Syscall(unix.SYS_SETRLIMIT, kernel.MarkLimit, uintptr(unsafe.Pointer(&unix.Rlimit{})), 0); errno != 0 {
			err = unix.Prlimit(0, kernel.MarkLimit, &unix.Rlimit{}, nil)
		}
	case "signal":
		pid, _ := strconv.Atoi(target)
		err = unix.Kill(pid, 0)
	default:
		log.Fatalf("unknown attempt %q", name)
	}
	return err
}
