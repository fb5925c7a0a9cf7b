package toolchain

import (
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

const nodeFolder = "node_modules/.bin"

var node = ecosystem{
	folders: []string{nodeFolder},
	tools: []tool{
		{names: []string{"node", "nodejs"}, isGlobal: true},
		{names: []string{"npx", "corepack"}, role: wrapper, isGlobal: true},
		{names: []string{"npm"}, role: taskRunner, isGlobal: true},
		{names: []string{"pnpm", "yarn", "bun", "turbo", "nx"}, role: taskRunner},
		{names: []string{"prettier"}, reads: []string{"$PARENTS/.editorconfig", "$PARENTS/.prettierrc*", "$PARENTS/prettier.config.*"}},
		{
			names:     []string{"eslint"},
			reads:     []string{"$PARENTS/eslint.config.*", "$PARENTS/.eslintrc*"},
			variables: []string{"ESLINT_USE_FLAT_CONFIG"},
		},
		{names: []string{"tsc", "biome", "stylelint", "commitlint", "markdownlint", "markdownlint-cli2", "jest", "vitest"}},
	},
	starts:    []string{"node"},
	reads:     []string{"$PARENTS/package.json"},
	variables: []string{"NODE_OPTIONS"},
	// CACHE_DIR stands in for node_modules/.cache, which Prettier 3.5 makes even without --cache.
	// Node would keep compiled code in TMPDIR, which is new at each run.
	caches: []string{"npm_config_cache=$CACHE/npm", "CACHE_DIR=$CACHE/node", "NODE_COMPILE_CACHE=$CACHE/node-code"},
	habits: nodeHabits,
}

func nodeHabits() habits {
	return habits{
		cache:  paths.Join(home(), ".npm"),
		probes: below(home(), ".npm/_logs", ".npm/_update-notifier-last-checked"),
		logins: append(below(home(), ".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml"), configHome()+"/pnpm/rc"),
	}
}

func isPackageManagerOfNode(name string) bool {
	return slices.Contains([]string{"npm", "npx", "pnpm", "yarn"}, name)
}

// NoUpdateCheck returns the variable that keeps npm from looking for a newer npm, if it is
// likely to run. That refusal could not be told from one of a host that the work needs.
func NoUpdateCheck(program, dir string) []string {
	if isPackageManagerOfNode(filepath.Base(program)) || paths.Resolves(filepath.Join(dir, "package.json")) {
		return []string{"npm_config_update_notifier=false"}
	}
	return nil
}

func voltaHome() string { return folderFrom("VOLTA_HOME", home()+"/.volta") }

func volta() manager {
	return manager{name: "volta", folders: []string{voltaHome()}, pins: []string{"package.json"}, variables: []string{"VOLTA_HOME"}}
}

// nodeHomes returns the folders in which versions of Node are installed.
func nodeHomes() []string {
	return []string{
		folderFrom("NVM_DIR", home()+"/.nvm") + "/versions",
		folderFrom("FNM_DIR", dataHome()+"/fnm") + "/node-versions",
		folderFrom("NODENV_ROOT", home()+"/.nodenv") + "/versions",
		voltaHome() + "/tools/image",
	}
}

// nodeModulesAround returns the outermost node_modules that is or holds dir, or "".
func nodeModulesAround(dir string) string {
	if before, _, ok := strings.Cut(dir+"/", "/node_modules/"); ok {
		return before + "/node_modules"
	}
	return ""
}

// IsNodeCommand reports whether a path lies where a package manager puts the commands of packages.
func IsNodeCommand(file string) bool {
	return strings.HasSuffix("/"+filepath.Dir(file), "/"+nodeFolder)
}

// MoveNodePath returns one of pnpm's commands with each folder of its NODE_PATH moved.
func MoveNodePath(script []byte, move func(folder string) string) []byte {
	const start = `export NODE_PATH="`
	quoter := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")
	var moved []byte
	for line := range strings.Lines(string(script)) {
		indent, list, isSetting := strings.Cut(line, start)
		list, isWhole := strings.CutSuffix(list, "\"\n")
		if isSetting && isWhole {
			folders := strings.Split(list, ":")
			for i, folder := range folders {
				if filepath.IsAbs(folder) {
					folders[i] = quoter.Replace(move(folder))
				}
			}
			line = indent + start + strings.Join(folders, ":") + "\"\n"
		}
		moved = append(moved, line...)
	}
	return moved
}

// followNodeShim adds Node, if script is what pnpm writes where npm makes a link: a shell
// script that hands a package's file to node.
func (s *search) followNodeShim(script, root string) {
	dir := filepath.Dir(script)
	isGlobal := root == "" && paths.IsFolder(dir+"/global")
	mayBeShim := isGlobal || strings.HasSuffix(dir, "/"+nodeFolder)
	if !mayBeShim || !strings.Contains(paths.ReadText(script), "exec node ") {
		return
	}
	if isGlobal {
		s.add("", dir+"/global")
		s.follow(dir+"/node", "")
	}
	s.follow(s.LookPath("node"), root)
}
