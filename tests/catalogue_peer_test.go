package tests

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"airsl/hooks/catalogue"
	"airsl/tests/mirror"
)

// These tests hold the catalogue against pre-commit-hooks and prek, on seeded random files.

// An upstream is a set of hooks for which the catalogue has substitutes.
type upstream struct {
	substitute func(id string, args []string) (catalogue.Substitute, bool)
	// run runs the real hook on some files.
	run func(r repo, id string, args, files []string) result
}

var preCommitHooks = upstream{
	substitute: func(id string, args []string) (catalogue.Substitute, bool) {
		return catalogue.ForPreCommitHooks(id, "v5.0.0", args)
	},
	run: func(r repo, id string, args, files []string) result {
		program := needProgram(r.T, strings.Replace(id, "trailing-whitespace", "trailing-whitespace-fixer", 1))
		return r.run(program, slices.Concat(args, files)...)
	},
}

// namesakes is pre-commit-hooks again, against the entries as "use" gives them.
var namesakes = upstream{
	substitute: func(id string, args []string) (catalogue.Substitute, bool) {
		return catalogue.Substitute{Use: id, Args: args}, true
	},
	run: preCommitHooks.run,
}

var prekBuiltins = upstream{
	substitute: catalogue.ForPrekBuiltin,
	run: func(r repo, id string, args, _ []string) result {
		prek := needProgram(r.T, "prek")
		r.env = slices.Concat(r.env, mirror.New(r.T).Env())
		r.write(".git/prek.yaml", fmt.Sprintf("repos: [{repo: builtin, hooks: [{id: %s, args: %s}]}]\n", id, asList(args)))
		return r.run(prek, "run", "--config", ".git/prek.yaml", "--all-files")
	},
}

// asList writes words as JSON, which TOML and YAML read too.
func asList(words []string) []byte {
	list, _ := json.Marshal(append([]string{}, words...))
	return list
}

// compare runs a test, with the config for the substitute of a hook.
func (peer upstream) compare(t *testing.T, id string, args []string, test func(t *testing.T, config string)) {
	t.Run(id+" "+strings.Join(args, " "), func(t *testing.T) {
		t.Parallel()
		s, ok := peer.substitute(id, args)
		if !ok {
			t.Fatal("there is no substitute")
		}
		test(t, fmt.Sprintf("[[hook]]\nuse = %q\nargs = %s\n", s.Use, asList(s.Args)))
	})
}

// mutants returns files that are base with some of parts put in at random places.
func mutants(extension, base string, edits int, parts ...string) map[string]string {
	random, files := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	for i := range 300 {
		text := []rune(base)
		for range random.IntN(edits + 1) {
			at := random.IntN(len(text) + 1)
			text = slices.Replace(text, at, min(len(text), at+random.IntN(2)), []rune(parts[random.IntN(len(parts))])...)
		}
		files[fmt.Sprintf("f%03d.%s", i, extension)] = string(text)
	}
	return files
}

// numbered returns a file for each text.
func numbered(extension string, texts ...string) map[string]string {
	files := map[string]string{}
	for i, text := range texts {
		files[fmt.Sprintf("f%03d.%s", i, extension)] = text
	}
	return files
}

// bothOn runs an entry and its namesake, each on its own copy of files, and
// compares the bytes that they leave and the files that they name.
func (peer upstream) bothOn(t *testing.T, files map[string]string, entry string, args ...string) {
	peer.compare(t, entry, args, func(t *testing.T, config string) {
		ours, theirs, names := newStagedRepo(t, files), newStagedRepo(t, files), slices.Sorted(maps.Keys(files))
		ours.write("airsl.toml", config)
		got := ours.run(airsl, "hook", "--config", "airsl.toml", "--all-files", "git:pre-commit")
		want := peer.run(theirs, entry, args, names)
		if got.code != 1 || want.code != 1 || strings.Contains(want.stderr, "Traceback") {
			t.Fatalf("we exited %d:\n%.2000s\nthe peer exited %d:\n%.2000s", got.code, got.stdout+got.stderr, want.code, want.stderr)
		}
		fileName := regexp.MustCompile(`f\d{3}\.\w+`)
		named, wanted := fileName.FindAllString(got.stdout+got.stderr, -1), fileName.FindAllString(want.stdout+want.stderr, -1)
		for _, name := range names {
			content, wantContent := readFile(t, ours.dir, name), readFile(t, theirs.dir, name)
			refused, wantRefused := slices.Contains(named, name), slices.Contains(wanted, name)
			if content != wantContent {
				t.Fatalf("%q became %q; want %q", files[name], content, wantContent)
			} else if content == files[name] && refused != wantRefused {
				t.Errorf("%.200q: refused is %v; want %v", files[name], refused, wantRefused)
			}
		}
	})
}

