package adopt

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A script is a command line for a shell.
type script struct {
	text string
	file *syntax.File
}

func parseScript(text string) (script, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return script{}, fmt.Errorf("its command is not valid shell: %w", err)
	}
	return script{text, file}, nil
}

// plainWords returns the words of a script that is one command and needs no shell.
func (s script) plainWords() ([]string, bool) {
	if len(s.file.Stmts) != 1 {
		return nil, false
	}
	stmt := s.file.Stmts[0]
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	needsShell := stmt.Negated || stmt.Background || len(stmt.Redirs) > 0
	if !isCall || needsShell {
		return nil, false
	}
	var words []string
	for _, assign := range call.Assigns {
		value, plain := literal(assign.Value)
		if !plain {
			return nil, false
		}
		words = append(words, assign.Name.Value+"="+value)
	}
	for _, word := range call.Args {
		text, plain := literal(word)
		if !plain {
			return nil, false
		}
		words = append(words, text)
	}
	return words, len(call.Args) > 0 && !isBuiltin(words[len(call.Assigns)])
}

// countWord returns how often text stands in s as a whole word, without quotes.
func (s script) countWord(text string) (count int) {
	for node := range syntax.Preorder(s.file) {
		if word, ok := node.(*syntax.Word); ok && word.Lit() == text {
			count++
		}
	}
	return count
}

// rebindsArgumentsAt reports whether "$@", in the place of a word, might not be the script's own arguments.
func (s script) rebindsArgumentsAt(word string) bool {
	for node := range syntax.Preorder(s.file) {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if strings.Contains(s.text[node.Pos().Offset():node.End().Offset()], word) {
				return true
			}
		case *syntax.CallExpr:
			if changesArguments(wordsOf(node)) {
				return true
			}
		}
	}
	return false
}

// changesArguments recognizes shift, and a set that has more than options.
func changesArguments(words []string) bool {
	if len(words) == 0 || words[0] != "set" {
		return len(words) > 0 && words[0] == "shift"
	}
	for i, word := range words[1:] {
		isOption := word != "--" && strings.IndexAny(word, "-+") == 0
		namesOption := strings.HasSuffix(words[i], "o") // as in -o pipefail
		if !isOption && !namesOption {
			return true
		}
	}
	return false
}

// literal returns a word without its quotes, unless the shell would expand something in it.
func literal(word *syntax.Word) (text string, plain bool) {
	if word == nil {
		return "", true
	}
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text, plain = text+part.Value, !strings.ContainsAny(part.Value, `*?[{~\`)
		case *syntax.SglQuoted:
			text, plain = text+part.Value, !part.Dollar
		case *syntax.DblQuoted:
			inner := (&syntax.Word{Parts: part.Parts}).Lit()
			text, plain = text+inner, len(part.Parts) == 0 || inner != "" && !strings.Contains(inner, `\`)
		default:
			plain = false
		}
		if !plain {
			break
		}
	}
	return text, plain
}

func wordsOf(call *syntax.CallExpr) []string {
	return mapped(call.Args, func(word *syntax.Word) string {
		text, plain := literal(word)
		if !plain {
			return ""
		}
		return text
	})
}

func isBuiltin(name string) bool {
	return isOneOf(name, ": . cd command echo eval exec exit false printf read return set shift source test trap true type unset wait break continue")
}

// grantScript gives h the programs and variables that s uses, and returns all its words.
func (p project) grantScript(h *hook, s script) (said []string, err error) {
	var own []string // its functions and variables
	for node := range syntax.Preorder(s.file) {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			own = append(own, node.Name.Value)
		case *syntax.Assign:
			if node.Name != nil {
				own = append(own, node.Name.Value)
			}
		case *syntax.ParamExp:
			if node.Param == nil {
				continue
			}
			name := node.Param.Value
			_, isSet := h.set[name]
			hasValue := isSet || slices.Contains(own, name) || isOneOf(name, "PATH HOME PWD TMPDIR")
			looksInherited := name != "" && name[0] >= 'A' && name[0] <= 'Z'
			if looksInherited && !hasValue {
				h.env = append(h.env, name)
				own = append(own, name)
			}
		case *syntax.Redirect:
			if target, _ := literal(node.Word); isOneOf(node.Op.String(), "> >> >| &> &>>") && !strings.HasPrefix(target, "/dev/") {
				return nil, errors.New("it writes a file, which takes a write grant in a [[hook]] of your own")
			}
		case *syntax.CallExpr:
			words := wordsOf(node)
			isKnown := len(words) > 0 && words[0] != ""
			if !isKnown || isBuiltin(words[0]) || slices.Contains(own, words[0]) {
				continue
			}
			if err := p.grantProgram(h, words); err != nil {
				return nil, err
			}
			said = append(said, p.spelledOut(h.dir, words)...)
		}
	}
	return said, nil
}

// grantProgram lets the shell of h start one command. A shell looks only on PATH.
func (p project) grantProgram(h *hook, words []string) error {
	if err := p.checkSandboxable(h.dir, words); err != nil {
		return err
	}
	program, found := words[0], isProgram(words[0])
	if isOneOf(program, "npx bunx pnpx") && p.own(h.dir, p.unwrap(h.dir, words)[0]) == "" {
		return fmt.Errorf("%s would download its program, which is not in node_modules/.bin", program)
	}
	if strings.Contains(program, "/") {
		program, found = p.locate(h.dir, program)
	}
	if !found {
		return fmt.Errorf("it runs %s, which is not installed", program)
	}
	if !slices.Contains(h.exec, program) {
		h.exec = append(h.exec, program)
	}
	return nil
}
