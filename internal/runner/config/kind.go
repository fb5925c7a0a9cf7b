package config

// A Kind says what a hook runs, and whose code that is.
type Kind uint8

// The kinds of hook.
const (
	// Builtin is a Lua script of the catalogue.
	Builtin Kind = iota + 1
	// Tool is a program that the catalogue starts.
	Tool
	// Script is a Lua script of the user's.
	Script
	// Program is a program that the user's own entry starts.
	Program
	// Applet is one of the programs that pre-commit has built in, as airsl provides it.
	Applet
	// Unavailable is a hook that can't run, and so fails. Hook.Obstacle says why.
	Unavailable
)

// FromCatalogue reports whether a hook of this kind is an entry of the catalogue.
func (k Kind) FromCatalogue() bool { return k == Builtin || k == Tool }
