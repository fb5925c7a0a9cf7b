package listing

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/catalogue.md")

const pageIntroduction = `<!-- Made from hooks/catalogue by "go test ./internal/tool/listing -update". -->
# The catalogue

~~~toml
[[hook]]
use = ["trailing-whitespace", "secrets", "gofmt"]

[[hook]]
use = "ruff"
args = ["--fix"]
exclude = "migrations/"
~~~

These hooks are built into airsl, and ´use´ names them. Each brings the defaults shown here, which
[your keys adjust](config.md#using-the-catalogue). ´airsl list NAME´ also shows a hook's source.
`

const toolsIntroduction = `
You install these tools yourself. airsl looks [where the tool's ecosystem puts it](program-hooks.md#where-it-is-found), and then on ´PATH´.

A tool reads your own settings for it, and writes only to a cache of its own, [as it would from a ´run´ entry](program-hooks.md#what-a-known-tool-gets).
A ´read´ grant that you add to a tool may start with one of these:

| name | place |
|---|---|
| ´$PARENTS´ | each folder above the project |
| ´$HOME´, ´$XDG_CONFIG_HOME´, ´$RUSTUP_HOME´, ´$CARGO_HOME´, ´$GOENV´, ´$GOROOT´, ´$GOMODCACHE´, ´$UV_PYTHON_INSTALL_DIR´ | what that variable names, or else the tool's default. ´go env -w´ counts too |

A tool has no network, so run ´go mod download´ first if a module is missing.
`

// page returns the catalogue's manual in Markdown.
func page(all []section) string {
	var out strings.Builder
	ticks := strings.NewReplacer("´", "`", "~~~", "```") // a raw string can't hold them
	cell := strings.NewReplacer("|", `\|`).Replace
	out.WriteString(ticks.Replace(pageIntroduction))
	for _, s := range all {
		fmt.Fprintf(&out, "\n## %s\n\n| name | what it does |\n|---|---|\n", s.title)
		for _, e := range s.entries {
			fmt.Fprintf(&out, "| [%s](#%[1]s) | %s |\n", e.Name, cell(e.Summary))
		}
		if s.title == "Tools" {
			out.WriteString(ticks.Replace(toolsIntroduction))
		}
		for _, e := range s.entries {
			fmt.Fprintf(&out, "\n### %s\n\n```toml\n%s```\n", e.Name, e.Defaults())
			if len(e.Options) > 0 {
				out.WriteString("\n| option | what it does |\n|---|---|\n")
			}
			for _, option := range e.Options {
				fmt.Fprintf(&out, "| `%s` | %s |\n", cell(option.Usage), cell(option.Help))
			}
			if e.Get != "" {
				fmt.Fprintf(&out, "\nIf it is missing: %s\n", e.Get)
			}
		}
	}
	return out.String()
}

func TestPageIsCurrent(t *testing.T) {
	const path = "../../../docs/catalogue.md"
	all, err := sections()
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(path, []byte(page(all)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if committed, err := os.ReadFile(path); err != nil || string(committed) != page(all) {
		t.Error("docs/catalogue.md is stale: run go test ./internal/tool/listing -update")
	}
}
