// Package lower rewrites Lua 5.4 as Lua 5.2.
package lower

// IsHidden reports whether the lowering made up the name.
func IsHidden(name string) bool { return false }