func TestFixersWriteTheSameBytesAsPreCommitHooks(t *testing.T) {
	files := mutants("md", "", 14, "a", "é", "x", "]", " ", "  ", "\t", "\v", "\f", "\u00a0", "\n", "\n", "\r\n", "\r", "\uFEFF")
	preCommitHooks.bothOn(t, files, "trailing-whitespace")
	preCommitHooks.bothOn(t, files, "trailing-whitespace", "--markdown-linebreak-ext=txt,.MD")
	preCommitHooks.bothOn(t, files, "trailing-whitespace", "--chars", " ]")
	preCommitHooks.bothOn(t, files, "trailing-whitespace", "--chars=x\r", "--markdown-linebreak-ext", "*")
	preCommitHooks.bothOn(t, files, "end-of-file-fixer")
	preCommitHooks.bothOn(t, files, "fix-byte-order-marker")
	for _, mode := range []string{"auto", "lf", "crlf", "cr", "no"} {
		preCommitHooks.bothOn(t, files, "mixed-line-ending", "--fix", mode)
	}
}

func TestSyntaxChecksAgreeWithPreCommitHooks(t *testing.T) {
	preCommitHooks.bothOn(t, mutants("json", `{"a": [1, -2.5e3, NaN, true], "b": {"a": "é\ud800\n"}, "c": null}`, 2,
		"a", "1", "0", "-", ",", " ", "\r\n", `"`, `\`, "{", "]", "//", `"a": 1,`, "Infinity", "\t"), "check-json")

	preCommitHooks.bothOn(t, mutants("toml", "a = 1\nb.c = \"é\"\n[d]\ne = [1.5, {f = true}]\n[[g]]\nh = 'x'\n[[g]]\nh = 2\n", 2,
		"a", "d", "g", ".", "=", " ", `"`, "[", "]", "#", "_", "\na = 2\n", "\n[b]\n", "\n[g.h]\n"), "check-toml")
	preCommitHooks.bothOn(t, numbered("toml", "\uFEFFa = 1", "a = {b = 1,\n c = 2}", "a = {b = 1, }", "a = {b = [1,\n2,], c = '''\n,}'''} # {\n",
		`a = "\e"`, `a = "\x41"`, `a = ['\e', "\\e", """\"x"""""]`, "a = 07:32", "a = 1979-05-27T07:32:00-07:00", "a = 1979-05-27 07:32Z"), "check-toml")

	xml := `<?xml version="1.0"?>` + "\n" + `<a b="1" c='&lt;'><!-- é --><d/>x &#65;<![CDATA[<]]><?p q?><e:f></e:f></a>` + "\n"
	preCommitHooks.bothOn(t, mutants("xml", xml, 2, "a", "b", "é", " ", "\r\n", "<", ">", "&", `"`, "/", "--", "]]>", "<g/>", ` b="2"`, "&h;"), "check-xml")

	lines := []string{"a: 1\n", "b: [c, 'd']\r\n", "e:\n", "  a: é\n", "  - f\n", "- g\n", "# h\n", "---\n", "1: i\n", "0x1: j\n",
		"'1': k\n", "l: !Ref m\n", "n: |\n  o\n", "p: \"q\n", "\tr: s\n", "t: u: v\n", "w: {x: 1, x: 2}\n"}
	random, yaml := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	for i := range 300 {
		for range 1 + random.IntN(4) {
			yaml[fmt.Sprintf("f%03d.yaml", i)] += lines[random.IntN(len(lines))]
		}
	}
	preCommitHooks.bothOn(t, yaml, "check-yaml")
	preCommitHooks.bothOn(t, yaml, "check-yaml", "--allow-multiple-documents")
	preCommitHooks.bothOn(t, yaml, "check-yaml", "--unsafe")
	preCommitHooks.bothOn(t, numbered("yml", "\uFEFFa: 1\n", "", "a: {{ b }}\n", "a: !!python/name:b c\n", "a: &b 1\nc: *b\n", "a: *b\n", "a: &b {c: 1}\nd:\n  <<: *b\n  c: 2\n",
		"a: \x01\n", "a: @b\n", "a: \"\\/\"\n", "%YAML 1.2\n---\na: 1\n", "a: 1\n...\n", "a: 1\n---\n",
		"a:\t1\n", "? [a]\n: b\n", "<<: {a: 1}\nb: 1\nb: 2\n", "a: ${{ b }}\n", "a: [${{ b }}]\n", "on: 1\ntrue: 2\n"), "check-yaml")
	preCommitHooks.bothOn(t, numbered("json", "\uFEFF{}", "", " ", "{} {}", "// a\n{}", "[1,]", "\"\xe9\"", "1e999", "-Infinity"), "check-json")
}

func TestOtherChecksAgreeWithPreCommitHooks(t *testing.T) {
	marker := func(c string) string { return "\n" + strings.Repeat(c, 7) }
	preCommitHooks.bothOn(t, mutants("c", "", 1, marker("<")+" a\n", marker("=")+"\r\n", marker(">")+" b", marker("=")+"=\n", marker("<")+"< a\n", " <<<<<<< a\n"),
		"check-merge-conflict", "--assume-in-merge")
	preCommitHooks.bothOn(t, mutants("txt", "", 4, "#", "!", "#!", " ", "\uFEFF"), "check-shebang-scripts-are-executable")
	preCommitHooks.bothOn(t, mutants("txt", strings.Repeat("a", 1023), 4, "a", "é"), "check-added-large-files", "--maxkb=1", "--enforce-all")
}

func TestUpstreamModeMakesNoException(t *testing.T) {
	files := map[string]string{".editorconfig": "[*]\ntrim_trailing_whitespace = false\ninsert_final_newline = false\n", ".gitattributes": "* -whitespace\n"}
	for _, name := range []string{"f001.patch", "testdata/f002.txt", "f003.py", "f004.md"} {
		files[name] = "\uFEFFa = '''b  \r\nc \\ \r\nd\n'''"
	}
	for _, id := range []string{"trailing-whitespace", "end-of-file-fixer", "mixed-line-ending", "fix-byte-order-marker"} {
		preCommitHooks.bothOn(t, files, id)
	}
	var headers []string
	for _, kind := range []string{"", "RSA ", "DSA ", "EC ", "OPENSSH ", "ENCRYPTED ", "SSH2 ENCRYPTED ", "PGP ", "OTHER "} {
		headers = append(headers, "BEGIN "+kind+"PRIVATE KEY", "x BEGIN "+kind+"PRIVATE KEY BLOCK")
	}
	headers = append(headers, "BEGIN "+"OpenVPN Static key V1", "PuTTY-User-"+"Key-File-2", "PuTTY-User-"+"Key-File-3")
	preCommitHooks.bothOn(t, numbered("txt", headers...), "detect-private-key")
}

func TestSubstitutesAgreeWithPrek(t *testing.T) {
	text := mutants("md", "", 14, "a", "é", " ", "  ", "\t", "\n", "\n", "\r\n", "\uFEFF")
	for _, hook := range []string{
		"trailing-whitespace", "trailing-whitespace --markdown-linebreak-ext md", "end-of-file-fixer", "fix-byte-order-marker",
		"mixed-line-ending", "mixed-line-ending --fix=crlf", "mixed-line-ending -f no",
	} {
		words := strings.Fields(hook)
		prekBuiltins.bothOn(t, text, words[0], words[1:]...)
	}
	yaml := numbered("yaml", "a: 1\n", "a: !Ref b\n", "a: 1\na: 2\n", "a: [\n", "a: 1\n---\nb: 2\n")
	for _, args := range [][]string{nil, {"-m"}, {"--unsafe"}, {"--disallow-unknown-tags"}} {
		prekBuiltins.bothOn(t, yaml, "check-yaml", args...)
	}
	prekBuiltins.bothOn(t, numbered("json", "{}", "[1,]", "// a\n{}", `{"a": 1, "a": 2}`), "check-json")
	prekBuiltins.bothOn(t, numbered("toml", "a = 1", "a = ", "a = {b = 1,\n}", "a = 1\na = 2"), "check-toml")
	prekBuiltins.bothOn(t, numbered("txt", "a\nTODO b\n", "a todo\n", ""), "deny-pattern", "-i", "^todo")
	prekBuiltins.bothOn(t, numbered("xml", "<a/>", "<a>", "<a></b>"), "check-xml")
	prekBuiltins.bothOn(t, numbered("txt", "a", "BEGIN "+"RSA PRIVATE KEY"), "detect-private-key")
}

func TestWhatHasNoSubstitute(t *testing.T) {
	for _, hook := range []string{
		"check-ast v5.0.0", "check-json v3.4.0", "check-json v6.0.1", "check-json main", "check-json v5.0.0-rc1", "check-json v5.0.0 --upstream",
		"check-xml v5.0.0 --any", "check-yaml v5.0.0 --allow-mul", "check-yaml v5.0.0 more.yaml", "check-added-large-files v5.0.0 --maxkb=1.5",
		"trailing-whitespace v5.0.0 --markdown-linebreak-ext a.md", "no-commit-to-branch v5.0.0 -p a(?<!b)",
	} {
		words := strings.Fields(hook)
		if s, ok := catalogue.ForPreCommitHooks(words[0], words[1], words[2:]); ok {
			t.Errorf("%s: got %v", hook, s)
		}
	}
}
