// Package stdlib is Lua 5.4's standard library, all but debug.
package stdlib

import (
	"io"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/lua"
	"airsl/internal/lua/pattern"
)

// Everything is the access that the Full surface needs to reach files, programs
// and variables, as it checks no grant of its own.
const Everything = grants.AllAccess

// Options configures the libraries of one realm.
type Options struct {
	Surface grants.Surface
	// Stdout is where print writes, and Stderr where warn does. Only io reads Stdin.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// CheckAccess raises an error if the named function may not use an access. Nil allows all.
	CheckAccess func(t *lua.Thread, need grants.Access, function string)
	// Deterministic starts math.random from seed 0, and refuses what would differ between runs.
	Deterministic bool
	// ModuleDir, if set, is where the Full surface's require looks first.
	ModuleDir string
}

// library is the state that one realm's functions share.
type library struct {
	Options
	realm  *lua.Realm
	loaded *lua.Table

	matcher   *pattern.Matcher
	matching  *lua.Thread // who pays for the matcher's work
	generator generator
	collector collector
	warnings  bool
}

// function is a library function under its full name, such as "string.rep".
type function struct {
	name string
	body lua.Func
}

// Open puts the libraries in realm's globals. It returns the table of loaded
// modules, where the caller can add more for require to find.
func Open(realm *lua.Realm, options Options) (loaded *lua.Table) {
	l := &library{Options: options, realm: realm, loaded: lua.NewTable(0, 0), collector: defaultCollector()}
	l.openBase()
	l.openString()
	l.openTable()
	l.openMath()
	l.openUTF8()
	if l.Surface >= grants.Restricted {
		l.openCoroutine()
		l.openOS()
	}
	if l.Surface == grants.Full {
		l.openLoaders()
		l.openIO()
		l.openPackage()
	}
	return l.loaded
}

// module makes a global table of functions, with room for a few constants.
func (l *library) module(name string, functions []function) *lua.Table {
	table := lua.NewTable(0, len(functions)+4)
	define(table, functions)
	l.publish(name, table)
	return table
}

func (l *library) publish(name string, table *lua.Table) {
	l.realm.Globals.SetField(name, table.Value())
	l.loaded.SetField(name, table.Value())
}

func define(table *lua.Table, functions []function) {
	for _, f := range functions {
		table.SetField(f.name[strings.IndexByte(f.name, '.')+1:], lua.NewFunction(f.name, f.body))
	}
}

func (l *library) need(c lua.Call, access grants.Access, function string) {
	if l.CheckAccess != nil {
		l.CheckAccess(c.Thread, access, function)
	}
}

// checkOption returns argument n, which must be one of options. An empty fallback makes it required.
func checkOption(c lua.Call, n int, fallback string, options ...string) string {
	if fallback != "" && c.Arg(n).IsNil() {
		return fallback
	}
	option := c.CheckString(n)
	if !slices.Contains(options, option) {
		c.ArgError(n, "invalid option '"+excerpt(option)+"'")
	}
	return option
}

// argsFrom returns the arguments from n on.
func argsFrom(c lua.Call, n int) []lua.Value { return c.Args[min(n-1, len(c.Args)):] }

// returnStatus ends a protected call: true and its results, or false and its error.
func returnStatus(c lua.Call, results []lua.Value, err *lua.Error) int {
	if err != nil {
		return c.Return(lua.Bool(false), err.Value)
	}
	c.Push(lua.Bool(true))
	return 1 + c.Return(results...)
}

func (l *library) refuseIfDeterministic(c lua.Call, what string) {
	if l.Deterministic {
		c.Errorf("%s is refused: this policy gives the same output on every run", what)
	}
}
