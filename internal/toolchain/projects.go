package toolchain

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// This file knows where the catalogue's tools must run for a file, and with which options.

// A place is a folder that holds some of a hook's files.
type place struct {
	hookDir string // a real path
	folder  string // from hookDir, with slashes
}

func (p place) path(name string) string { return filepath.Join(p.hookDir, p.folder, name) }

func (p place) has(name string) bool { return paths.Resolves(p.path(name)) }

func (p place) read(name string) string { return readProjectFile(p.path(name)) }

// readProjectFile follows no link out of a checkout, since what it returns may go on a program's command line.
func readProjectFile(file string) string {
	real, err := paths.Real(file)
	tops := checkoutsAround(filepath.Dir(file))
	leavesCheckout := len(tops) > 0 && !paths.Within(real, tops[0])
	if err != nil || leavesCheckout {
		return ""
	}
	return paths.ReadText(real)
}

// nearest returns the first place that fits, from p up to the hook's folder. If none does, it returns the last.
func (p place) nearest(fits func(place) bool) (place, bool) {
	for !fits(p) {
		if p.folder == "." {
			return p, false
		}
		p.folder = path.Dir(p.folder)
	}
	return p, true
}

// anyAbove reports whether p or any folder above it fits, even outside the hook's.
func (p place) anyAbove(fits func(place) bool) bool {
	return slices.ContainsFunc(ancestry(p.path("")), func(dir string) bool { return fits(place{dir, "."}) })
}

// holdsSamples reports whether p is among a project's tests, where a manifest may be only a test's input.
func (p place) holdsSamples() bool {
	return slices.ContainsFunc(strings.Split(p.folder, "/"), func(name string) bool {
		return slices.Contains([]string{"tests", "testdata", "fixtures"}, name)
	})
}

func holding(names ...string) func(place) bool {
	return func(p place) bool { return slices.ContainsFunc(names, p.has) }
}

// goModuleCalls runs in the module that p is part of. "./..." stops at a nested one.
func goModuleCalls(p place) []Call {
	module, _ := p.nearest(holding("go.mod"))
	return []Call{{Dir: module.folder}}
}

// eslintCalls silences the warning about a file that eslint's settings ignore. Only flat configs have the option.
func eslintCalls(p place) []Call {
	call := Call{Dir: "."}
	if p.anyAbove(holding("eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts", "eslint.config.mts", "eslint.config.cts")) {
		call.Args = []string{"--no-warn-ignored"}
	}
	return []Call{call}
}

// shfmtCalls has shfmt skip what .editorconfig tells it to. The option came with 3.8, so it is given only where it matters.
func shfmtCalls(p place) []Call {
	call := Call{Dir: "."}
	ignores := regexp.MustCompile(`(?mi)^\s*ignore\s*=\s*true`)
	if p.anyAbove(func(p place) bool { return ignores.MatchString(p.read(".editorconfig")) }) {
		call.Args = []string{"--apply-ignore"}
	}
	return []Call{call}
}

// cargoCalls runs cargo in the workspace that p is part of. A file outside any crate has none.
func cargoCalls(p place, args ...string) []Call {
	crate, found := p.nearest(func(p place) bool { return p.has("Cargo.toml") && !p.holdsSamples() })
	if !found {
		crate, _ = p.nearest(holding("Cargo.toml"))
	}
	if !crate.anyAbove(holding("Cargo.toml")) {
		return nil
	}
	workspace, isMember := crate.nearest(func(above place) bool {
		settings := readManifest(above.path("")).Workspace
		return settings != nil && !slices.ContainsFunc(settings.Exclude, func(excluded string) bool {
			return paths.Within(crate.path(""), above.path(excluded))
		})
	})
	if !isMember {
		workspace = crate
	}
	return []Call{{Dir: workspace.folder, Args: args}}
}

// clippyCalls makes a warning fail, unless the hook's arguments give the lints' levels.
func clippyCalls(p place, args []string) []Call {
	if slices.Contains(args, "--") {
		return cargoCalls(p)
	}
	return cargoCalls(p, "--", "--deny=warnings")
}

// tscCalls checks the project that p is part of. A tsconfig.json may have no files of its own
// and only refer to others, which tsc follows only in a build.
func tscCalls(p place, args []string) []Call {
	if slices.Contains(args, "-p") || slices.Contains(args, "--project") {
		return []Call{{Dir: "."}}
	}
	project, _ := p.nearest(holding("tsconfig.json"))
	if !project.anyAbove(holding("tsconfig.json")) {
		return nil
	}
	settings := project.read("tsconfig.json")
	_, references, _ := strings.Cut(settings, `"references"`)
	references, _, _ = strings.Cut(references, "]")
	var calls []Call
	for _, found := range regexp.MustCompile(`(?m)^\s*//.*|"path"\s*:\s*"([^"]+)"`).FindAllStringSubmatch(references, -1) {
		if isComment := found[1] == ""; !isComment {
			calls = append(calls, Call{Dir: project.folder, Args: []string{"--project", found[1]}})
		}
	}
	if hasNoFiles := regexp.MustCompile(`"(?:files|include)"\s*:\s*\[\s*\]`).MatchString(settings); hasNoFiles && calls != nil {
		return calls
	}
	return []Call{{Dir: project.folder}}
}

// mypyCalls checks the whole project that p is part of. Given names, mypy would miss
// the callers of a changed function, and check what its settings exclude.
func mypyCalls(p place, args []string) []Call {
	project, _ := p.nearest(func(p place) bool { return mypySettings(p) != "" })
	hasTargets := regexp.MustCompile(`(?m)^\s*(?:files|packages|modules)\s*[=:]`).MatchString(mypySettings(project))
	namesTargets := slices.ContainsFunc(args, func(arg string) bool {
		isModule := strings.HasSuffix(arg, ".py") && project.has(arg)
		isPath := isModule || paths.IsFolder(project.path(arg))
		return arg == "-p" || arg == "-m" || isPath
	})
	if hasTargets || namesTargets {
		return []Call{{Dir: project.folder}}
	}
	return []Call{{Dir: project.folder, Args: []string{"."}}}
}

// mypySettings returns mypy's own section of the first settings file in p that has one, or "".
func mypySettings(p place) string {
	for _, name := range [...]string{"mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"} {
		text := "\n" + strings.TrimPrefix(p.read(name), "\uFEFF")
		for _, header := range [...]string{"\n[mypy]", "\n[tool.mypy]"} {
			if _, rest, ok := strings.Cut(text, header); ok {
				section, _, _ := strings.Cut(rest, "\n[")
				return header + section
			}
		}
	}
	return ""
}
