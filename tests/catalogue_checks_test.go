package tests

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// randomToken makes up an npm token.
func randomToken() string {
	random := rand.New(rand.NewPCG(1, 2))
	return fmt.Sprintf("npm_%012x%012X%012x", random.Uint64()>>16, random.Uint64()>>16, random.Uint64()>>16)
}

const everyCheck = `[[hook]]
use = ["trailing-whitespace", "end-of-file-fixer", "mixed-line-ending", "fix-byte-order-marker", "check-merge-conflict",
  "check-added-large-files", "check-json", "check-yaml", "check-toml", "check-xml", "check-case-conflict", "check-symlinks",
  "destroyed-symlinks", "check-executables-have-shebangs", "check-shebang-scripts-are-executable", "check-illegal-windows-names",
  "detect-private-key", "forbid-new-submodules", "secrets"]
`

func TestCatalogueSuite(t *testing.T) {
	t.Parallel()
	if got := airslIn(t, projectRoot, "", "test", "hooks/catalogue/checks_test.lua"); got.code != 0 {
		t.Error(got.stdout, got.stderr)
	}
}

func TestChecksInRealCommits(t *testing.T) {
	t.Parallel()
	token := randomToken()
	r := newStagedRepo(t, map[string]string{"airsl.toml": everyCheck, "old": token + "\n", "README": "a\n", "sub.json/a": "a\n"})
	r.sh(`git rm -qr --cached sub.json; (cd sub.json; git init -q; git add .; git commit -qm one)
		ln -s README link.json; git add .; git commit -qm one
		git checkout -qb big; yes line | head -c 1500000 >big; git add big; git commit -qm big
		git checkout -q main; airsl install`)

	t.Log("what was committed before is not judged again")
	r.sh(`printf '\357\273\277b \r\nc\nd' >>notes; echo more >>old; git add .; git commit -qm two
		test "$(git show HEAD:notes)" = "$(printf 'b\nc\nd')"
		git merge -q --no-commit --no-ff big; git commit -qm merge
		git mv big moved; git mv old older; git commit -qm rename
		ln -sf notes link.json; (cd sub.json; git commit -q --allow-empty -m two); git commit -qam "links are not JSON"`)

	r.write("new", "\n"+token+"\n")
	output := r.refuses(`yes other | head -c 600000 >large; ln -s nowhere broken; rm link.json; printf notes >link.json
		echo b >Readme; echo b >aux.c; echo "aux.c filter=lfs" >.gitattributes; echo ls >tool; chmod +x tool; git clone -q sub.json module
		git add .; SKIP=end-of-file-fixer git commit -m three`,
		"new:2: an npm token", "large: 586 KiB", "broken: the symlink leads nowhere", "link.json: the symlink has become",
		`"Readme" and "README"`, "aux.c: Windows", "tool:1: is executable", "module: is a new submodule")
	if strings.Contains(output, token) {
		t.Error("the report shows the secret")
	}
}

func TestBranchAndMessageChecks(t *testing.T) {
	t.Parallel()
	r := newStagedRepo(t, map[string]string{"airsl.toml": "[[hook]]\nuse = ['no-commit-to-branch', 'conventional-commit', 'protect-branch']\n"})
	r.sh(`git init -q --bare ~/remote; airsl install`)
	r.refuses(`git commit -m "fix: a"`, "main is protected")
	r.refuses(`git checkout -qb topic; git commit -m stuff`, "type(scope): description")
	r.refuses(`git commit -m "#12 tidy" -m "fix: tidy"`, `"#12 tidy"`)
	r.sh(`git commit -m "fix: a"; git push ~/remote topic`)
	r.refuses(`git push ~/remote topic:main`, "main is protected")
}

func TestFilesLargerThanTheMemoryCeiling(t *testing.T) {
	t.Parallel()
	const config = `[[hook]]
use = ["trailing-whitespace", "end-of-file-fixer", "mixed-line-ending", "check-merge-conflict", "check-json", "check-xml",
  "check-yaml", "check-toml", "detect-private-key", "secrets"]
[limits]
memory = "24MiB"
`
	const lines, all = 260_000, "airsl hook --config airsl.toml --all-files git:pre-commit"
	filler := strings.Repeat("words ", 16) + "end"
	r := newStagedRepo(t, map[string]string{"airsl.toml": config, "a.json": "", "a.xml": "", "a.yaml": "", "a.toml": ""})
	list := "[\n" + strings.Repeat(`"`+filler+"\",\n", lines)
	r.write("a.json", list+"0]\n")
	r.write("a.xml", "<a>\n"+strings.Repeat("<b>"+filler+"</b>\n", lines)+"</a>\n")
	r.write("a.yaml", strings.Repeat("- a: 1\n  b: [c]\n", lines))
	r.write("a.toml", strings.Repeat("[[a]]\nb = [1]\n", lines))
	r.sh(all)

	r.write("a.json", list+randomToken()+" \n"+strings.Repeat(">", 7)+" theirs\n")
	r.write("a.yaml", "&anchor\n"+strings.Repeat("- a: 1\n", lines))
	r.refuses(all, "a.json:260002: an npm token", "a.json:260003: conflict marker", "a.json:260002: invalid character",
		"a.json: needs a fix that could not be made", "a.yaml: could not be checked")
}

