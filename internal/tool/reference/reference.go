// Package reference describes the airsstack table to people and to editors. Both
// descriptions are made from the declarations in hostmods.
package reference

import (
	"slices"
	"strconv"
	"strings"

	"airsl/grants"
	"airsl/hostmods"
)

// tables returns every table of host functions that a script can hold.
func tables() []*hostmods.Module {
	return append(hostmods.Modules(), hostmods.CompiledRegex(), hostmods.HookFile())
}

// notation writes types as LuaLS does, which people read easily too.
type notation struct {
	prefix string // of the name of a record or a module
}

func (n notation) of(t *hostmods.Type) string {
	switch t.Shape {
	case hostmods.ShapeString:
		if t.OneOf == nil {
			return "string"
		}
		return joined(t.OneOf, "|", strconv.Quote)
	case hostmods.ShapeNumber:
		return "number"
	case hostmods.ShapeInteger:
		return "integer"
	case hostmods.ShapeBoolean:
		return "boolean"
	case hostmods.ShapeFunction:
		return "function"
	case hostmods.ShapeTable:
		return "table"
	case hostmods.ShapeAmount:
		return "number|string"
	case hostmods.ShapeList:
		item := n.of(t.Elem)
		if strings.Contains(item, "|") {
			item = "(" + item + ")"
		}
		return item + "[]"
	case hostmods.ShapeMap:
		return "table<string, " + n.of(t.Elem) + ">"
	case hostmods.ShapeRecord, hostmods.ShapeModule:
		if t.Name != "" {
			return n.prefix + t.Name
		}
		return "{ " + joined(t.Fields, ", ", n.ofParam) + " }"
	}
	return "any"
}

func (n notation) ofParam(p hostmods.Param) string { return markedName(p) + ": " + n.of(p.Type) }

// ofResult is "" for a function that returns nothing.
func (n notation) ofResult(f hostmods.Func) string {
	switch {
	case f.Result == nil:
		return ""
	case f.MayBeNil:
		return n.of(f.Result) + "|nil"
	}
	return n.of(f.Result)
}

func markedName(p hostmods.Param) string {
	if p.Optional && p.Name != "..." {
		return p.Name + "?"
	}
	return p.Name
}

func joined[T any](items []T, separator string, text func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = text(item)
	}
	return strings.Join(parts, separator)
}

// records remembers the named records that have been described.
type records []string

// newIn returns the named records that module uses and that are not yet known.
func (known *records) newIn(module *hostmods.Module) (found []*hostmods.Type) {
	var visit func(t *hostmods.Type)
	visit = func(t *hostmods.Type) {
		if t == nil || slices.Contains(*known, t.Name) {
			return
		}
		if t.Shape == hostmods.ShapeRecord && t.Name != "" {
			*known = append(*known, t.Name)
			found = append(found, t)
		}
		visit(t.Elem)
		for _, field := range t.Fields {
			visit(field.Type)
		}
	}
	for _, f := range module.Funcs {
		for _, p := range f.Params {
			visit(p.Type)
		}
		visit(f.Result)
	}
	return found
}

// needs says which flags a call of f takes, or "" if no policy refuses it.
func needs(f hostmods.Func) string {
	var flags []string
	for _, name := range f.Access.Names() {
		flags = append(flags, "the `"+name+"` access")
	}
	for _, need := range f.Needs {
		flags = append(flags, "`"+strings.TrimSpace(need.Kind.Flag()+" "+need.Subject)+"`")
	}
	flags = appendGrants(flags, "", f.Params)
	var sentences []string
	if flags != nil {
		sentences = append(sentences, "Needs "+strings.Join(flags, " and ")+".")
	}
	for _, name := range f.Verdicts.Names() {
		sentences = append(sentences, "Under an agent, needs `"+grants.FlagFor("verdicts")+" "+name+"`.")
	}
	for _, name := range f.MayAccess.Names() {
		sentences = append(sentences, "May need the `"+name+"` access.")
	}
	return strings.Join(sentences, " ")
}

func appendGrants(flags []string, owner string, params []hostmods.Param) []string {
	for _, p := range params {
		if name := owner + p.Name; p.Needs != grants.None {
			if p.Type.Shape == hostmods.ShapeList {
				name += "[1]"
			}
			flags = append(flags, "`"+p.Needs.Flag()+"` for `"+name+"`")
		}
		flags = appendGrants(flags, owner+p.Name+".", p.Type.Fields)
	}
	return flags
}

// summary is the documentation of f and what it needs.
func summary(f hostmods.Func) string { return strings.TrimSpace(f.Doc + " " + needs(f)) }
