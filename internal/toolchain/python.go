package toolchain

import (
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/paths"
)

const pythonFolder = ".venv/bin"

var python = ecosystem{
	folders: []string{pythonFolder},
	tools: []tool{
		{names: []string{"python", "pypy"}},
		{
			names:     []string{"ruff"},
			reads:     []string{"$XDG_CONFIG_HOME/ruff", "$PARENTS/ruff.toml", "$PARENTS/.ruff.toml", "$PARENTS/pyproject.toml"},
			variables: []string{"XDG_CONFIG_HOME", "RUFF_OUTPUT_FORMAT"},
		},
		{
			names:     []string{"mypy"},
			reads:     []string{"$HOME/.mypy.ini", "$XDG_CONFIG_HOME/mypy"},
			variables: []string{"XDG_CONFIG_HOME", "MYPYPATH"},
		},
		{names: []string{"black"}, reads: []string{"$XDG_CONFIG_HOME/black"}, variables: []string{"XDG_CONFIG_HOME"}},
		{names: []string{"pylint"}, reads: []string{"$HOME/.pylintrc", "$XDG_CONFIG_HOME/pylintrc"}},
		{names: []string{"flake8", "pytest", "isort", "bandit", "yamllint", "codespell", "pip", "pip3"}},
		uv,
		{names: []string{"poetry", "pdm", "hatch", "pipenv"}, role: wrapper},
		{names: []string{"tox", "nox"}, role: taskRunner},
	},
	starts: []string{"python3"},
	caches: []string{"RUFF_CACHE_DIR=$CACHE/ruff", "MYPY_CACHE_DIR=$CACHE/mypy", "PYTHONPYCACHEPREFIX=$CACHE/python"},
	adjust: adjustPython,
	habits: func() habits {
		logins := below(configHome(), "pip/pip.conf", "pypoetry/auth.toml")
		return habits{credentials: below(home(), ".pypirc"), logins: append(logins, uvLogins()...)}
	},
}

func adjustPython(needs *Needs, location Location, _ []string) {
	adjustUv(needs, location)
	if !location.mayWrite(".pytest_cache") { // pytest spells out the variable
		needs.Set = append(needs.Set, "PYTEST_ADDOPTS=-o cache_dir=$XDG_CACHE_HOME/pytest")
	}
}

// pythonHomes returns the folders in which Pythons are installed.
func pythonHomes() []string {
	homes := []string{
		folderFrom("PYENV_ROOT", home()+"/.pyenv") + "/versions",
		uvPythons(),
		folderFrom("PIPX_HOME", dataHome()+"/pipx") + "/py",
		dataHome() + "/pypoetry/python", dataHome() + "/pdm/python", dataHome() + "/hatch/pythons", home() + "/.rye/py",
		"/Library/Frameworks/Python.framework",
		os.Getenv("CONDA_PREFIX"), os.Getenv("MAMBA_ROOT_PREFIX"), "/opt/conda",
		home() + "/miniconda3", home() + "/anaconda3", home() + "/miniforge3", home() + "/micromamba",
	}
	condaEnvironments := paths.ReadText(home() + "/.conda/environments.txt")
	return append(homes, strings.Split(condaEnvironments, "\n")...)
}

// virtualEnvironmentOf returns the virtual environment whose programs are in dir, or "".
func virtualEnvironmentOf(dir string) string {
	if top := filepath.Dir(dir); filepath.Base(dir) == "bin" && paths.IsFile(top+"/pyvenv.cfg") {
		return top
	}
	return ""
}

// followVirtualEnvironment adds the Python that a virtual environment was made from, if dir holds
// the programs of one. Its own python may be a copy, which leads nowhere.
func (s *search) followVirtualEnvironment(dir, root string) {
	top := virtualEnvironmentOf(dir)
	if top == "" {
		return
	}
	s.found.Variables = appendNew(s.found.Variables, "VIRTUAL_ENV")
	for line := range strings.Lines(paths.ReadText(top + "/pyvenv.cfg")) {
		key, value, _ := strings.Cut(line, "=")
		if bin := strings.TrimSpace(value); strings.TrimSpace(key) == "home" && filepath.IsAbs(bin) {
			s.follow(bin+"/python3", root)
			s.follow(bin+"/python", root)
			return
		}
	}
}

// pythonSettings returns the start-up files that Debian moves from each Python to /etc.
func pythonSettings() []string {
	var files []string
	libraries, _ := filepath.Glob("/etc/python3.*") // the pattern is sound
	for _, library := range libraries {
		files = append(files, library+"/sitecustomize.py")
	}
	return files
}
