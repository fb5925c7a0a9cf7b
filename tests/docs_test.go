package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"
	"airsl/internal/runner/config"
)

// The manual is a test. Its pages are read by these rules:
//
//   - The commands of a page's console blocks are typed into one shell, in a new
//     git repository, and must print what the page shows. There "..." stands for
//     any text, and a hook's time for any time.
//   - A block after "Save this as `FILE`:" is written to that file first.
//   - <!-- given: COMMAND --> prepares what a reader is taken to have already.
//   - <!-- needs: PROGRAM --> names an outside program that the commands run.
//   - <!-- needs: airsl ... --> asks about the kernel, and skips the commands where that fails.
//   - A toml block is a config, unless the line before it names another .toml file.
//   - A lua block compiles.

// A page is one file of the manual, named from the top of the checkout.
type page struct{ name, text string }

func manualPages(t *testing.T) (pages []page) {
	docs, err := filepath.Glob(filepath.Join(projectRoot, "docs", "*.md"))
	if err != nil || len(docs) == 0 {
		t.Fatal("no pages", err)
	}
	for _, file := range append(docs, "README.md", "CHANGELOG.md") {
		name := strings.TrimPrefix(file, projectRoot+"/")
		pages = append(pages, page{name, readFile(t, projectRoot, name)})
	}
	return pages
}

// A block is fenced code with the line that leads to it, or a comment for this test.
type block struct{ lead, kind, text string }

var (
	fenceOrComment = regexp.MustCompile("(?m)(?:^(.*)\n\n)?^```(\\w+)\n((?s:.*?))^```|^<!-- (given|needs): ((?s:.*?)) -->")
	saveAs         = regexp.MustCompile("Save this as `([^`]+)`:$")
	hookTime       = regexp.MustCompile(`(?m) +[\d.]+ m?s$`)
)

func (p page) blocks() (blocks []block) {
	for _, m := range fenceOrComment.FindAllStringSubmatch(p.text, -1) {
		lead := m[1]
		if comment := fenceOrComment.FindStringSubmatch(lead); comment != nil {
			blocks = append(blocks, block{"", comment[4], comment[5]})
		}
		blocks = append(blocks, block{lead, m[2] + m[4], m[3] + m[5]})
	}
	return blocks
}

func TestTranscripts(t *testing.T) {
	t.Parallel()
	needProgram(t, "git")
	for _, p := range manualPages(t) {
		if strings.Contains(p.text, "```console") {
			t.Run(path.Base(p.name), func(t *testing.T) {
				t.Parallel()
				p.follow(t)
			})
		}
	}
}

// follow does what a reader of the page would.
func (p page) follow(t *testing.T) {
	home := scratch(t, map[string]string{".gitconfig": gitIdentity})
	shell := func(script string) result {
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + pathWithAirsl(), "GIT_CONFIG_NOSYSTEM=1"}
		return finish(t, cmd)
	}
	const separator = "<next command>"
	script := "exec 2>&1; git init --quiet app && cd app || exit\n"
	var commands, shown []string
	for _, b := range p.blocks() {
		switch file := saveAs.FindStringSubmatch(b.lead); {
		case file != nil:
			script += fmt.Sprintf("mkdir -p %s && cat >%s <<'END'\n%sEND\n", path.Dir(file[1]), file[1], b.text)
		case b.kind == "needs" && !strings.HasPrefix(b.text, "airsl "):
			need.Program(t, b.text)
		case b.kind == "needs" && shell(b.text).code != 0:
			t.Skipf("the page needs %q to succeed", b.text)
		case b.kind == "given":
			script += "{ " + b.text + "\n} >/dev/null || exit\n"
		case b.kind == "console":
			for _, exchange := range regexp.MustCompile(`(?m)^\$ `).Split(b.text, -1)[1:] {
				command, output, _ := strings.Cut(exchange, "\n")
				script += command + "\necho '" + separator + "'\n"
				commands, shown = append(commands, command), append(shown, output)
			}
		}
	}
	outputs := strings.Split(shell(script).stdout, separator+"\n")
	if len(commands) == 0 || len(outputs) != len(commands)+1 {
		t.Fatalf("%d commands gave the outputs %q", len(commands), outputs)
	}
	for i, command := range commands {
		if !shows(shown[i], outputs[i]) {
			t.Errorf("$ %s\nprinted:\n%s\nbut the page shows:\n%s", command, outputs[i], shown[i])
		}
	}
}

func shows(shown, output string) bool {
	plain := func(text string) string { return strings.TrimSuffix(hookTime.ReplaceAllString(text, " TIME"), "\n") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(plain(shown)), `\.\.\.`, ".*")
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(plain(output))
}

func TestConfigsInTheManualLoad(t *testing.T) {
	t.Parallel()
	tomlFile := regexp.MustCompile("([\\w.-]+\\.toml)`")
	for _, p := range manualPages(t) {
		for _, b := range p.blocks() {
			named := tomlFile.FindAllStringSubmatch(b.lead, -1)
			switch {
			case b.kind != "toml", named != nil && named[len(named)-1][1] != config.DefaultName:
			case p.name == "docs/catalogue.md" && !strings.Contains(b.text, "[[hook]]"): // an entry's own text
			default:
				included := config.Inputs{Files: map[string][]byte{".pre-commit-config.yaml": []byte("repos: []")}}
				if _, err := config.Replay("", filepath.Join(t.TempDir(), config.DefaultName), []byte(b.text), included); err != nil {
					t.Errorf("%s: %v, in:\n%s", p.name, err, b.text)
				}
			}
		}
	}
}

func TestLuaInTheManualCompiles(t *testing.T) {
	t.Parallel()
	scripts := map[string]string{}
	for _, p := range manualPages(t) {
		for i, b := range p.blocks() {
			if b.kind == "lua" {
				scripts[fmt.Sprintf("%s-block%d.lua", p.name, i+1)] = b.text
			}
		}
	}
	if got := airslIn(t, scratch(t, scripts), "", "check"); got.code != 0 {
		t.Error(got.stdout, got.stderr)
	}
}

func TestCommandsPageNamesEveryCommand(t *testing.T) {
	t.Parallel()
	_, help, _ := strings.Cut(airslIn(t, ".", "", "--help").stdout, "Commands:\n")
	help, _, _ = strings.Cut(help, "\n\n")
	commands := regexp.MustCompile(`(?m)^  (\w+(?: \w+)?)  `).FindAllStringSubmatch(help, -1)
	if len(commands) == 0 {
		t.Fatalf("no commands in %q", help)
	}
	for _, command := range commands {
		if !strings.Contains(readFile(t, projectRoot, "docs/commands.md"), "`airsl "+command[1]) {
			t.Errorf("docs/commands.md lacks airsl %s", command[1])
		}
	}
}

func TestLinksBetweenPages(t *testing.T) {
	t.Parallel()
	readme := readFile(t, projectRoot, "README.md")
	for _, p := range manualPages(t) {
		if p.name != "README.md" && !strings.Contains(readme, "]("+p.name+")") {
			t.Errorf("the README does not list %s", p.name)
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(p.text, -1) {
			target, anchor := p.name, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(p.name), link[1])
			}
			if _, err := os.Stat(filepath.Join(projectRoot, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", p.name, target)
			} else if anchor != "" && !slices.Contains(anchors(readFile(t, projectRoot, target)), anchor) {
				t.Errorf("%s links to #%s, which is no heading of %s", p.name, anchor, target)
			}
		}
	}
}

// anchors returns the names by which links reach a page's headings.
func anchors(text string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		name := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}
