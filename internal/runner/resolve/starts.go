package resolve

import (
	"slices"

	"airsl/internal/runner/config"
	"airsl/internal/toolchain"
)

// StartsBeyond returns the tools that h's command starts and that of an earlier entry did not.
// Each brings its own places to read, so a change of arguments can widen a hook.
func (h *Hook) StartsBeyond(earlier config.Hook) []string {
	if !h.IsProgram() || !earlier.IsProgram() {
		return nil
	}
	startedBy := func(entry config.Hook) toolchain.Starts {
		return toolchain.StartedBy(slices.Concat(entry.Run, entry.Args))
	}
	return startedBy(h.Hook).Beyond(startedBy(earlier))
}
