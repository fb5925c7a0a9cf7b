package runner

import (
	"context"
	"slices"
	"sync"

	"airsl/internal/kernel"
	"airsl/internal/runner/worker"
)

// A pool keeps the idle shared workers.
type pool struct {
	dir string // where they start

	mu   sync.Mutex
	idle map[kernel.Sandbox][]*worker.Process // by the kernel layer that they have applied
}

func (p *pool) take(sandbox kernel.Sandbox) (*worker.Process, error) {
	if process := p.takeIdle(sandbox); process != nil {
		return process, nil
	}
	process, err := worker.Start(p.dir, nil)
	if err == nil {
		process.Share(worker.Sharing{Sandbox: sandbox})
	}
	return process, err
}

func (p *pool) takeIdle(sandbox kernel.Sandbox) *worker.Process {
	p.mu.Lock()
	defer p.mu.Unlock()
	idle := p.idle[sandbox]
	if len(idle) == 0 {
		return nil
	}
	p.idle[sandbox] = idle[1:]
	return idle[0]
}

func (p *pool) put(sandbox kernel.Sandbox, process *worker.Process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.idle == nil {
		p.idle = map[kernel.Sandbox][]*worker.Process{}
	}
	if !process.Gone() {
		p.idle[sandbox] = append(p.idle[sandbox], process)
	}
}

// warm starts a worker if any of the jobs will want one, so that it launches while the runner gets their input.
func (p *pool) warm(jobs []*job) {
	at := slices.IndexFunc(jobs, func(j *job) bool { return j.IsShareable() })
	if at < 0 {
		return
	}
	sandbox := jobs[at].Policy.Sandbox
	if process, err := p.take(sandbox); err == nil { // else the job will meet the error
		p.put(sandbox, process)
	}
}

// close lets the workers end. If the event was cut short, it waits for them.
func (p *pool) close(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, idle := range p.idle {
		for _, process := range idle {
			process.Release()
			if ctx.Err() != nil {
				process.Close()
			}
		}
	}
}
