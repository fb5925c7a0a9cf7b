//go:build !linux

package ceilings

// prepareLargeHeap has nothing to ask of this system.
func prepareLargeHeap() {}
