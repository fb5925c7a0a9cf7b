// Package child starts, watches and ends programs: their environment, their
// streams, and the kernel rules that each runs under.
//
// A Spawner starts each Command, either to run to its end or as a Server. Below this package,
// warden answers a child's system calls, tree keeps hold of what it starts, proxy carries its
// connections, and refusal explains what it was refused.
package child

import (
	"slices"
	"sync"
	"time"

	"airsl/internal/kernel"
	"airsl/internal/lib/disk"
)

// A Spawner starts children under a plan, and sees that none outlives airsl.
// It is safe for concurrent use.
type Spawner struct {
	plan       kernel.Plan
	isConfined bool // plan.Own has been applied
	watching   sync.Once

	mu      sync.Mutex
	temp    string    // the private TMPDIR, if there is one
	held    disk.Temp // keeps airsl clean from temp
	running []*process
	closed  bool
}

// Apply confines this process for good, and returns the Spawner for its
// children. The caller must close it.
func Apply(p kernel.Plan) (*Spawner, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	s := &Spawner{plan: p, isConfined: p.Own != nil}
	hasChildren := p.Baseline() != nil
	if hasChildren {
		s.makeTemp(p.Baseline())
	}
	if p.Own != nil {
		if err := kernel.ConfineProcess(p.Support, s.withTemp(*p.Own)); err != nil {
			s.Close()
			return nil, err
		}
	}
	if hasChildren {
		// This starts threads, which the script need not wait for. A child does.
		go s.watching.Do(s.watchSignals)
	}
	return s, nil
}

// makeTemp makes the private TMPDIR. Where it can't, as on a read-only system,
// children run without one.
func (s *Spawner) makeTemp(b *kernel.Baseline) {
	if s.temp == "" && b.TempParent != "" {
		s.held, _ = disk.MakeTemp(b.TempParent)
		s.temp = s.held.Path
	}
}

// withTemp puts the private TMPDIR's real name into layer.
func (s *Spawner) withTemp(layer kernel.Layer) kernel.Layer {
	layer.Rules = slices.Clone(layer.Rules)
	if s.temp == "" {
		layer.Rules = slices.DeleteFunc(layer.Rules, func(r kernel.Rule) bool { return r.Source == kernel.FromTemp })
	}
	for i, rule := range layer.Rules {
		if rule.Source == kernel.FromTemp && rule.Rights != kernel.Prune {
			layer.Rules[i].Path = s.temp
		}
	}
	return layer
}

// Close kills every child and removes the private TMPDIR.
func (s *Spawner) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanUp()
}

func (s *Spawner) cleanUp() {
	s.closed = true
	for _, c := range s.running {
		c.tree.Stop()
	}
	// A child that is still dying may add a file, so one pass may not be enough.
	const passes = 10
	for pass := 0; s.temp != "" && pass < passes; pass++ {
		if disk.RemoveScratch(s.temp) == nil {
			break
		}
		time.Sleep(time.Duration(pass) * time.Millisecond)
	}
	s.held.Release()
	s.temp = ""
}
