package ceilings

import (
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

// prepareLargeHeap asks for huge pages under the heap that a script is about to
// use: faulting it in 4 KiB at a time is up to a quarter of a large job. The
// region is never touched, so it takes no memory until the runtime reuses it.
var prepareLargeHeap = sync.OnceFunc(func() {
	_ = unix.Madvise(make([]byte, heapFloor), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
})
