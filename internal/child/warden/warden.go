// Package warden holds a child to the very rule that the fs module obeys.
//
// Landlock's rules only add, cover no metadata and explain nothing. So a watched
// child has no right to write at all, and seccomp hands its file and socket calls
// to a warden, which is a thread of airsl's. The warden answers a call in one of
// three ways:
//
//   - It performs the call itself, if the grants allow it, on its own copy of the arguments.
//   - It fails the call.
//   - It passes the call on to the kernel, where Landlock judges it. That is never
//     an approval, since another thread can change a path after the warden has read it.
//
// Along the way it notes what was refused.
package warden

import (
	"airsl/grants"
	"airsl/internal/child/tree"
	"airsl/internal/kernel"
)

// A Charge is a program to watch, and what it may do.
type Charge struct {
	Program kernel.Program
	Support kernel.Support
	// Layer is as planned, with its write rules.
	Layer  kernel.Layer
	Grants grants.Set
	// Private are the real folders that are the program's own. So is Temp, unless it is empty.
	Private []string
	Temp    string
	// MissesIn is a real folder, or empty. Missed lists the files below it that were looked for in vain.
	MissesIn string
	// MayChange, if set, has the last word on a change to a real path that the grants allow.
	// The program is killed if it says no.
	MayChange func(path string) bool
	// Tree is told of the program's process groups.
	Tree *tree.Tree
}
