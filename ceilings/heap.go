package ceilings

import (
	"runtime"
	"runtime/metrics"
)

// heap watches the memory of the whole process, for a meter and those nested in it.
type heap struct {
	samples [2]metrics.Sample
	// release drops references that only look alive, and reports whether
	// another collection would find more.
	release func() bool
	// unseen is what has been reserved since the last reading.
	unseen int64
	peak   int64
	// mayGrowLarge says that the ceiling is at least heapFloor.
	mayGrowLarge bool
}

func newHeap(ceiling Size) *heap {
	return &heap{mayGrowLarge: ceiling >= heapFloor, samples: [2]metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"}, // a coroutine is a goroutine
	}}
}

// read returns the bytes in use, garbage included.
func (h *heap) read() int64 {
	metrics.Read(h.samples[:])
	used := int64(h.samples[0].Value.Uint64() + h.samples[1].Value.Uint64())
	h.unseen, h.peak = 0, max(h.peak, used)
	if h.mayGrowLarge && used > int64(largeHeap) {
		prepareLargeHeap()
	}
	return used
}

// live returns the bytes in use without garbage. It costs a full collection.
func (h *heap) live() int64 {
	h.releaseUnused()
	runtime.GC()
	if h.releaseUnused() {
		runtime.GC()
	}
	return h.read()
}

func (h *heap) releaseUnused() bool { return h.release != nil && h.release() }
