// Package worker is the line between the runner and a process that runs Lua for it.
//
// The runner sends a Job. The worker asks for what the script needs, one Query at a time,
// and ends with a Result. It can reach none of the hook's files itself. A user's script
// has a worker to itself, while catalogue scripts that need no grant share one.
package worker

import (
	"airsl/ceilings"
	"airsl/hostmods"
	"airsl/internal/audit"
	"airsl/internal/git"
	"airsl/internal/hosts"
	"airsl/internal/kernel"
	"airsl/internal/lib/editorconfig"
	"airsl/internal/lua/source"
	"airsl/internal/protected"
	"airsl/preset"
)

// Name is the program name under which airsl is a worker.
const Name = "airsl-worker"

// Sharing readies a worker for catalogue scripts that need no grant.
type Sharing struct {
	Sandbox kernel.Sandbox
}

// An order is what the runner sends. One of its fields is set.
type order struct {
	Sharing *Sharing
	Job     *Job
}

// A Job is one run of a script.
type Job struct {
	// Policy, Facts and Script are as they were approved. The worker looks none of them up again.
	Policy preset.Plain
	Facts  kernel.Facts
	Script source.Script
	// Protection is for path.protected in a shared worker, which can't look for itself.
	Protection *protected.Files
	// Builtin names a script of the catalogue to run in place of Script.
	Builtin string
	// Base is the config's folder, from which messages spell paths.
	Base    string
	Args    []string
	Host    hosts.Host
	Explain bool
	// Audit asks for each checked call. The log itself is out of a worker's reach.
	Audit bool
	Stdin string

	// Batch, if not empty, replaces the files that the worker knows. Later jobs
	// on the same batch find their content in the worker already.
	Batch []git.File
	// Files are the script's own, as positions in the batch.
	Files []int
	// Prefix is cut from their paths.
	Prefix string
}

// A Result is how a Job ended.
type Result struct {
	Verdict hosts.Verdict
	// FoundProblems says that the verdict comes from hook.problem.
	FoundProblems bool
	// Ceiling is the one that the script reached, if it did.
	Ceiling ceilings.Ceiling
	// Failure says why the script could not decide, and is empty if it could.
	Failure string
	Output  string
}

// A message is what a worker sends. One of its fields is set.
type message struct {
	Query  *query
	Call   *audit.Call // it gets no answer
	Result *Result
}

type question uint8

const (
	askContents question = iota // of File and those after it, up to Piece.Length bytes in all
	askPiece
	askPreviousSize
	askWrite
	askIsBrokenLink
	askEditorConfigs
	askRoot
	askBranch
	askTracked
	askMerging
	askPending
	askUncommitted
	askExisting // of the file that Text names
	askStyle
)

type query struct {
	Question question
	File     int // a position in the batch
	Piece    hostmods.Piece
	Text     string
	Globs    []string
}

type answer struct {
	Err   string
	Text  string
	Texts []string
	Sizes []int // of the contents that Text holds, one after another
	Size  int64
	Yes   bool
	Style git.Style

	EditorConfigs []editorconfig.Source
	Pending       git.Pending
	Uncommitted   []git.Uncommitted
}
