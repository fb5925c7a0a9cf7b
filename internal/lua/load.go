package lua

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	golua "github.com/Shopify/go-lua"

	"airsl/internal/lua/lower"
	"airsl/internal/lua/syntax"
)

const (
	// mainChunkLine is the lineDefined of a main chunk.
	mainChunkLine = 0
	// bytesPerToken is about what a token takes in the tree.
	bytesPerToken = 64
	// maxConstants is as many as go-lua can address in one function.
	maxConstants = 1<<18 - 1
)

// Load compiles source to a function whose globals are r's. The name is what
// error messages show. The error is a *syntax.Error. It is charged to the
// running thread, and never loads a binary chunk.
func (r *Realm) Load(source, name string) (Value, error) {
	return r.LoadIn(r.Globals.Value(), source, name)
}

// LoadIn is Load with env in place of the globals.
func (r *Realm) LoadIn(env Value, source, name string) (Value, error) {
	t := r.engine.running
	p, err := compile(source, name, r, func(tokens int) {
		t.Charge(tokens)
		t.Reserve(tokens * bytesPerToken)
	})
	if err != nil {
		return Nil, err
	}
	return p.close(env), nil
}

// close makes a function of a main chunk, with env for its globals.
func (p *prototype) close(env Value) Value {
	closure := &luaClosure{prototype: p, upValues: make([]*upValue, len(p.upValues))}
	for i, wanted := range p.upValues {
		closure.upValues[i] = &upValue{env.raw}
		if wanted.isLocal {
			closure.upValues[i].home = helpers[wanted.index].raw
		}
	}
	return box(luaClosureType, closure)
}

// Check compiles source as Load does, and keeps nothing.
func Check(source, name string) error {
	_, err := compile(source, name, nil, nil)
	return err
}

// compile is the one place where source becomes code.
func compile(source, name string, realm *Realm, progress func(tokens int)) (*prototype, error) {
	tree, err := syntax.Parse(name, source, progress)
	if err != nil {
		return nil, err
	}
	lowered := lower.Chunk(tree, len(source))

	compiler := golua.NewState()
	mirror(compiler).nestedGoCallCount = math.MinInt32 // our parser has bounded the nesting
	if compiler.Load(bytes.NewReader(lowered), "=", "t") != nil {
		message, _ := compiler.ToString(-1) // ":line: …", in terms of the lowered source
		line, _, _ := strings.Cut(strings.TrimPrefix(message, ":"), ":")
		number, _ := strconv.Atoi(line)
		return nil, tooLarge(name, number)
	}
	wrapper, _ := unbox[luaClosure](luaClosureType, mirror(compiler).stack[mirror(compiler).top-1])
	main := &wrapper.prototype.prototypes[0]
	if large := main.adopt(name, realm); large != nil {
		return nil, tooLarge(name, large.lineDefined)
	}
	main.lineDefined = mainChunkLine
	return main, nil
}

func tooLarge(name string, line int) error {
	return &syntax.Error{File: name, Line: max(line, 1), Column: 1,
		Message: "function has too many locals, upvalues, constants or values in one expression"}
}

// adopt gives p and the functions in it their file, and their realm as one more
// constant, so that a realm lives as long as its code. It returns a function that
// has more constants than go-lua can address, if there is any.
func (p *prototype) adopt(file string, realm *Realm) *prototype {
	if len(p.constants) > maxConstants {
		return p
	}
	p.source = file
	p.constants = append(p.constants, Value{realm})
	for i := range p.prototypes {
		if large := p.prototypes[i].adopt(file, realm); large != nil {
			return large
		}
	}
	return nil
}

func (p *prototype) realm() *Realm { return p.constants[len(p.constants)-1].raw.(*Realm) }

func (p *prototype) position(line int) string { return p.source + ":" + strconv.Itoa(line) }
