package bundle

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"airsl/internal/lua/source"
	"airsl/internal/lua/syntax"
	"airsl/internal/term"
)

// The words of the format.
const (
	opening  = "airsl_bundle"
	version  = 1
	closing  = "end_of_bundle"
	asScript = "script"
	asModule = "module"
	asFile   = "file"
	asFolder = "folder"
)

const byteOrderMark = "\ufeff"

// Is reports whether text starts as a bundle does.
func Is(text string) bool {
	text = strings.TrimPrefix(text, byteOrderMark)
	if strings.HasPrefix(text, "#") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.HasPrefix(text, opening+"(")
}

// Parse reads a file that Is a bundle. It refuses all but the declarations, and
// a second one for a path, so that what a reviewer reads is what runs.
func Parse(file source.File) (*Bundle, error) {
	tree, err := syntax.Parse(file.Path, file.Text, nil)
	if err != nil {
		return nil, err
	}
	b, stmts := New(source.File{}), tree.Body.Stmts
	fail := func(line int, err error) (*Bundle, error) {
		return nil, fmt.Errorf("%s:%d: bad bundle: %w", file.Path, line, err)
	}
	if !opens(stmts[0]) {
		return fail(stmts[0].StartLine(), fmt.Errorf("this airsl reads only format %d", version))
	}
	if word, _ := declaration(stmts[len(stmts)-1]); word != closing {
		return fail(tree.Body.EndLine, errors.New("it does not end in "+closing+"(); was it cut short?"))
	}
	for _, stmt := range stmts[1 : len(stmts)-1] {
		if err := b.declare(declaration(stmt)); err != nil {
			return fail(stmt.StartLine(), err)
		}
	}
	if b.Script.Path == "" {
		return fail(tree.Body.EndLine, errors.New("it holds no script"))
	}
	b.index()
	return b, nil
}

func opens(stmt syntax.Stmt) bool {
	call, ok := stmt.(*syntax.Call)
	if !ok || len(call.Args) != 1 {
		return false
	}
	_, direct := call.Func.(*syntax.Name)
	number, ok := call.Args[0].(*syntax.Number)
	return direct && ok && number.Value == version
}

// declaration returns the parts of `word "a" "b"`, or "" for any other statement.
func declaration(stmt syntax.Stmt) (word string, texts []string) {
	const maxTexts = 2
	isPlain := func(call *syntax.Call) bool { return call.Method == nil && len(call.Args) <= 1 }
	for call, ok := stmt.(*syntax.Call); ok && isPlain(call) && len(texts) < maxTexts; {
		for _, arg := range call.Args {
			text, isText := arg.(*syntax.String)
			if !isText {
				return "", nil
			}
			texts = append([]string{text.Value}, texts...)
		}
		if name, isName := call.Func.(*syntax.Name); isName {
			return name.Name, texts
		}
		call, ok = call.Func.(*syntax.Call)
	}
	return "", nil
}

func (b *Bundle) declare(word string, texts []string) error {
	var taken bool
	switch {
	case word == asScript && len(texts) == 2:
		taken, b.Script = b.Script.Path != "", source.File{Path: texts[0], Text: texts[1]}
	case word == asModule && len(texts) == 2:
		_, taken = b.Modules[texts[0]]
		b.Modules[texts[0]] = texts[1]
	case word == asFile && len(texts) == 2:
		taken = b.Holds(texts[0])
		b.Files[texts[0]] = texts[1]
	case word == asFolder && len(texts) == 1:
		taken = b.Holds(texts[0])
		b.Folders[texts[0]] = nil
	default:
		return errors.New("want a script, module, file or folder declaration")
	}
	switch name := texts[0]; {
	case taken:
		return fmt.Errorf("%s %s repeats an earlier declaration", word, term.Quote(name))
	case name != path.Clean(name) || path.IsAbs(name):
		return fmt.Errorf("%s is not a clean, relative path", term.Quote(name))
	}
	return nil
}
