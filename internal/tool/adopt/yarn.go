package adopt

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"airsl/hooks/catalogue"
)

// throughYarn has yarn start the program of h, if Plug'n'Play keeps it in an archive and not in node_modules.
func (p project) throughYarn(h hook) hook {
	program := programOf(h)
	if program == "" || !p.isInPlugAndPlay(h.dir, program) {
		return h
	}
	h.name = h.shownName()
	if h.use != nil {
		h = h.spelledOut()
	}
	launcher := []string{"yarn", "run", "--binaries-only"}
	manifest, _ := readText(p.path(path.Join(h.dir, "package.json"))) // a folder may have none
	if h.dir != "" && !strings.Contains(manifest, `"`+strings.Replace(program, "tsc", "typescript", 1)+`"`) {
		launcher = append(launcher, "--top-level")
	}
	h.run, h.read = slices.Concat(launcher, h.run), []string{"~/.yarn/berry"}
	return h
}

func (p project) isInPlugAndPlay(dir, program string) bool {
	for p.first(path.Join(dir, ".pnp.cjs")) == "" {
		if dir == "" {
			return false
		}
		dir = folderOf(dir)
	}
	lock, _ := readText(p.path(path.Join(dir, "yarn.lock"))) // without one, nothing is installed
	return regexp.MustCompile(`\n  bin:\r?\n(?:    .*\n)*    ` + regexp.QuoteMeta(program) + `: `).MatchString(lock)
}

// spelledOut returns a tool of the catalogue as a program's hook, so that its command can be changed.
func (h hook) spelledOut() hook {
	e, _ := catalogue.Lookup(h.use[0]) // It has a program, so it is known.
	h.use, h.run, h.on = nil, listIn(e, "run"), []string{"pre-commit"}
	h.filter.Files = listIn(e, "files")
	h.fix, h.noFiles = e.Keys["fix"] == true, e.Keys["pass_files"] == false
	return h
}
