package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// tenRealHooks has the keys that each tool's own manifest gives it. The tools come from PATH, so
// that both runners start the very same ones, and nothing is fetched.
const tenRealHooks = `repos:
- repo: builtin
  hooks: [{id: trailing-whitespace}, {id: end-of-file-fixer}, {id: check-yaml}]
- repo: local
  hooks:
  - {id: ruff, name: ruff, language: system, entry: ruff check --force-exclude --fix, types: [python], require_serial: true}
  - {id: ruff-format, name: ruff-format, language: system, entry: ruff format --force-exclude, types: [python], require_serial: true}
  - {id: mypy, name: mypy, language: system, entry: mypy --scripts-are-modules, types: [python], require_serial: true}
  - {id: flake8, name: flake8, language: system, entry: flake8, types: [python], require_serial: true}
  - {id: pyupgrade, name: pyupgrade, language: system, entry: pyupgrade --py310-plus, types: [python]}
  - {id: codespell, name: codespell, language: system, entry: codespell, types: [text]}
  - {id: prettier, name: prettier, language: system, entry: prettier --write --list-different --ignore-unknown, types: [text], require_serial: true}
`

// realRows are what people wait for: real tools, from a config of pre-commit's.
func realRows() []row {
	commit := []string{"git:pre-commit"}
	tools := []string{"ruff", "mypy", "flake8", "pyupgrade", "codespell", "prettier", "node"}
	// Each run is of new content, so that no tool has its answer in a cache.
	const edit = `git diff --cached --name-only | xargs sed -i "s/^REVISION *=.*/REVISION = $$/; s/^. Revision.*/- Revision $$/"; git add -u; `
	// Most commits need no fix, so a runner gets no hint of which hook will make one.
	const cleanCommits = edit + `for run in 1 2 3; do "$AIRSL" hook git:pre-commit; done; `
	fix := func(name, job, spoil string) row {
		return row{
			name: name, job: job, event: commit, tools: tools, peers: []peer{prek}, input: pythonProject(false), isRefused: true,
			before: cleanCommits + edit + spoil + "; git add -u",
		}
	}
	return []row{
		{
			name: "commit", job: "ten real hooks, on five staged files", event: commit, tools: tools,
			peers: []peer{prek}, input: pythonProject(false), refused: pythonProject(true), before: edit,
		},
		{
			name: "all-files", job: "the same on all 220 files", event: []string{"git:pre-commit", "--all-files"}, tools: tools,
			peers: []peer{prek.with("--all-files")}, input: pythonProject(false), before: edit,
		},
		fix("early-fix", "five files, and ruff fixes one", `sed -i "s/^REVISION = /REVISION=/" app/part000.py`),
		fix("late-fix", "five files, and prettier, the last hook, fixes one", `sed -i "s/^- Revision/* Revision/" docs/page000.md`),
	}
}

// pythonProject is 200 modules and 20 pages. Four modules and a page are changed and staged.
func pythonProject(mistyped bool) input {
	return input{
		name: fmt.Sprint("python-", mistyped), staged: true,
		generate: func(s source) files {
			f := files{".pre-commit-config.yaml": tenRealHooks, ".gitignore": ".*_cache/\n", ".prettierignore": "*.yaml\n", "app/__init__.py": ""}
			for i := range s.count(200) {
				f[fmt.Sprintf("app/part%03d.py", i)] = s.pythonModule(i)
			}
			for i := range s.count(200) / 10 {
				f[fmt.Sprintf("docs/page%03d.md", i)] = "# Notes\n\n- Revision 0\n" + fill(3000, func() string { return "\n" + s.words(12) + ".\n" })
			}
			return f
		},
		change: func(s source, committed files) files {
			f := files{"docs/page000.md": committed["docs/page000.md"] + "\nThe end.\n"}
			modules := slices.DeleteFunc(slices.Sorted(maps.Keys(committed)), func(name string) bool { return !strings.Contains(name, "/part") })
			for i := range 4 {
				name := modules[i*len(modules)/4]
				f[name] = committed[name] + "\n\nLIMIT: int = 5\n"
			}
			if mistyped {
				f[modules[0]] += "TITLE: str = 5\n"
			}
			return f
		},
	}
}

// pythonModule returns about 250 typed lines that all the tools accept. Each imports an earlier one.
func (s source) pythonModule(number int) string {
	text := "from dataclasses import dataclass\n"
	if number > 0 {
		text += fmt.Sprintf("\nfrom app import part%03[1]d\n\nPARENT = part%03[1]d.REVISION", s.IntN(number))
	}
	text += "\nREVISION = 0\n"
	for i := range 14 {
		text += fmt.Sprintf(pythonClass, i, s.words(4), s.name(), s.IntN(100))
	}
	return text
}

const pythonClass = `

@dataclass
class Record%d:
    """%s."""

    name: str
    sizes: list[int]

    def summary(self, prefix: str = "%s") -> dict[str, int]:
        totals: dict[str, int] = {}
        for place, size in enumerate(self.sizes):
            if size > %d:
                totals[f"{prefix}-{place}"] = size * REVISION
            elif self.name.startswith(prefix):
                totals[self.name] = sum(self.sizes[:place])
        return totals
`
