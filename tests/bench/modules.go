package main

import (
	"fmt"
	"strings"
)

// Ten modules of 25 rules, each of six lines, make 1,500 lines in every language.
const (
	moduleCount    = 10
	rulesPerModule = 25
)

// A dialect is how one language spells a module. A rule is given its number, a
// folder and an extension.
type dialect struct{ extension, head, rule, tail string }

var luaDialect = dialect{".lua", "local rules = {}\n", `-- Rule %[1]d keeps %[2]s to its owners.
rules[#rules + 1] = function(path, branch)
  if path:find("^%[2]s/.*%%.%[3]s$") and branch ~= "owner-%[1]d" then
    return "rule %[1]d: " .. path .. " may not change on " .. branch
  end
end
`, "return rules\n"}

var dialects = []dialect{
	luaDialect,
	{".js", "export const rules = [];\n", `// Rule %[1]d keeps %[2]s to its owners.
rules.push((path, branch) => {
  if (path.startsWith("%[2]s/") && path.endsWith(".%[3]s") && branch !== "owner-%[1]d") {
    return "rule %[1]d: " + path + " may not change on " + branch;
  }
});
`, ""},
	{".py", "rules = []\n", `# Rule %[1]d keeps %[2]s to its owners.
@rules.append
def rule(path, branch):
    if path.startswith("%[2]s/") and path.endswith(".%[3]s") and branch != "owner-%[1]d":
        return "rule %[1]d: " + path + " may not change on " + branch

`, ""},
	{".sh", "", `# Rule %[1]d keeps %[2]s to its owners.
rules="$rules rule%[1]d"
rule%[1]d() {
  case $1 in %[2]s/*.%[3]s) [ "$2" = owner-%[1]d ] || refuse "rule %[1]d: $1 may not change on $2" ;;
  esac
}
`, ""},
}

func (d dialect) module(index int) string {
	var rules strings.Builder
	for i := range rulesPerModule {
		n := index*rulesPerModule + i
		fmt.Fprintf(&rules, d.rule, n, fmt.Sprint("team", n), []string{"go", "sql"}[n%2])
	}
	return d.head + rules.String() + d.tail
}

// ruleModules returns the modules that scripts/modules.* load.
func ruleModules() files {
	f := files{}
	for _, d := range dialects {
		for module := range moduleCount {
			f[fmt.Sprint("rules", module, d.extension)] = d.module(module)
		}
	}
	return f
}

// ownedFiles breaks the first rule and the last.
var ownedFiles = input{name: "owned", staged: true, generate: func(source) files {
	return files{"team0/a.go": "", "team1/b.go": "", fmt.Sprintf("team%d/c.sql", moduleCount*rulesPerModule-1): ""}
}}
