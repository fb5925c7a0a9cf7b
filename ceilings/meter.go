package ceilings

import (
	"context"
	"math"
	"time"
)

const (
	// Reading the heap takes about a microsecond, so it is done once per this
	// many reserved bytes, or this many instructions.
	bytesPerReading        = 256 << 10
	instructionsPerReading = 8_000

	// collectionCost prices a forced collection, in instructions.
	collectionCost = 100_000

	// maxAllocation bounds one allocation where there is no ceiling, because the
	// Go runtime dies on a request that the system refuses.
	maxAllocation = math.MaxInt32
)

// Meter counts what one script, or one block of it, has used. Only the
// goroutine that runs the script may call it.
type Meter struct {
	parent  *Meter
	block   string
	limits  Limits
	heap    *heap
	started time.Time
	ctx     context.Context
	cancel  context.CancelFunc

	instructions Count
	nextReading  Count
	baseline     int64 // the heap when a block opened
	breach       *Breach
	// collectAbove is a little over the heap at the last collection. It keeps a
	// script that lives just under the ceiling from collecting at every reading.
	collectAbove int64
}

// NewMeter starts the clock on a script. Close releases its timer.
func NewMeter(ctx context.Context, limits Limits) *Meter {
	return start(ctx, &Meter{limits: limits, heap: newHeap(limits.Memory)})
}

// Nest starts a meter for the named block. What it counts, m counts too, so a
// block can't raise a ceiling. Its memory limit bounds the growth of the heap.
func (m *Meter) Nest(block string, limits Limits) *Meter {
	child := &Meter{parent: m, block: block, limits: limits, heap: m.heap}
	if limits.Memory != 0 {
		child.baseline = m.heap.live()
	}
	return start(m.Context(), child)
}

func start(ctx context.Context, m *Meter) *Meter {
	m.started, m.ctx, m.nextReading = time.Now(), ctx, instructionsPerReading
	if m.limits.Timeout != 0 {
		m.ctx, m.cancel = context.WithTimeoutCause(ctx, time.Duration(m.limits.Timeout), &Breach{Ceiling: Time, Meter: m})
	}
	return m
}

// Close stops the clock. A coroutine that outlives a block still draws on the
// block's instructions, but its time and memory are the parent's from here on.
func (m *Meter) Close() {
	if m.cancel != nil {
		m.cancel()
	}
	m.ctx = nil
}

func (m *Meter) closed() bool { return m.ctx == nil }

// ChildMemory returns the strictest ceiling on a child's memory, of m and the blocks around it.
func (m *Meter) ChildMemory() (limit Size) {
	for ; m != nil; m = m.parent {
		limit = lower(limit, m.limits.ChildMemory)
	}
	return limit
}

// Context ends when time is up. Everything that waits must wait on it too.
func (m *Meter) Context() context.Context {
	for ; m != nil; m = m.parent {
		if !m.closed() {
			return m.ctx
		}
	}
	return context.Background()
}

// Limits returns the ceilings in force: the lowest of m's and its parents'.
func (m *Meter) Limits() Limits {
	if m.parent == nil {
		return m.limits
	}
	return m.limits.Lower(m.parent.Limits())
}

// Within reports whether m is outer or is nested in it.
func (m *Meter) Within(outer *Meter) bool {
	for m != nil && m != outer {
		m = m.parent
	}
	return m != nil
}

// OnCollect sets a function that runs around each forced collection. It drops
// dead references, and reports whether collecting again would free more.
func (m *Meter) OnCollect(release func() bool) { m.heap.release = release }

// Charge counts n instructions and checks every ceiling. It skips the meters
// that counted, if not nil, has already charged. The breach is final: the
// outermost one is returned from then on.
func (m *Meter) Charge(n int, counted *Meter) *Breach {
	var outermost *Breach
	for ; m != nil && !counted.Within(m); m = m.parent {
		m.instructions += Count(min(n, math.MaxInt32))
		if m.breach == nil {
			m.breach = m.check()
		}
		if m.breach != nil {
			outermost = m.breach
		}
	}
	return outermost
}

func (m *Meter) check() *Breach {
	if limit := m.limits.Instructions; limit != 0 && m.instructions > limit {
		return &Breach{Ceiling: Instructions, Meter: m}
	}
	if m.closed() {
		return nil
	}
	if limit := m.limits.Timeout; limit != 0 && time.Since(m.started) >= time.Duration(limit) {
		return &Breach{Ceiling: Time, Meter: m}
	}
	if m.instructions >= m.nextReading {
		m.nextReading = m.instructions + instructionsPerReading
		if !m.fits(0) {
			return &Breach{Ceiling: Memory, Meter: m}
		}
	}
	return nil
}

// Reserve asks for n bytes before they are allocated. A refusal is not final.
func (m *Meter) Reserve(n int) *Breach {
	if n < 0 {
		n = math.MaxInt // the caller's arithmetic overflowed
	}
	if n < bytesPerReading {
		m.heap.unseen += int64(n)
		if m.heap.unseen < bytesPerReading {
			return nil
		}
	}
	m.heap.unseen = 0
	for outer := m; outer != nil; outer = outer.parent {
		unbounded := outer.parent == nil && outer.limits.Memory == 0
		isAbsurd := unbounded && n > maxAllocation
		if isAbsurd || !outer.closed() && !outer.fits(n) {
			m.countCollection()
			return &Breach{Ceiling: Memory, Meter: outer, Refused: max(n, 1)}
		}
	}
	return nil
}

// countCollection makes m and its parents pay for a collection that a script
// can force again and again.
func (m *Meter) countCollection() {
	for ; m != nil; m = m.parent {
		m.instructions += collectionCost
	}
}

// fits reports whether n more bytes stay under m's own ceiling, garbage aside.
func (m *Meter) fits(n int) bool {
	limit := int64(m.limits.Memory)
	allowed := m.baseline + limit
	if n < bytesPerReading {
		allowed = max(allowed, m.collectAbove)
	}
	switch {
	case limit == 0:
		return true
	case int64(n) > limit:
		return false
	case m.heap.read()+int64(n) <= allowed:
		return true
	}
	wanted := m.heap.live() + int64(n)
	if wanted-m.baseline > limit {
		m.collectAbove = 0
		return false
	}
	m.collectAbove = wanted + limit/8
	return true
}

// Usage is what a script has used so far.
type Usage struct {
	Instructions int64
	// PeakMemory is the highest reading of the heap, garbage included.
	PeakMemory int64
	Elapsed    time.Duration
}

// Usage reads the meter.
func (m *Meter) Usage() Usage {
	m.heap.read()
	return Usage{Instructions: int64(m.instructions), PeakMemory: m.heap.peak, Elapsed: time.Since(m.started)}
}
