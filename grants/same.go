package grants

import "slices"

// Is reports whether s is other itself, with no block or handle between them.
func (s Set) Is(other Set) bool { return slices.Equal(s.layers, other.layers) }
