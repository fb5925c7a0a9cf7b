package warden

import (
	"errors"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/child/refusal"
	"airsl/internal/child/tree"
	"airsl/internal/kernel"
)

// A Warden watches one program and all that it starts.
type Warden struct {
	Charge
	names    map[int]string // of system calls
	listener int
	stop     int // an eventfd
	begin    func()
	stopped  chan struct{}

	files   grants.Set   // Grants, with the private folders
	held    kernel.Layer // the part of Layer that Landlock still holds for the child
	streams [3]identity
	// umaskChanged is set once any process has a umask other than airsl's.
	umaskChanged bool
	lastCwd      workingFolder
	waiting      []call // opens of a FIFO that has no reader yet
	domains      domains
	network      network
	notes        refusal.List
	misses       misses
}

// Start starts a program under a new warden, which the caller must stop. The
// program's calls wait until Serve.
func Start(charge Charge) (_ *Warden, pid int, err error) {
	caches := charge.Private
	if charge.Temp != "" {
		charge.Private = append(slices.Clip(charge.Private), charge.Temp)
	}
	begun := make(chan struct{})
	w := &Warden{
		Charge:  charge,
		begin:   sync.OnceFunc(func() { close(begun) }),
		stopped: make(chan struct{}),
		files:   charge.Grants.WithPrivate(charge.Private, caches),
		network: network{servers: map[netip.AddrPort]server{}, files: map[identity]int{}},
		misses:  misses{paths: map[string]bool{}},
	}
	if w.names, err = kernel.CallNames(); err != nil {
		return nil, 0, err
	}
	if err := tree.AdoptOrphans(); err != nil {
		return nil, 0, err
	}
	if w.stop, err = unix.Eventfd(0, unix.EFD_CLOEXEC); err != nil {
		return nil, 0, err
	}
	started := make(chan error)
	go onDisposableThread(func() {
		defer close(w.stopped)
		defer w.network.close()
		var err error
		pid, err = w.start()
		started <- err
		if err == nil {
			<-begun
			w.serve()
		}
	})
	if err := <-started; err != nil {
		unix.Close(w.stop)
		return nil, 0, err
	}
	return w, pid, nil
}

// onDisposableThread runs work on a thread that ends with the calling goroutine.
func onDisposableThread(work func()) {
	runtime.LockOSThread()
	if unix.Gettid() != unix.Getpid() {
		work()
		return
	}
	// The main thread never ends. Holding it makes the next goroutine run elsewhere.
	defer runtime.UnlockOSThread()
	moved := make(chan struct{})
	go onDisposableThread(func() {
		close(moved)
		work()
	})
	<-moved
}

// start must run on the thread that will serve: before Landlock ABI 8, no other
// thread of a confined airsl may read the child's memory.
func (w *Warden) start() (pid int, err error) {
	if err := errors.Join(kernel.ActAsChild(), blockSignals()); err != nil {
		return 0, err
	}
	if err := w.startProxy(); err != nil {
		return 0, err
	}
	w.held = w.Layer.Watched()
	w.held.Rules = slices.DeleteFunc(w.held.Rules, isMissingGrant)
	for i, fd := range w.Program.Streams {
		w.streams[i], _ = identify(fd)
	}
	if pid, w.listener, err = kernel.Start(w.Support, w.held, w.Program); err != nil {
		return 0, err
	}
	// From Linux 6.6 this hands the processor straight from the child to the warden, and back.
	_ = unix.IoctlSetInt(w.listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return pid, nil
}

// blockSignals leaves signals to other threads. One that interrupted the handing
// over of a descriptor would give the child a wrong result.
func blockSignals() error {
	const faults = 1<<(unix.SIGSEGV-1) | 1<<(unix.SIGBUS-1) | 1<<(unix.SIGFPE-1) | 1<<(unix.SIGILL-1) | 1<<(unix.SIGTRAP-1)
	return unix.PthreadSigmask(unix.SIG_BLOCK, &unix.Sigset_t{Val: [16]uint64{^uint64(faults)}}, nil)
}

func isMissingGrant(rule kernel.Rule) bool {
	var entry unix.Stat_t
	return rule.Source == kernel.FromGrant && (unix.Lstat(rule.Path, &entry) != nil || entry.Mode&unix.S_IFMT == unix.S_IFLNK)
}

// retryInterval is how often an open that waits is tried again.
const retryInterval = 2 * time.Millisecond

// serve answers calls until Stop, or until no process is left. From then on they fail.
func (w *Warden) serve() {
	defer unix.Close(w.listener)
	ready := []unix.PollFd{{Fd: int32(w.listener), Events: unix.POLLIN}, {Fd: int32(w.stop), Events: unix.POLLIN}}
	for {
		// Where it is safe to wait in receive, that spares each call a poll.
		if c := (call{listener: w.listener}); len(w.waiting) == 0 && w.Support.ListenerSeesEnd() && c.receive() == nil {
			w.handle(&c)
			continue
		}
		timeout := -1
		if len(w.waiting) > 0 {
			timeout = int(retryInterval.Milliseconds())
		}
		if _, err := unix.Poll(ready, timeout); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || ready[1].Revents != 0 || ready[0].Revents&^unix.POLLIN != 0 {
			return
		}
		calls := w.waiting
		w.waiting = nil
		for i := range calls {
			if calls[i].isPending() {
				w.handle(&calls[i])
			}
		}
		if c := (call{listener: w.listener}); ready[0].Revents != 0 && c.receive() == nil {
			w.handle(&c)
		}
	}
}

// Serve starts to answer calls. The tree must hold the program by then.
func (w *Warden) Serve() {
	w.begin()
	// The caller's next step blocks in the kernel, and Go can take 20 ms to give its processor to the warden.
	runtime.Gosched()
}

// Stop ends the watch, and returns what was refused. The tree must have been killed.
func (w *Warden) Stop() []refusal.Refusal {
	_, _ = unix.Write(w.stop, []byte{1, 0, 0, 0, 0, 0, 0, 0}) // an eventfd always takes one
	w.begin()
	select {
	case <-w.stopped:
		unix.Close(w.stop)
	case <-time.After(time.Second): // a process that is stuck in the kernel must not hold up airsl
	}
	return w.notes.All()
}
