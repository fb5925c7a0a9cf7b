package adopt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"airsl/internal/hosts"
)

// pick chooses hooks for a project that has no hook manager. A tool is picked only if it
// comes with the language, or the project shows that it uses it: any other would fail on old code.
func (d *draft) pick() {
	p := d.project
	for name := range strings.FieldsSeq("trailing-whitespace end-of-file-fixer secrets check-merge-conflict check-added-large-files check-case-conflict") {
		d.add(using(name))
	}
	d.addIf(p.has("*.json"), using("check-json"))
	d.addIf(p.has("*.toml"), using("check-toml"))
	d.addIf(p.has("*.yaml", "*.yml"), using("check-yaml", "--allow-multiple-documents"))

	d.addIf(p.has("*.go", "go.mod"), using("gofmt"))
	d.addIf(p.has("go.mod"), using("go-mod-tidy"), using("go-vet"))
	d.addIf(p.has("go.mod") && p.has(".golangci.*"), using("golangci-lint"))

	d.addIf(p.has("Cargo.toml"), using("cargo-fmt"), using("cargo-clippy"))
	d.addIf(p.has("*.rs") && !p.has("Cargo.toml"), using("rustfmt"))

	// Only an old eslint reads .eslintrc, so it must be the project's own.
	setsOldESLint := slices.DeleteFunc(p.foldersWith(".eslintrc*"), func(dir string) bool { return p.own(dir, "eslint") == "" })
	d.addIn(append(p.foldersWith("eslint.config.*"), setsOldESLint...), "eslint")
	d.addIn(append(p.foldersWith(".prettierrc*", "prettier.config.*"), p.foldersSaying(`"prettier":`, "package.json")...), "prettier")
	d.addIn(mapped(p.foldersWith("tsconfig.json"), func(dir string) string { return p.installedFor(dir, "tsc") }), "tsc")

	setsRuff := append(p.foldersWith("ruff.toml", ".ruff.toml"), p.foldersSaying("[tool.ruff", "pyproject.toml")...)
	installsRuff := slices.DeleteFunc(p.foldersWith("pyproject.toml", "requirements*.txt"), func(dir string) bool { return p.own(dir, "ruff") == "" })
	d.addIn(append(installsRuff, setsRuff...), "ruff")
	d.suggestIf(p.has("*.py") && len(installsRuff)+len(setsRuff) == 0, "ruff")
	if p.foldersSaying("[tool.black]", "pyproject.toml") == nil {
		d.addIn(setsRuff, "ruff-format")
	}
	d.addIn(slices.Concat(p.foldersWith("mypy.ini", ".mypy.ini"), p.foldersSaying("[tool.mypy]", "pyproject.toml"), p.foldersSaying("[mypy]", "setup.cfg")), "mypy")

	d.pickForShell()
}

func (d *draft) pickForAgents() {
	d.agents = slices.DeleteFunc(hosts.Agents(), func(agent hosts.Name) bool {
		name := string(agent)
		return d.project.first("."+name, strings.ToUpper(name)+".md", "."+name+"rules") == ""
	})
	d.addIf(len(d.agents) > 0, using("guard-shell"), using("protect-files"), using("redact-secrets"))
}

func (d *draft) pickForShell() {
	p := d.project
	check, format := using("shellcheck"), using("shfmt")
	hasScripts, isChecked := false, p.has(".shellcheckrc")
	for _, file := range p.Files {
		switch samples := sampleFolderOf(file); {
		case strings.HasPrefix(file, ".github/workflows/"), isOneOf(file, ".gitlab-ci.yml Makefile justfile"):
			isChecked = isChecked || p.says(file, "shellcheck")
		case !p.isShellScript(file):
		case samples == "":
			// Borrowed scripts, such as gradlew and config.guess, bring their own directives.
			hasScripts, isChecked = true, isChecked || strings.HasSuffix(file, ".sh") && p.says(file, "# shellcheck ")
		case !slices.Contains(check.filter.Exclude, samples+"/"):
			check.filter.Exclude = append(check.filter.Exclude, samples+"/")
		}
	}
	format.filter = check.filter
	setsShfmt := slices.ContainsFunc([]string{"shell_variant", "binary_next_line", "switch_case_indent", "space_redirects", "[[shell]]", ".sh]"},
		func(sign string) bool { return p.says(".editorconfig", sign) })
	d.addIf(hasScripts && isChecked, check)
	d.suggestIf(hasScripts && !isChecked, "shellcheck")
	d.addIf(hasScripts && setsShfmt, format)
}

func (d *draft) addIf(suits bool, hooks ...hook) {
	for _, h := range hooks {
		if suits {
			d.add(h)
		}
	}
}

func (d *draft) suggestIf(suits bool, use string) {
	if suits {
		d.lacking = append(d.lacking, fmt.Errorf("use = %q would suit, but the project has not used it, so it may find old faults", use))
	}
}

// add picks h, or notes that its tool is missing.
func (d *draft) add(h hook) {
	launched := d.project.throughYarn(h)
	switch err := d.project.checkInstalled(launched); {
	case err == nil:
		d.picked = append(d.picked, launched.namedApartFrom(d.picked))
	case h.dir == "":
		d.lacking = append(d.lacking, fmt.Errorf("use = %q would suit, but %w", h.use[0], err))
	default:
		d.lacking = append(d.lacking, fmt.Errorf("use = %q would suit in %s, but %w", h.use[0], h.dir, err))
	}
}

// addIn picks a tool for some folders. A folder inside another has its own hook only if it has its own copy of the tool.
func (d *draft) addIn(folders []string, use string) {
	program := programOf(using(use))
	var hooks []hook
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		outer := -1
		for i, h := range hooks {
			if h.dir == "" || strings.HasPrefix(dir, h.dir+"/") {
				outer = i
			}
		}
		if outer >= 0 && d.project.own(dir, program) == d.project.own(hooks[outer].dir, program) {
			continue
		}
		if outer >= 0 {
			hooks[outer].filter.Exclude = append(hooks[outer].filter.Exclude, "/"+literalGlob(dir)+"/")
		}
		h := using(use)
		if dir != "" {
			h.dir, h.name = dir, use+"-"+path.Base(dir)
		}
		hooks = append(hooks, h)
	}
	d.addIf(true, hooks...)
}
