// Package shell lists the commands that a piece of Bash text would run. It runs nothing.
//
// A lister walks the parsed text. What flows down the tree, such as redirections, is its scope.
// What flows from one command to the next, the folder and the variables, is its state.
package shell

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Start is what the caller knows about the shell that gets the text. All of it may be left out.
type Start struct {
	// Dir is the folder that the text starts in. It is "." by default.
	Dir string
	// Env holds variables. With HOME, ~ is known too.
	Env map[string]string
	// Outputs holds what substitutions print, by the words that their command starts with.
	Outputs map[string]string
}

// Command is one program, builtin or function that the text may start.
type Command struct {
	// Argv holds the words without their quotes. A part that can't be known stays as it was written.
	// It is empty for redirections or assignments that stand alone.
	Argv []string
	// Unknown holds the indexes of the words that have such a part.
	Unknown []int
	// Assignments and Redirects include those of the groups, loops and wrappers around the command.
	Assignments []Assignment
	Redirects   []Redirect
	// Dir is the folder that the command runs in, or "" if that can't be known.
	Dir string
	// Input is the text on stdin, if a here-document or an echo spells it out.
	Input string
	// Parent is the wrapper that starts the command, and PipedFrom the command before it in a
	// pipeline. Both count from 1 in the list, and 0 is none.
	Parent, PipedFrom int
	// Dynamic says that a word, or the script that a shell is fed, is known only when it runs.
	Dynamic bool
	// Remote says that the command runs on another machine or in a container.
	Remote bool
}

// Assignment is one NAME=value.
type Assignment struct {
	Name  string
	value word
}

// Value returns the value without its quotes. A part that can't be known stays as it was written.
func (a Assignment) Value() string { return a.value.text }

// Redirect is one redirection, such as 2>>log.
type Redirect struct {
	// Descriptor is the number before the operator, if one was written.
	Descriptor string
	Operator   string
	// Target is the file, the descriptor, or the delimiter of a here-document.
	Target string
	// Path is where Target leads from the shell's folder, or "" if it is no file or can't be known.
	Path string
}

// The limits on one call of Commands.
const (
	// MaxText is the size of the text, in bytes.
	MaxText = 1 << 20
	// maxNesting is the depth of subshells, substitutions, wrappers and scripts within scripts.
	maxNesting = 64
	// maxWork bounds the bytes parsed and listed, which braces and nested scripts can multiply.
	maxWork = 32 * MaxText
	// wordCost is what a listed word costs on top of its bytes.
	wordCost = 32
)

// Commands lists every command that text could run, in the order written, whichever branches are
// taken. A wrapper such as sudo or sh -c is listed, and then what it starts. The body of a function
// is listed at each call, and that of a short for loop once for each word.
func Commands(text string, start Start) ([]Command, error) {
	if len(text) > MaxText {
		return nil, fmt.Errorf("the text is %d bytes long, and the limit is %d", len(text), MaxText)
	}
	l := lister{outputs: start.Outputs, state: initialState(start)}
	l.script(literal(strings.TrimPrefix(text, "\uFEFF")), syntax.LangBash, scope{copies: 1})
	l.uncalledFunctions()
	if l.err != nil {
		return nil, l.err
	}
	return l.commands, nil
}

type lister struct {
	state
	outputs   map[string]string
	functions functions
	// customIFS says that the text may have changed how a variable is split into words.
	customIFS bool

	commands []Command
	work     int
	err      error
}

// scope is what a command inherits from the text around it.
type scope struct {
	source            string
	depth             int
	copies            int // how often the loops around the command list it
	assignments       []Assignment
	redirects         []Redirect
	stdin             *word // nil unless the text spells it out
	parent, pipedFrom int
	dynamic, remote   bool
}

// spend reports whether there is room for more work.
func (l *lister) spend(work int) bool {
	l.work += work
	if l.work > maxWork && l.err == nil {
		l.err = errors.New("the text expands to too many words")
	}
	return l.err == nil
}

// enter goes one level deeper, and reports whether it may.
func (l *lister) enter(s *scope) bool {
	s.depth++
	if s.depth > maxNesting+1 && l.err == nil { // The text itself is the first level.
		l.err = fmt.Errorf("commands are nested more than %d levels deep", maxNesting)
	}
	return l.err == nil
}

// list adds one command, and reports whether there was room.
func (l *lister) list(argv []word, s scope) bool {
	c := Command{
		Argv: make([]string, len(argv)), Assignments: s.assignments, Redirects: s.redirects, Dir: l.dir,
		Parent: s.parent, PipedFrom: s.pipedFrom, Dynamic: s.dynamic, Remote: s.remote,
	}
	if s.stdin != nil {
		c.Input = s.stdin.text
	}
	work := wordCost * (4 + len(argv) + len(s.assignments) + 4*len(s.redirects))
	for i, w := range argv {
		c.Argv[i], c.Dynamic = w.text, c.Dynamic || w.dynamic
		if w.unknown {
			c.Unknown = append(c.Unknown, i)
		}
		work += len(w.text)
	}
	if !l.spend(work) {
		return false
	}
	l.commands = append(l.commands, c)
	return true
}

// last returns the command that was just listed.
func (l *lister) last() *Command { return &l.commands[len(l.commands)-1] }
