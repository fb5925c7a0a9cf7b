package kernel

import (
	"errors"
	"fmt"
	"math"
	"os/signal"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Start starts p with no layer, as the leader of a new session.
func (p Program) Start() (pid int, err error) {
	var r recipe
	defer r.pinner.Unpin()
	if err := r.setUp(p); err != nil {
		return 0, err
	}
	r.useStreams(p.Streams)
	return r.exec(p, 0)
}

// Start starts a program under layer, as the leader of a new session. If the layer
// is Watched, listener receives its calls, and the calling thread may read its memory.
func Start(support Support, layer Layer, program Program) (pid, listener int, err error) {
	var r recipe
	defer r.pinner.Unpin()
	if err := r.setUp(program); err != nil {
		return 0, -1, err
	}
	// Landlock and seccomp both need this, and it disarms setuid programs.
	r.add("setting no_new_privs", unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	if header, left, changes := capabilities(0); changes {
		r.add("dropping capabilities", unix.SYS_CAPSET, address(&r, header), address(&r, left))
	}
	if support.Landlock > 0 {
		ruleset, err := childRuleset(support.Landlock, layer)
		if err != nil {
			return 0, -1, fmt.Errorf("applying Landlock: %w", err)
		}
		defer unix.Close(ruleset)
		r.add("applying Landlock", unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset))
		r.tryLooseRules(layer.Rules)
	}
	// No step from here on may be one that the warden would have to answer.
	var filter int
	if support.Seccomp && layer.Refused != 0 {
		if filter, err = r.addFilter(layer.Refused); err != nil {
			return 0, -1, fmt.Errorf("applying seccomp: %w", err)
		}
	}
	// The table of descriptors is shared until now, so that the listener lands in ours.
	var flags uintptr
	if layer.Refused&Watched != 0 {
		flags = unix.CLONE_FILES
		r.add("", unix.SYS_CLOSE_RANGE, 3, math.MaxUint32, unix.CLOSE_RANGE_UNSHARE|unix.CLOSE_RANGE_CLOEXEC)
	}
	r.useStreams(program.Streams)
	// A descriptor that airsl's own parent left open would bypass the rules.
	if support.Landlock > 0 {
		r.add("closing inherited descriptors", unix.SYS_CLOSE_RANGE, 3, math.MaxUint32)
	}

	pid, err = r.exec(program, flags)
	if layer.Refused&Watched == 0 || r.steps[filter].result <= 0 {
		return pid, -1, err
	}
	listener = r.steps[filter].result
	if err != nil {
		unix.Close(listener)
	}
	return pid, listener, err
}

// setUp adds the steps that every program starts with.
func (r *recipe) setUp(program Program) error {
	r.undoRuntime()
	// Without a terminal, it can't read what the user types.
	r.add("starting a session", unix.SYS_SETSID)
	// Until the exec the new process holds the lifeline too, so airsl can't die too early for this.
	r.group.kind = ownerIsGroup
	for _, end := range program.Lifeline {
		r.add("tying it to airsl's life", unix.SYS_FCNTL, uintptr(end), unix.F_SETOWN_EX, address(r, &r.group))
	}
	dir, err := syscall.BytePtrFromString(program.Dir)
	if err == nil && program.Dir != "" {
		r.add("", unix.SYS_CHDIR, address(r, dir))
	}
	return err
}

func (r *recipe) useStreams(streams [3]int) {
	for to, from := range streams {
		if from != to {
			r.add("", unix.SYS_DUP3, uintptr(from), uintptr(to))
		}
	}
}

// exec makes the steps in a new process, which then becomes program.
func (r *recipe) exec(program Program, flags uintptr) (pid int, err error) {
	path, pathErr := syscall.BytePtrFromString(program.Path)
	args, argsErr := syscall.SlicePtrFromStrings(program.Args)
	env, envErr := syscall.SlicePtrFromStrings(program.Env)
	if err := errors.Join(pathErr, argsErr, envErr); err != nil {
		return 0, err
	}
	r.add("", unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, address(r, new(uint64)), 0, signalSetSize)
	r.add("", unix.SYS_EXECVE, address(r, path), address(r, &args[0]), address(r, &env[0]), firstExec)
	return r.run(flags)
}

const (
	signalSetSize = 8
	lastSignal    = 64
)

// undoRuntime puts back what Go's runtime changed when airsl started.
func (r *recipe) undoRuntime() {
	defaultAction := address(r, new([4]uint64))
	for sig := syscall.Signal(1); sig <= lastSignal; sig++ {
		if sig != unix.SIGKILL && sig != unix.SIGSTOP && !signal.Ignored(sig) {
			r.add("", unix.SYS_RT_SIGACTION, uintptr(sig), defaultAction, 0, signalSetSize)
		}
	}
	r.add("", unix.SYS_PRLIMIT64, 0, unix.RLIMIT_NOFILE, address(r, new(inheritedFileLimit())))
}

// inheritedFileLimit is the limit on open files before Go raised it. Programs that
// use select rely on a low one. Go only gives it away by restoring it for an Exec.
var inheritedFileLimit = sync.OnceValue(func() (limit unix.Rlimit) {
	var raised unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &raised) // these fail only on a bad address
	_ = syscall.Exec("", nil, nil)
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
	// unix.Setrlimit would make Go forget the limit, which its own children need too.
	var r recipe
	defer r.pinner.Unpin()
	_, _, _ = unix.RawSyscall6(unix.SYS_PRLIMIT64, 0, unix.RLIMIT_NOFILE, address(&r, &raised), 0, 0, 0)
	return limit
})

// listenerFlags ask for a listener. Without the second, a signal could restart a call that was already performed.
const listenerFlags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV

func (r *recipe) addFilter(calls Calls) (index int, err error) {
	program, err := compileFilter(calls)
	if err != nil {
		return 0, err
	}
	var flags uintptr
	if calls&Watched != 0 {
		flags = listenerFlags
	}
	return r.add("applying seccomp", unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, address(r, program)), nil
}

// tryLooseRules makes the start fail, with the cause, if a rule does not hold.
func (r *recipe) tryLooseRules(rules []Rule) {
	for _, path := range LooseRules(rules) {
		r.add(LooseRuleCause(path), unix.SYS_OPENAT, 0, address(r, &append([]byte(path), 0)[0]), unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC)
	}
}

// capabilities returns the calling thread's capabilities, cut down to also and to
// root's power over files, which Landlock bounds. CAP_FSETID goes, so that a
// write to a setuid file clears the bit. Under no_new_privs none can be won back.
func capabilities(also uint32) (header *unix.CapUserHeader, left *[2]unix.CapUserData, changes bool) {
	kept := also | 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_DAC_READ_SEARCH | 1<<unix.CAP_FOWNER
	header = &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	err := unix.Capget(header, &held[0])
	left = &[2]unix.CapUserData{{Effective: held[0].Effective & kept, Permitted: held[0].Permitted & kept}}
	return header, left, err != nil || *left != held
}

// ActAsChild leaves the calling thread no more power than a child has, but for
// looking into one. The thread must be locked, and never unlocked.
func ActAsChild() error {
	if header, left, changes := capabilities(1 << unix.CAP_SYS_PTRACE); changes {
		return unix.Capset(header, &left[0])
	}
	return nil
}