func TestSecretsInFilteredFilesAreJudgedAsGitStoresThem(t *testing.T) {
	t.Parallel()
	r := newStagedRepo(t, map[string]string{"airsl.toml": everyCheck, ".gitattributes": "*.json filter=strip\n"})
	r.write("a.json", "output: "+randomToken()+"\n")
	r.sh(`git config filter.strip.clean 'sed /output/d'; airsl install; git add .; git commit -m one; airsl hook --all-files git:pre-commit`)
	r.write("a.json", "source: "+randomToken()+"\n")
	r.refuses("git commit -am two", "a.json:1: an npm token")
}

func TestFixersObeyTheProjectInRealCommits(t *testing.T) {
	t.Parallel()
	const config = "[[hook]]\nuse = ['trailing-whitespace', 'end-of-file-fixer']\ndir = 'web'\n"
	r := newStagedRepo(t, map[string]string{
		"airsl.toml": config, ".editorconfig": "[web/*.txt]\ntrim_trailing_whitespace = false\n", ".gitattributes": "*.raw -whitespace\n",
		"web/kept.txt": "a \n", "web/kept.raw": "a ", "web/fixed.c": "a \r\nb", "web/out/fixed.c": "a \n", "old": "a\n\nb\n",
	})
	r.sh(`printf '[*]\ntrim_trailing_whitespace = false\n' >~/outside; ln -s ~/outside web/out/.editorconfig
		echo c >>old; git diff >web/change.patch; git checkout old; git add .; airsl install; git commit -m one; git apply web/change.patch`)
	for name, want := range map[string]string{"kept.txt": "a \n", "kept.raw": "a ", "fixed.c": "a\r\nb\r\n", "out/fixed.c": "a\n"} {
		if got := r.git("show", "HEAD:web/"+name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestLinkOutOfASparseConeIsWhole(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"airsl.toml": "[[hook]]\nuse = 'check-symlinks'\n", "in/a": "", "out/deep/b": ""})
	r.sh(`git sparse-checkout set in; airsl install; ln -s ../out/deep/b in/file; ln -s ../out/deep in/folder; git add in; git commit -m links`)
	r.refuses(`ln -s ../out/gone in/broken; git add in; git commit -m broken`, "in/broken: the symlink leads nowhere")
}

func TestSecretsInTheWholeHistory(t *testing.T) {
	t.Parallel()
	const scan = "airsl hook git:pre-commit --config airsl.toml --history"
	r := newCommittedRepo(t, map[string]string{"airsl.toml": "[[hook]]\nuse = 'secrets'\n", "first": randomToken() + "\n"})
	root := r.git("rev-parse", "--short=7", "HEAD")
	r.sh("echo more >>first; git commit -qam more; git rm -q first; git commit -qm gone; git clone -q --depth 1 file://$PWD shallow")
	if output := r.refuses(scan, "first:1: an npm token, in commit "+root); strings.Count(output, "npm token") != 1 {
		t.Errorf("want one report:\n%s", output)
	}
	r.in("shallow").refuses(scan, "git fetch --unshallow")
}

func TestFilesAreChosenByTheirTypes(t *testing.T) {
	t.Parallel()
	needProgram(t, "shellcheck")
	const all = "airsl hook git:pre-commit --config airsl.toml --all-files"
	r := newStagedRepo(t, map[string]string{"a.ipynb": "{", "a.xaml": "<a>", "a.props": "<a>", "own.data": "{", ".envrc": "echo $1\n", "a.zsh": "echo $1\n"})
	r.writeProgram("bin/deploy", "#!/usr/bin/env bash\necho $1\n")
	r.stage("airsl.toml", "[[hook]]\nuse = ['check-json', 'check-xml', 'shellcheck']\n")
	output := r.refuses("git add bin; "+all, "a.ipynb:1", "a.xaml:1", "a.props:1", "In bin/deploy line 2")
	if strings.Contains(output, ".envrc") || strings.Contains(output, "a.zsh") {
		t.Errorf("shellcheck can't judge those:\n%s", output)
	}
	r.stage("airsl.toml", "[[hook]]\nuse = 'check-json'\nfiles = '*.data'\n")
	r.refuses(all, "own.data:1")
}
