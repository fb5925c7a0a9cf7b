package caps

import (
	"cmp"
	"slices"

	"airsl/grants"
	"airsl/internal/lua/source"
)

// Report is what a program can reach.
type Report struct {
	Files []File `json:"files"`
	// Flags covers the script, and what it uses of its modules.
	Flags []Flag `json:"flags"`
	// Complete says that no doubt could hide a flag.
	Complete bool `json:"complete"`
	// Embedded lists the embedded files that the script names, or that its bundle holds.
	Embedded []string `json:"embedded"`
	Doubts   []Doubt  `json:"doubts"`

	// Modules and Unresolved are for bundling.
	Modules    []source.Module `json:"-"`
	Unresolved []Unresolved    `json:"-"`
}

// File is a Lua file. Its Reach covers all its functions.
type File struct {
	Path string `json:"path"`
	Reach
	Functions []Function `json:"functions"`
}

// Function is a named function.
type Function struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	Reach
}

// Reach is what some code and all that it calls can reach.
type Reach struct {
	Status Status `json:"status"`
	// Capabilities holds kinds of grant, names of verdicts and accesses, and "trusted".
	Capabilities []string `json:"capabilities"`
}

// Status says how far a list of capabilities can be relied on.
type Status string

// The statuses.
const (
	Pure    Status = "pure"    // it reaches nothing
	Known   Status = "known"   // it reaches no more than is listed
	Unknown Status = "unknown" // it may reach more
)

// Flag is a flag that the script needs, and the calls that need it.
type Flag struct {
	Name string `json:"flag"`
	// Value is empty if it is computed when the script runs.
	Value string   `json:"value"`
	Calls []string `json:"calls"`
}

// Doubt is something that the analysis can't tell.
type Doubt struct {
	Place
	Text string `json:"text"`
}

func (a *analysis) report(whole *node) *Report {
	r := &Report{Flags: a.flags(whole), Complete: whole.reach&reachOpen == 0, Embedded: []string{}, Doubts: []Doubt{}}
	r.Flags = slices.DeleteFunc(r.Flags, func(flag Flag) bool {
		embeds := flag.Name == grants.Embed.Flag()
		if embeds && flag.Value != "" {
			r.Embedded = append(r.Embedded, flag.Value)
		}
		return embeds && a.Bundled
	})
	all := &node{}
	slices.SortFunc(a.files, func(f, g *file) int { return cmp.Compare(f.Relative, g.Relative) })
	for _, f := range a.files {
		all.next = append(all.next, f.whole)
		r.Files = append(r.Files, f.describe())
		if f.Relative != "" {
			r.Modules = append(r.Modules, f.Module)
		}
	}
	for _, n := range all.closure() {
		for _, d := range n.doubts {
			r.Doubts = append(r.Doubts, d.Doubt)
		}
	}
	slices.SortFunc(r.Doubts, func(d, e Doubt) int {
		return cmp.Or(cmp.Compare(d.File, e.File), cmp.Compare(d.Line, e.Line), cmp.Compare(d.Text, e.Text))
	})
	r.Doubts = slices.Compact(r.Doubts)
	for _, f := range a.functions {
		for _, unresolved := range f.requires {
			unresolved.Protected = unresolved.Protected || f.protected
			r.Unresolved = append(r.Unresolved, unresolved)
		}
	}
	return r
}

func (f *file) describe() File {
	described := File{Path: f.Path, Reach: f.whole.reach.describe(), Functions: []Function{}}
	for _, function := range f.functions {
		if function.name != "" {
			described.Functions = append(described.Functions, Function{function.name, function.syntax.Line, function.reach.describe()})
		}
	}
	slices.SortStableFunc(described.Functions, func(f, g Function) int { return cmp.Compare(f.Line, g.Line) })
	return described
}

func (r reach) describe() Reach {
	described := Reach{Status: Known, Capabilities: []string{}}
	switch {
	case r == 0:
		described.Status = Pure
	case r&reachUnsure != 0:
		described.Status = Unknown
	}
	if r&reachTrusted != 0 {
		described.Capabilities = append(described.Capabilities, "trusted")
	}
	for kind := range grants.Kinds() {
		if r&kindReach(kind) != 0 {
			described.Capabilities = append(described.Capabilities, kind.String())
		}
	}
	described.Capabilities = append(described.Capabilities, r.verdicts().Names()...)
	described.Capabilities = append(described.Capabilities, grants.Access(r).Names()...)
	return described
}
