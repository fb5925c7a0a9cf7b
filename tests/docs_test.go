package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestReadmeTranscripts(t *testing.T) {
	// The README's scratch file goes to a folder of the test's own.
	page := strings.ReplaceAll(readFile(t, projectRoot, "README.md"), "/tmp/", scratch(t, nil)+"/")
	followPage(t, page, projectRoot)
}

func TestTutorial(t *testing.T) {
	followPage(t, readFile(t, projectRoot, "docs/tutorial.md"), scratch(t, nil), "HOME="+scratch(t, nil), "GIT_CONFIG_NOSYSTEM=1")
}

func TestLinksBetweenPages(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(projectRoot, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	readme := readFile(t, projectRoot, "README.md")
	for _, page := range append(pages, filepath.Join(projectRoot, "README.md")) {
		name := strings.TrimPrefix(page, projectRoot+"/")
		if name != "README.md" && !strings.Contains(readme, "]("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(readFile(t, projectRoot, name), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, link[1])
			}
		}
	}
}

// pageBlock matches a block of code, and the file that the text before it says to save it as.
var pageBlock = regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\n\n)?```(\\w+)\n(.*?)```")

// followPage does in one shell what a reader would: it saves the files, and types
// the commands of each console block. In the output that the page shows, "..."
// stands for any text.
func followPage(t *testing.T, page, dir string, env ...string) {
	needProgram(t, "git")
	const separator = "<next command>"
	script, commands, shown := "exec 2>&1\n", []string{}, []string{}
	for _, block := range pageBlock.FindAllStringSubmatch(page, -1) {
		switch file, language, text := block[1], block[2], block[3]; {
		case file != "":
			script += fmt.Sprintf("cat > %s <<'END'\n%sEND\n", file, text)
		case language == "console":
			for _, exchange := range regexp.MustCompile(`(?m)^\$ `).Split(text, -1)[1:] {
				command, output, _ := strings.Cut(exchange, "\n")
				script += command + "\necho '" + separator + "'\n"
				commands, shown = append(commands, command), append(shown, output)
			}
		}
	}
	shell := exec.Command("sh", "-c", script)
	shell.Dir = dir
	shell.Env = append(append(os.Environ(), env...), "PATH="+filepath.Dir(airsl)+":"+os.Getenv("PATH"))
	outputs := strings.Split(finish(t, shell).stdout, separator+"\n")
	if len(commands) == 0 || len(outputs) != len(commands)+1 {
		t.Fatalf("%d commands gave the outputs %q", len(commands), outputs)
	}
	for i, command := range commands {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(shown[i]), `\.\.\.`, ".*")
		if !regexp.MustCompile("(?s)^" + pattern + "$").MatchString(outputs[i]) {
			t.Errorf("$ %s\nprinted:\n%s\nbut the page shows:\n%s", command, outputs[i], shown[i])
		}
	}
}
