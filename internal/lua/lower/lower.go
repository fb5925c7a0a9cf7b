// Package lower rewrites a Lua 5.4 tree as Lua 5.2 source that go-lua runs
// correctly. Whatever go-lua lacks or gets wrong becomes a call to a Helper.
// Every token stays on its line, so error positions need no map.
package lower

import "airsl/internal/lua/syntax"

// Helper is a Go function that lowered code calls.
type Helper uint8

// The helpers. Each comment shows a call.
const (
	Closure   Helper = iota // (f) → f, a closure that was just made
	Store                   // (object, key, value)
	Concat                  // (a, b, …) → a .. b .. …
	Operate                 // (a, b, Operation) → a op b
	ForLimit                // (limit) → limit, as a number
	ForRange                // (start, limit, step) → the same, as numbers
	ForValues               // (f, s, c, closing) → f, s, c, with closing opened
	Open                    // (value, name) opens a <close> variable
	Close                   // (count, …) → …, after closing that many
	AnyKey                  // (f) → f, or a cheaper next if f is next
	Sized                   // (table) → table, charged for the items that … gave it
	Renumber                // (table) → table, with its NumberKeys turned back into numbers
	Rest                    // (count, …) → …, without that many from its start
	Shed                    // (…) → …, the arguments of a tail call, once the caller's own … is off the stack
	HelperCount
)

// hidden starts every name that we make up. go-lua takes the byte for a letter
// and our parser does not, so no script can spell or shadow such a name.
const hidden = "\xe9"

// NumberKey and a numeral stand for a number key in a large table
// constructor, where go-lua would scan the whole table for each one.
const NumberKey = "\xff\x00number"

// IsHidden reports whether the lowering or the compiler made up a variable's name.
func IsHidden(name string) bool { return name == "" || name[:1] == hidden || name[0] == '(' }

// IsMirroredEvent reports whether the engine keeps a copy of this field of a
// metatable, so that a store to it must go through the Store helper.
func IsMirroredEvent(key string) bool {
	return key == "__index" || key == "__newindex" || key == "__call"
}

// Chunk lowers a main function. The result declares one local per Helper, in
// order, and then the function, which therefore has its helpers as upvalues.
func Chunk(main *syntax.Function, sizeHint int) []byte {
	w := &writer{out: make([]byte, 0, sizeHint+128), line: 1}
	w.text("local ")
	for h := range HelperCount {
		w.separate(int(h))
		w.helperName(h)
	}
	w.text(";return ")
	w.functionBody(main)
	return w.out
}
