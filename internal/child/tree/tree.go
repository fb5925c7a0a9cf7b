// Package tree keeps hold of a program and all that it starts, so as to bound
// their memory and end them, even if airsl is killed.
//
// The handle is the process group. A program leads one, and its warden reports
// each further group before that comes to be.
package tree

import (
	"errors"
	"slices"
	"sync"
	"syscall"
	"time"

	"airsl/ceilings"
)

// Grace is how long a tree has to tidy up after SIGTERM: git, killed outright,
// leaves a lock on the index.
const Grace = 100 * time.Millisecond

// A Tree is one program's processes. It is safe for concurrent use.
type Tree struct {
	mu          sync.Mutex
	members     []member
	ended       bool
	meter       *time.Timer
	outOfMemory bool
}

// A member is a process, or if its id is negative a group, as kill takes it.
type member struct {
	id       int
	lifeline lifeline
}

// Start adds the group of the program that start starts. The program must make its group the
// owner of each descriptor in lifeline before it runs, or it could outlive a SIGKILL of airsl.
func (t *Tree) Start(start func(lifeline []int) (leader int, err error)) error {
	line, err := newLifeline(0)
	if err != nil {
		return err
	}
	leader, err := start(line[:])
	if err != nil {
		line.cut()
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.members = append(t.members, member{-leader, line})
	return nil
}

// AddGroup adds the group that the process leader leads, or is about to.
func (t *Tree) AddGroup(leader int) error { return t.add(-leader) }

// AddProcess adds a process that is about to move from one group to another, and
// could otherwise slip between the ends of the two.
func (t *Tree) AddProcess(pid int) error { return t.add(pid) }

func (t *Tree) add(id int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended {
		return syscall.ESRCH
	}
	t.forgetGone()
	if t.has(id) {
		return nil
	}
	line, err := newLifeline(id)
	if err == nil {
		t.members = append(t.members, member{id, line})
	}
	return err
}

// HasGroup reports whether the group with that id is one of t's.
func (t *Tree) HasGroup(id int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.has(-id)
}

func (t *Tree) has(id int) bool {
	return slices.ContainsFunc(t.members, func(m member) bool { return m.id == id })
}

// forgetGone drops the members whose ids the system may give to others.
func (t *Tree) forgetGone() {
	t.members = slices.DeleteFunc(t.members, func(m member) bool {
		gone := isGone(m.id) && (m.id > 0 || isGone(-m.id))
		if gone {
			m.lifeline.cut()
		}
		return gone
	})
}

func isGone(id int) bool { return errors.Is(syscall.Kill(id, 0), syscall.ESRCH) }

// signal reports whether any process was there to get sig.
func (t *Tree) signal(sig syscall.Signal) (reached bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, m := range t.members {
		// One that is also in a group need not be asked twice.
		if (m.id < 0 || sig != syscall.SIGTERM) && syscall.Kill(m.id, sig) == nil {
			reached = true
		}
	}
	return reached
}

// Kill ends every process at once.
func (t *Tree) Kill() { t.signal(syscall.SIGKILL) }

// Pause suspends every process until Resume.
func (t *Tree) Pause() { t.signal(syscall.SIGSTOP) }

// Resume lets every process go on.
func (t *Tree) Resume() { t.signal(syscall.SIGCONT) }

// Stop asks every process to end, and kills those that are left after Grace.
func (t *Tree) Stop() {
	alive := t.signal(syscall.SIGTERM)
	for deadline := time.Now().Add(Grace); alive && time.Now().Before(deadline); alive = t.signal(0) {
		time.Sleep(time.Millisecond)
	}
	if alive {
		t.Kill()
	}
}

// Close kills what is left and waits until it has gone. The program's own status
// must have been collected. It reports whether the memory ceiling was passed.
func (t *Tree) Close() (outOfMemory bool) {
	t.mu.Lock()
	t.ended = true
	if t.meter != nil {
		t.meter.Stop()
	}
	t.mu.Unlock()

	// A process that is stuck in the kernel will run no more of its own code.
	for deadline := time.Now().Add(Grace); t.signal(syscall.SIGKILL) && adoptsOrphans() && time.Now().Before(deadline); {
		time.Sleep(100 * time.Microsecond)
		t.reap()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, m := range t.members {
		m.lifeline.cut()
	}
	t.members = nil
	return t.outOfMemory
}

// reap collects the orphans that have ended.
func (t *Tree) reap() {
	t.mu.Lock() // the meter may be at its last look
	defer t.mu.Unlock()
	for _, m := range t.members {
		for pid := 1; pid > 0; {
			pid, _ = syscall.Wait4(m.id, nil, syscall.WNOHANG, nil)
		}
	}
}

// Memory is looked at as often as it takes to catch the fastest growth.
const (
	fastestGrowth = 4 * ceilings.GiB // in a second
	shortestPause = 5 * time.Millisecond
	longestPause  = 500 * time.Millisecond
)

// Bound kills the tree once its processes use more than limit between them. Only
// pages in use count: a limit on address space would break Go, Node and the JVM.
func (t *Tree) Bound(limit ceilings.Size) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lookLater(limit, 0)
}

func (t *Tree) lookLater(limit, used ceilings.Size) {
	if limit == 0 || t.ended {
		return
	}
	seconds := min(float64(limit-used)/float64(fastestGrowth), longestPause.Seconds())
	t.meter = time.AfterFunc(max(time.Duration(seconds*float64(time.Second)), shortestPause), func() {
		used := t.memoryInUse(limit)
		t.mu.Lock()
		t.forgetGone()
		t.outOfMemory = used > limit
		if !t.outOfMemory {
			t.lookLater(limit, used)
		}
		t.mu.Unlock()
		if used > limit {
			t.Kill()
		}
	})
}
