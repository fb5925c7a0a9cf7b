package shell

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The limits on what a state knows.
const (
	// maxRemembered bounds the variables, and the folders of pushd. The oldest become unknown.
	maxRemembered = 64
	// maxValue is the size of a variable, in bytes, which a=$a$a would double each time.
	maxValue = 64 << 10
	// maxPath is the length past which no system enters a folder.
	maxPath = 4096
)

// state is what is known about the shell at one point of the text. Its slices are never changed
// in place, so a copy is a snapshot.
type state struct {
	dir, previousDir string // "" if unknown
	pushed           []string
	variables        []*variable // only those whose value is known
	reach            reach
}

type variable struct {
	name     string
	value    word
	exported bool
	given    bool // by Start.Env
}

// reach says how likely the shell is to get to a state.
type reach uint8

const (
	likely   reach = iota
	unlikely       // only if a cd or mkdir failed, and the text does not test for that
	never          // after exit
)

func initialState(start Start) state {
	st := state{dir: path.Clean(cmp.Or(start.Dir, "."))}
	for _, name := range slices.Sorted(maps.Keys(start.Env)) {
		st.variables = append(st.variables, &variable{name: name, value: literal(start.Env[name]), exported: true, given: true})
	}
	return st
}

func (st *state) restore(snapshot state) { *st = snapshot }

func (st *state) reached(r reach) state {
	snapshot := *st
	snapshot.reach = r
	return snapshot
}

// merge returns what is known where two branches meet.
func merge(a, b state) state {
	if a.reach < b.reach {
		return a
	} else if b.reach < a.reach {
		return b
	}
	if a.dir != b.dir {
		a.dir = ""
	}
	if a.previousDir != b.previousDir {
		a.previousDir = ""
	}
	if !slices.Equal(a.pushed, b.pushed) {
		a.pushed = nil
	}
	if !slices.Equal(a.variables, b.variables) {
		a.forgetIf(func(v *variable) bool { return !slices.Contains(b.variables, v) })
	}
	return a
}

// resolve returns the path that a word names from the current folder, or "" if that can't be known.
func (st *state) resolve(w word) string {
	switch {
	case w.unknown:
		return ""
	case path.IsAbs(w.text):
		return path.Clean(w.text)
	case st.dir == "" || len(st.dir) > maxPath:
		return ""
	}
	return path.Join(st.dir, w.text)
}

func (st *state) variable(name string) *variable {
	if i := slices.IndexFunc(st.variables, func(v *variable) bool { return v.name == name }); i >= 0 {
		return st.variables[i]
	}
	return nil
}

func (st *state) lookup(name string) (word, bool) {
	switch v := st.variable(name); {
	case v != nil:
		return v.value, true
	case name == "PWD":
		return literal(st.dir), path.IsAbs(st.dir)
	case name == "OLDPWD":
		return literal(st.previousDir), path.IsAbs(st.previousDir)
	}
	return word{}, false
}

func (st *state) forgetIf(drop func(*variable) bool) {
	if slices.ContainsFunc(st.variables, drop) {
		st.variables = slices.DeleteFunc(slices.Clone(st.variables), drop)
	}
}

func (l *lister) forget(name string) {
	l.customIFS = l.customIFS || name == "IFS"
	l.forgetIf(func(v *variable) bool { return v.name == name })
}

func (l *lister) set(name string, value word, export bool) {
	old := l.variable(name)
	l.forget(name)
	if !value.unknown && len(value.text) <= maxValue {
		l.variables = remember(l.variables, &variable{name: name, value: value, exported: export || old != nil && old.exported})
	}
}

func remember[T any](list []T, item T) []T {
	return append(slices.Clip(list[max(0, len(list)+1-maxRemembered):]), item)
}

func isArgument(v *variable) bool { return strings.IndexAny(v.name, "123456789") == 0 }

// setArguments gives values to $1 and those after it.
func (l *lister) setArguments(args []word) {
	l.forgetIf(isArgument)
	for i, arg := range args[:min(len(args), 9)] {
		if arg.unknown { // It may be any number of words.
			return
		}
		l.set(strconv.Itoa(i+1), arg, false)
	}
}

// newShell keeps the variables that a program would inherit.
func (l *lister) newShell(s scope) {
	l.pushed = nil
	l.forgetIf(func(v *variable) bool { return !v.exported })
	for _, a := range s.assignments {
		l.set(a.Name, a.value, true)
	}
}

// forgetAssignedIn forgets the variables that arithmetic or ${x:=y} may set within node.
func (l *lister) forgetAssignedIn(node syntax.Node) {
	if _, braces := node.(*syntax.BraceExp); braces { // Walk does not know them.
		return
	}
	syntax.Walk(node, func(n syntax.Node) bool {
		var target syntax.ArithmExpr
		switch n := n.(type) {
		case *syntax.Stmt:
			return false
		case *syntax.UnaryArithm:
			target = n.X
		case *syntax.BinaryArithm:
			target = n.X
		case *syntax.ParamExp:
			assigns := n.Exp != nil && (n.Exp.Op == syntax.AssignUnset || n.Exp.Op == syntax.AssignUnsetOrNull)
			if assigns && n.Param != nil {
				l.forget(n.Param.Value)
			}
		}
		if name, ok := target.(*syntax.Word); ok {
			l.forget(name.Lit())
		}
		return true
	})
}
