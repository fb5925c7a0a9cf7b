package stdlib

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"airsl/internal/lua"
)

func (l *library) openLoaders() {
	define(l.realm.Globals, []function{
		l.unconfined("dofile", l.doFile),
		{"load", l.load},
		l.unconfined("loadfile", l.loadFile),
	})
}

// shownName is how messages show a chunk's name.
func shownName(name string) string {
	const room = 45 // for source text, as in 5.4
	if strings.HasPrefix(name, "=") || strings.HasPrefix(name, "@") {
		return name[1:]
	}
	line, _, cut := strings.Cut(name, "\n")
	if cut || len(line) >= room {
		line = line[:min(len(line), room)] + "..."
	}
	return `[string "` + line + `"]`
}

func (l *library) compile(c lua.Call, source, name, mode string, env lua.Value) (lua.Value, error) {
	if strings.HasPrefix(source, "\x1b") {
		return lua.Nil, errors.New("attempt to load a binary chunk (mode is 't')")
	}
	if !strings.Contains(mode, "t") {
		return lua.Nil, fmt.Errorf("attempt to load a text chunk (mode is '%s')", mode)
	}
	c.Charge(len(source))
	return l.realm.LoadIn(env, source, name)
}

// environment returns argument n if it is there, even as nil, and otherwise the globals.
func (l *library) environment(c lua.Call, n int) lua.Value {
	if n <= len(c.Args) {
		return c.Arg(n)
	}
	return l.realm.Globals.Value()
}

func returnChunk(c lua.Call, chunk lua.Value, err error) int {
	if err != nil {
		return c.Return(lua.Nil, lua.String(err.Error()))
	}
	return c.Return(chunk)
}

func (l *library) load(c lua.Call) int {
	source, isText := c.Arg(1).ToText()
	name, mode := c.OptString(2, source), c.OptString(3, "bt")
	if !isText {
		name = c.OptString(2, "=(load)")
		reader := c.CheckFunction(1)
		if err := c.Try(func() { source = readPieces(c, reader) }); err != nil {
			return c.Return(lua.Nil, err.Value)
		}
	}
	chunk, err := l.compile(c, source, shownName(name), mode, l.environment(c, 4))
	return returnChunk(c, chunk, err)
}

func readPieces(c lua.Call, reader lua.Value) string {
	source := c.NewBuffer()
	for {
		v := c.Call1(reader)
		piece, ok := v.ToText()
		if !ok && !v.IsNil() {
			c.Errorf("reader function must return a string")
		}
		if piece == "" {
			return source.String()
		}
		source.Add(piece)
	}
}

// compileFile compiles the file that path names, or standard input if it is nil.
func (l *library) compileFile(c lua.Call, path lua.Value, mode string, env lua.Value) (lua.Value, error) {
	f := &file{source: l.Stdin}
	name, named := path.ToText()
	if named {
		var err error
		if f, err = openFile(c, name, "r"); err != nil {
			return lua.Nil, errors.New("cannot open " + failureText(name, err))
		}
		defer f.owned.Close()
	} else {
		name = "stdin"
	}
	content, err := readBytes(c, f.reader(c.Thread), math.MaxInt)
	if !errors.Is(err, io.EOF) {
		return lua.Nil, errors.New("cannot read " + failureText(name, err))
	}
	source, _ := content.AsString()
	return l.compile(c, source, name, mode, env)
}

func (l *library) loadFile(c lua.Call) int {
	c.OptString(1, "")
	chunk, err := l.compileFile(c, c.Arg(1), c.OptString(2, "bt"), l.environment(c, 3))
	return returnChunk(c, chunk, err)
}

func (l *library) doFile(c lua.Call) int {
	c.OptString(1, "")
	chunk, err := l.compileFile(c, c.Arg(1), "t", l.realm.Globals.Value())
	if err != nil {
		c.Raise(lua.String(err.Error()))
	}
	return c.Return(c.Call(chunk)...)
}
