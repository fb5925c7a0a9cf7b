package ceilings

import "testing"

func TestWithoutACeilingOnlyAHugeAllocationIsRefused(t *testing.T) {
	meter := NewMeter(t.Context(), Limits{})
	defer meter.Close()
	if breach := meter.Reserve(maxAllocation); breach != nil {
		t.Errorf("refused %d bytes: %v", maxAllocation, breach)
	}
	for _, size := range []int{maxAllocation + 1, -1} {
		if meter.Reserve(size) == nil {
			t.Errorf("allowed %d bytes", size)
		}
	}
}
