// Package caps says what a script can reach, without running it.
//
// It follows values through variables, tables, results and require, ignoring
// the order of statements, until nothing new is found. A value that goes where
// it can't be followed has escaped: all that it could do is counted against the
// function that let it go, and a call of something untraced is never pure.
package caps

import (
	"fmt"
	"slices"

	"airsl/internal/lib/disk"
	"airsl/internal/lua/source"
	"airsl/internal/lua/syntax"
)

// Program is a script and the place where its modules are found.
type Program struct {
	Script  source.File
	Modules source.Modules
	// Spare lists modules to count as loaded, for a require whose name is computed.
	Spare []source.Module
	// Bundled says that modules and embedded files come with the script, and need no grant.
	Bundled bool
}

// Analyze reports on a program. It fails only if one of its files does not parse.
func Analyze(program Program) (*Report, error) {
	a := &analysis{
		Program:   program,
		variables: map[*syntax.Variable]*cell{},
		made:      map[syntax.Expr]*value{},
		interned:  map[value]*value{},
		byPath:    map[string]*file{},
		found:     map[string]lookup{},
		handles:   map[handle]*value{},
		limits:    map[*syntax.Call]*cell{},
	}
	a.provideGlobals()
	entries := []*file{a.open(source.Module{File: program.Script})}
	for _, spare := range program.Spare {
		entries = append(entries, a.open(spare))
	}
	a.settle()
	// What nothing calls is still reported on.
	for i := 0; i < len(a.functions); i++ { //nolint:intrange // the list grows
		if f := a.functions[i]; !f.entered {
			a.enterBlind(f)
			a.settle()
		}
	}
	if a.err != nil {
		return nil, a.err
	}
	return a.report(a.connect(entries)), nil
}

type analysis struct {
	Program
	err error // the first syntax error

	files     []*file
	byPath    map[string]*file
	found     map[string]lookup // by module name
	functions []*function
	// queues holds the functions to walk, by how often they were walked before.
	queues [][]*function

	variables map[*syntax.Variable]*cell
	made      map[syntax.Expr]*value // by table constructor or function literal
	interned  map[value]*value
	handles   map[handle]*value
	limits    map[*syntax.Call]*cell

	globals, airsstack, strings *value
	// elsewhere takes what is stored in untraced tables.
	elsewhere table
	escaped   values
	// metaResults is what an operator may give besides its usual result. It is
	// empty unless the program uses metatables.
	metaResults cell

	nodes     []*node
	exposed   values
	overflows []overflow
}

type file struct {
	source.Module
	main      *function
	functions []*function
	// environments is the globals, and all that the file ever names _ENV.
	environments cell
	whole        *node
}

type function struct {
	*node
	file    *file
	syntax  *syntax.Function
	name    string // empty if it has none
	results cell   // the first of each return; the others escape

	entered, queued bool
	walks           int
	// protected says that it is given to pcall.
	protected bool
	// requires lists the calls of require that could not be followed.
	requires []Unresolved
}

// lookup is the outcome of looking for a module.
type lookup struct {
	file *file
	err  error
}

func (a *analysis) find(name string) lookup {
	found, ok := a.found[name]
	if !ok {
		module, err := source.Offline("module "+name, func(meter disk.Meter) (source.Module, error) {
			return source.Find(a.Modules, name, meter)
		})
		found.err = err
		if err == nil {
			found.file = a.open(module)
		}
		a.found[name] = found
	}
	return found
}

func (a *analysis) open(from source.Module) *file {
	if f := a.byPath[from.Relative]; f != nil {
		return f
	}
	tree, err := syntax.Parse(from.Path, from.Text, nil)
	if err != nil {
		tree = &syntax.Function{Body: &syntax.Block{}}
		if a.err == nil {
			a.err = err
		}
	}
	f := &file{Module: from}
	a.files = append(a.files, f)
	a.byPath[from.Relative] = f
	a.add(&f.environments, a.globals)
	f.main = a.newFunction(f, tree, "")
	a.enter(f.main)
	return f
}

func (a *analysis) newFunction(in *file, tree *syntax.Function, name string) *function {
	f := &function{node: a.newNode(), file: in, syntax: tree, name: name}
	a.functions, in.functions = append(a.functions, f), append(in.functions, f)
	return f
}

// variable returns the cell of a local of that file.
func (a *analysis) variable(in *file, v *syntax.Variable) *cell {
	if v.Name == envName {
		return &in.environments
	}
	if a.variables[v] == nil {
		a.variables[v] = &cell{}
	}
	return a.variables[v]
}

func (a *analysis) enter(f *function) {
	if !f.entered {
		f.entered = true
		a.schedule(f)
	}
}

// enterBlind calls f with arguments of which nothing is known.
func (a *analysis) enterBlind(f *function) {
	for _, param := range f.syntax.Params {
		a.add(a.variable(f.file, param), untraced)
	}
	a.enter(f)
}

func (a *analysis) schedule(f *function) {
	if !f.queued {
		f.queued = true
		if f.walks == len(a.queues) {
			a.queues = append(a.queues, nil)
		}
		a.queues[f.walks] = append(a.queues[f.walks], f)
	}
}

// settle walks functions until no cell grows. Each walk replaces the findings
// of the one before, so those that remain were made with every cell complete.
func (a *analysis) settle() {
	for {
		// The least walked goes first, so a long function waits for a chain of short ones.
		i := slices.IndexFunc(a.queues, func(queue []*function) bool { return len(queue) > 0 })
		if i < 0 {
			return
		}
		f := a.queues[i][0]
		a.queues[i], f.queued, f.walks = a.queues[i][1:], false, f.walks+1
		*f.node, f.requires = node{}, nil
		(&walker{a, f}).block(f.syntax.Body)
	}
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }
