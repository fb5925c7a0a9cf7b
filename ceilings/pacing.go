package ceilings

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// heapFloor is the heap below which collecting costs more than it saves.
	heapFloor = 64 * MiB
	// largeHeap is the heap from which a script is no longer a short hook.
	largeHeap = 4 * MiB
	// runtimeFloor is the runtime's own, which it scales by the GC percentage.
	runtimeFloor = 4 * MiB
)

// PaceCollector makes the collector of the whole process wait until the heap
// reaches heapFloor or a lower memory ceiling, or twice what is live if that is
// more. Call it once.
func PaceCollector(limits Limits) { pace(lower(heapFloor, limits.Memory), 0) }

func pace(floor, live Size) {
	growth := min(100*floor/max(live, 1)-100, 100*floor/runtimeFloor)
	debug.SetGCPercent(int(max(growth, 100)))
	runtime.AddCleanup(new(*byte), func(struct{}) { // runs after the next collection
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(floor, Size(sample[0].Value.Uint64()))
	}, struct{}{})
}

// ExpectLargeHeap readies a process that runs no script for some tens of megabytes of data.
var ExpectLargeHeap = sync.OnceFunc(func() {
	PaceCollector(Limits{})
	prepareLargeHeap()
})
