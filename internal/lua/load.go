package lua

import (
	"errors"
	"strconv"
)

type chunk struct {
	name  string
	realm *Realm
	main  *prototype
}

func (c *chunk) position(line int) string { return c.name + ":" + strconv.Itoa(line) }

func (e *Engine) chunkOf(p *prototype) *chunk { return e.chunks[p.source] }

// Load compiles source to a function whose globals are r's. The name is what
// error messages show, as it is. It never loads a binary chunk.
func (r *Realm) Load(source, name string) (Value, error) {
	return r.LoadIn(r.Globals.Value(), source, name)
}

// LoadIn is Load with env in place of the globals.
func (r *Realm) LoadIn(env Value, source, name string) (Value, error) {
	return Nil, errors.New("the compiler is not wired in yet")
}

func (t *Thread) isHelperFrame(*callInfo) bool { return false }
