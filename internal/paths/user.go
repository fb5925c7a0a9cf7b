package paths

import (
	"os"
	"path"
)

// StateDir returns the folder of airsl's approvals for projects that are no repository.
func StateDir() string {
	if state := os.Getenv("XDG_STATE_HOME"); path.IsAbs(state) {
		return state + "/airsl"
	}
	return os.Getenv("HOME") + "/.local/state/airsl"
}
