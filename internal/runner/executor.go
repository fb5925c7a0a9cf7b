package runner

import (
	"sync"

	"airsl/internal/hosts"
	"airsl/internal/protected"
	"airsl/internal/protected/survey"
	"airsl/internal/runner/files"
)

// An input is what the host sent.
type input struct {
	host  hosts.Host
	stdin string
	// choice is what the user asked for in place of the event's files.
	choice Choice
	// event is an agent's stdin, parsed.
	event hosts.Event
}

// An executor runs jobs on one input. It never changes, so its jobs can run at once.
type executor struct {
	workspace
	input   input
	files   *files.Set
	workers *pool
	// explain lists all that each program was refused.
	explain bool
	auditor *Auditor
	// protection knows the protected files. Only a fix needs it.
	protection func() *protected.Files
}

func newExecutor(space workspace, set *files.Set, workers *pool, in input, req Request) *executor {
	return &executor{
		workspace: space, input: in, files: set, workers: workers, explain: req.Explain, auditor: req.Auditor,
		protection: sync.OnceValue(func() *protected.Files { return survey.Run(space.Root) }),
	}
}

// An observer is told when jobs start and end.
type observer interface {
	started(*job)
	ended(*job)
	// announce tells of work that takes long enough to notice.
	announce(sentence string)
}

// judgesFiles reports whether j is a program whose exit code is about the event's files.
// Any other that an agent calls answers as the agent's own hooks do.
func (e *executor) judgesFiles(j *job) bool {
	if !j.IsProgram() || !j.GetsFiles(e.Event) {
		return false
	}
	hasFiles := len(j.files) > 0 && (j.PassFiles || j.Filter.Selects())
	return hasFiles || !e.Event.FromAgent() || e.Event.EndsTurn()
}
