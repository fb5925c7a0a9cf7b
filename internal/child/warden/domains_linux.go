package warden

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"airsl/internal/kernel"
)

// A child may confine itself further with Landlock, as a nested airsl does. The kernel
// does not apply those rules to a call that the warden makes for it. So the warden keeps
// the rules, and makes such a call on a thread that has taken them on too.
//
// To tell whose rules apply, it marks the process by lowering kernel.MarkLimit.
// Descendants inherit that limit, and seccomp stops them from changing it.

// A domain is the rules that a process has taken on. The zero value has none.
type domain struct {
	rulesets []*os.File
	// These say which call added the last ruleset.
	process, descriptor int
	thread              uint32
}

// domains are those of one tree. The process with the mark unmarked-n is in all[n-1].
type domains struct {
	all      []domain
	unmarked uint64
}

// of returns the domain of the process that made a call.
func (d *domains) of(c *call) (domain, error) {
	if len(d.all) == 0 {
		return domain{}, nil
	}
	var mark unix.Rlimit
	if err := unix.Prlimit(int(c.thread), kernel.MarkLimit, nil, &mark); err != nil {
		return domain{}, err
	}
	switch n := d.unmarked - mark.Max; {
	case n == 0:
		return domain{}, nil
	case n <= uint64(len(d.all)):
		return d.all[n-1], nil
	}
	return domain{}, unix.EPERM
}

// enter serves landlock_restrict_self. The rules then hold for the whole process,
// though the kernel may apply them to one thread.
func (d *domains) enter(c *call) error {
	if c.int(0) < 0 { // it only sets how Landlock logs
		return errPass
	}
	process, err := c.process()
	if err != nil {
		return err
	}
	// Before ABI 8 each thread applies the same ruleset, and the kernel stacks no more than 16.
	if last := c.domain; last.process == process && last.descriptor == c.int(0) && last.thread != c.thread {
		return errPass
	}
	fd, err := c.copyDescriptor(c.int(0))
	if err != nil {
		return err
	}
	ruleset := os.NewFile(uintptr(fd), "ruleset") // closed once no call can need it
	next := domain{append([]*os.File{ruleset}, c.domain.rulesets...), process, c.int(0), c.thread}
	if err := next.run(func() error { return nil }); err != nil {
		return err
	}
	var own unix.Rlimit
	if err := unix.Getrlimit(kernel.MarkLimit, &own); err != nil {
		return err
	}
	d.all = append(d.all, next)
	d.unmarked = own.Max
	mark := d.unmarked - uint64(len(d.all))
	if err := unix.Prlimit(process, kernel.MarkLimit, &unix.Rlimit{Cur: mark, Max: mark}, nil); err != nil {
		return err
	}
	return errPass
}

// readMark serves prlimit on kernel.MarkLimit. A process may only look at its own.
func readMark(pid int, newLimit uint64) error {
	if pid != 0 || newLimit != 0 {
		return unix.EPERM
	}
	return errPass
}

// run runs op under d's rules.
func (d domain) run(op func() error) error {
	if len(d.rulesets) == 0 {
		return op()
	}
	result := make(chan error)
	go onDisposableThread(func() {
		err := errors.Join(kernel.ActAsChild(), kernel.RestrictThread(d.rulesets))
		if err == nil {
			err = op()
		}
		result <- err
	})
	return <-result
}
