package grants

import (
	"airsl/internal/paths"
)

// StateDir is paths.StateDir.
func StateDir() string { return paths.StateDir() }
