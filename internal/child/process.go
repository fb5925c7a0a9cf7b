package child

import (
	"errors"
	"slices"
	"syscall"
	"time"

	"airsl/internal/child/proxy"
	"airsl/internal/child/refusal"
	"airsl/internal/child/tree"
	"airsl/internal/child/warden"
	"airsl/internal/git"
	"airsl/internal/kernel"
)

// A process is a running program, the leader of a session and process group of its own.
type process struct {
	spawner *Spawner
	pid     int
	tree    tree.Tree
	warden  *warden.Warden // nil if it is not watched
	// Under Seatbelt there is no warden to keep these two.
	proxy        *proxy.Proxy
	refusedHosts refusal.List

	exited bool
	status syscall.WaitStatus
	usage  syscall.Rusage
}

// start starts cmd with the given standard streams.
func (s *Spawner) start(cmd Command, streams [3]int) (*process, error) {
	s.watching.Do(s.watchSignals)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errors.New("airsl is exiting")
	}
	if cmd.Memory != 0 { // the meter must find a daemon even where /proc can't be listed
		if err := tree.AdoptOrphans(); err != nil {
			return nil, err
		}
	}
	c := &process{spawner: s}
	err := c.tree.Start(func(lifeline []int) (int, error) {
		err := c.launch(cmd, kernel.Program{Path: cmd.Path, Args: cmd.Args, Dir: cmd.Dir, Streams: streams, Lifeline: lifeline})
		return c.pid, err
	})
	if err != nil {
		return nil, cmd.explain(err, s.plan.Baseline().Withheld(cmd.Path))
	}
	c.tree.Bound(cmd.Memory)
	if c.warden != nil {
		c.warden.Serve()
	}
	s.running = append(s.running, c)
	return c, nil
}

// launch starts program in the strictest way that the policy asks for and the kernel allows.
func (c *process) launch(cmd Command, program kernel.Program) (err error) {
	s := c.spawner
	if cmd.unconfined() {
		program.Env = overlay(cmd.Env, cmd.Set)
		c.pid, err = program.Start()
		return err
	}
	baseline := s.plan.Baseline()
	if baseline == nil { // a block in a trusted script
		baseline = kernel.SurveyBaseline(cmd.Grants)
		s.makeTemp(baseline)
	}
	program.Env = overlay(environment(baseline, cmd, s.temp), cmd.Set)
	// A trusted script has no layer of its own, but its blocks' children do.
	support := s.plan.Support
	if s.plan.Mode == kernel.Off && !s.plan.Grants().IsUnrestricted() || support == (kernel.Support{}) {
		c.pid, err = program.Start()
		return err
	}

	layer := s.withTemp(baseline.ChildLayer(cmd.Grants, git.IsProgram(cmd.Path)))
	for _, folder := range cmd.Private {
		layer.Rules = append(layer.Rules, kernel.Rule{Path: folder, Rights: kernel.Read | kernel.Execute | kernel.Write, Source: kernel.FromPrivate})
	}
	layer.Rules = append(layer.Rules, kernel.ReadOnlyRules(cmd.Readable)...)
	if s.isConfined {
		layer.Refused &^= kernel.Escapes // inherited, and a shorter filter loads sooner
	}
	switch {
	case support.HasSeatbelt() && support.ProbeWarden().HasSeatbelt():
		err = c.startUnderSeatbelt(support.SandboxExec, layer, cmd, program)
	case cmd.isQuery || support.Landlock == 0: // with no Landlock, the rules are not used
		c.pid, _, err = kernel.Start(support, layer.ReadOnly(), program)
	case support.ProbeWarden().HasWarden():
		c.warden, c.pid, err = warden.Start(warden.Charge{
			Program: program, Support: support, Layer: layer, Grants: cmd.Grants, Private: cmd.Private, Temp: s.temp,
			MissesIn: cmd.MissesIn, MayChange: cmd.MayChange, Tree: &c.tree,
		})
	default:
		layer.Rules = append(layer.Rules, kernel.OuterSharedMemory()...)
		c.pid, _, err = kernel.Start(support, layer.Unwatched(cmd.Grants), program)
	}
	return err
}

// wait collects the leader's status, and reports whether it has exited.
func (c *process) wait(options int) bool {
	for !c.exited {
		pid, err := syscall.Wait4(c.pid, &c.status, options, &c.usage)
		if err == nil && pid == 0 {
			break
		}
		c.exited = !errors.Is(err, syscall.EINTR)
	}
	return c.exited
}

// end kills whatever is left of the tree.
func (c *process) end() (result Result) {
	c.tree.Kill()
	if c.warden != nil {
		result.Refusals = c.warden.Stop()
		result.Missed = c.warden.Missed()
	} else if c.proxy != nil {
		c.proxy.Close()
		result.Refusals = c.refusedHosts.All()
	}
	c.wait(0)
	result.ProcessorTime = time.Duration(c.usage.Utime.Nano() + c.usage.Stime.Nano())
	result.OutOfMemory = c.tree.Close()
	result.Status = c.status.ExitStatus()
	if c.status.Signaled() {
		result.Signal = c.status.Signal()
	} else if result.OutOfMemory { // the leader ended first, but its work was cut short
		result.Status, result.Signal = -1, syscall.SIGKILL
	}
	return result
}

// finish is end for a process that the spawner knows of.
func (c *process) finish() Result {
	result := c.end()
	s := c.spawner
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = slices.DeleteFunc(s.running, func(other *process) bool { return other == c })
	return result
}
