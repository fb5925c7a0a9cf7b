package filetype

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed table.txt
var tableText string

// A table gives the types that follow from each sign of what a file is.
type table struct {
	extensions   map[string][]string // in lower case, with the dot
	names        map[string][]string
	interpreters map[string][]string
	types        map[string]bool // every type
}

var loadTable = sync.OnceValue(func() table {
	t := table{
		extensions:   make(map[string][]string, 400),
		names:        make(map[string][]string, 100),
		interpreters: map[string][]string{},
		types:        make(map[string]bool, 400),
	}
	for _, typ := range []string{Regular, Symlink, Directory, Socket, Executable, NonExecutable, Text, Binary} {
		t.types[typ] = true
	}
	var sectionTypes string
	for line := range strings.Lines(tableText) {
		switch line[0] {
		case '#', '\n':
		case '[':
			sectionTypes = strings.Trim(line, "[]\n")
		default:
			types, signs, _ := strings.Cut(line, ":")
			t.add(strings.Fields(sectionTypes+" "+types), signs)
		}
	}
	return t
})

func (t table) add(types []string, signs string) {
	for _, typ := range types {
		t.types[typ] = true
	}
	for sign := range strings.FieldsSeq(signs) {
		switch sign[0] {
		case '*':
			t.extensions[sign[1:]] = types
		case '!':
			t.interpreters[sign[1:]] = types
		default:
			t.names[sign] = types
		}
	}
}
