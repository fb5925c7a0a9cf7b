package language

import (
	"bytes"
	"cmp"
	"html"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// The roles of Python's registries, which are options of both pip and uv.
const (
	mainIndex  = "--index-url"
	extraIndex = "--extra-index-url"
	findLinks  = "--find-links"
	noIndex    = "--no-index"
)

type python struct{}

func (python) programs(w wish) []string {
	if w.program == "pypy" {
		return []string{"pypy3"}
	}
	if len(w.limits) > 0 && len(w.limits[0].version) >= 2 {
		return []string{"python" + w.limits[0].version.cut(2).String(), "python3"}
	}
	return []string{"python3"}
}

// probe sees through a virtual environment, to the Python that it was made from.
func (python) probe() []string {
	return []string{"-I", "-S", "-c", `import sys; print(getattr(sys, "_base_executable", sys.executable)); print(sys.version_info[:3])`}
}

func (python) describe(path string, v version) Interpreter {
	series := v.cut(2).String()
	library := filepath.Dir(filepath.Dir(path)) + "/lib/python" + series
	// Using a Python compiles its common modules, so a rare one tells whether all were.
	bytecode := "/__pycache__/tabnanny.cpython-" + strings.ReplaceAll(series, ".", "") + ".pyc"
	lacksBytecode := paths.Exists(library+"/tabnanny.py") && !paths.Exists(library+bytecode)
	return Interpreter{Path: path, Series: series, Files: FilesOf(path), LacksBytecode: lacksBytecode}
}

func (python) Parse(packages []string) (Packages, error) {
	return options{
		switches:   []string{"--pre", "--no-deps"},
		values:     []string{"--only-binary", "--no-binary"},
		registries: map[string]string{mainIndex: mainIndex, "-i": mainIndex, extraIndex: extraIndex, findLinks: findLinks, "-f": findLinks},
	}.parse(packages)
}

func (python) IsHealthy(dir string) bool { return paths.IsFile(dir + "/bin/python") }

// Activate has Python use the bytecode from the install, which the hook's own cache would hide.
// A Python that has none for its own library needs that cache, or it compiles at each start.
func (python) Activate(dir string, interpreter Interpreter) (path, variables []string) {
	variables = []string{"VIRTUAL_ENV=" + dir, "PIP_DISABLE_PIP_VERSION_CHECK=1"}
	if !interpreter.LacksBytecode {
		variables = append(variables, "PYTHONPYCACHEPREFIX=", "PYTHONDONTWRITEBYTECODE=1")
	}
	return []string{dir + "/bin"}, variables
}

func (python) Install(job Job) ([]string, error) {
	options, err := pythonOptions(job) // before any step, since it writes a file
	if err != nil {
		return nil, err
	}
	makeEnvironment := withPip
	if uv := job.Path.Tool("uv"); uv != "" {
		makeEnvironment = func(job Job) (Step, error) { return withUV(job, uv) }
	}
	install, err := makeEnvironment(job)
	if err != nil {
		return nil, err
	}
	requirements := job.Packages.Names
	if job.Source != "" {
		requirements = slices.Concat([]string{cmp.Or(buildWheel(job), ".")}, requirements)
	}
	if len(requirements) == 0 {
		return nil, nil
	}

	install.Args = slices.Concat(install.Args, options, []string{"--"}, requirements)
	if _, err := job.Run(install); err != nil {
		return nil, err
	}
	if err := compileBytecode(job); err != nil {
		return nil, err
	}
	return pythonPins(job.Dir)
}

// withUV makes a virtual environment, and returns the start of the step that installs in it.
func withUV(job Job, uv string) (Step, error) {
	step := Step{
		Name:      "uv venv",
		Args:      []string{uv, "venv", "--no-project", "--allow-existing", "--python", job.Interpreter.Path, job.Dir},
		Variables: []string{"UV_NO_CONFIG=1", "UV_PYTHON_DOWNLOADS=never", "UV_NO_GITHUB_FAST_PATH=1", "UV_CACHE_DIR=" + job.Scratch + "/uv"},
		Read:      FilesOf(uv),
	}
	if strings.HasSuffix(uv, "/.local/bin/uv") { // where its installer puts it, among the user's own scripts
		step.Read = []string{uv}
	}
	_, err := job.Run(step)
	step.Name = "uv pip install"
	// pip knows nothing of a project's tool.uv.sources.
	step.Args = []string{uv, "pip", "install", "--python", job.Dir + "/bin/python", "--no-sources"}
	return step, err
}

// withPip is withUV for a machine without uv. The interpreter's own pip saves the seconds
// that it takes to install another.
func withPip(job Job) (Step, error) {
	const requireRecentPip = `import pip; assert tuple(map(int, pip.__version__.split(".")[:2])) >= (22, 3)`
	base, own := job.Interpreter.Path, job.Dir+"/bin/python"
	venv := []string{base, "-I", "-m", "venv", job.Dir}
	pip := []string{own, "-I", "-m", "pip"}
	if _, err := job.Run(Step{Name: "pip", Args: []string{base, "-I", "-c", requireRecentPip}}); err == nil {
		venv = append(venv, "--without-pip")
		pip = []string{base, "-I", "-m", "pip", "--python", own}
	}
	_, err := job.Run(Step{Name: "python -m venv", Args: venv})
	return Step{
		Name:      "pip install",
		Args:      append(pip, "install", "--no-compile"),
		Variables: []string{"PIP_CONFIG_FILE=" + os.DevNull, "PIP_DISABLE_PIP_VERSION_CHECK=1", "PIP_NO_INPUT=1", "PIP_NO_CACHE_DIR=1", "PIP_RETRIES=2"},
	}, err
}

// pythonOptions returns the options that pip and uv share. Pins become a file of constraints.
func pythonOptions(job Job) ([]string, error) {
	options := slices.Clone(job.Packages.Options)
	for _, r := range job.Registries {
		options = append(options, r.Role)
		if r.URL != nil {
			options = append(options, r.URL.String())
		}
	}
	if len(job.Pins) == 0 {
		return options, nil
	}
	constraints := strings.ReplaceAll(strings.Join(job.Pins, "\n"), "@", "==")
	// uv would split the whole path at its spaces.
	name := "constraints.txt"
	err := os.WriteFile(job.Scratch+"/"+name, []byte(constraints), 0o600)
	if job.Source != "" {
		name = "../" + name
	}
	return append(options, "--constraint", name), err
}

// pythonPins reads what is installed from the names of the folders of metadata.
func pythonPins(dir string) ([]string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var pins []string
	for _, library := range namesIn(root, "lib") {
		site := path.Join("lib", library, "site-packages")
		for _, name := range namesIn(root, site) {
			stem, isMetadata := strings.CutSuffix(name, ".dist-info")
			_, err := root.Lstat(path.Join(site, name, "direct_url.json"))
			isFromRegistry := err != nil && !strings.HasPrefix(stem, "pip-") // that comes with venv
			if dash := strings.LastIndexByte(stem, '-'); isMetadata && isFromRegistry && dash > 0 {
				pins = append(pins, normalized(stem[:dash])+"@"+stem[dash+1:])
			}
		}
	}
	return pins, nil
}

func normalized(project string) string {
	return strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(project))
}

func (python) Classify(path string) Resource {
	project, isFolder := strings.CutSuffix(path, "/")
	if path == "" || isFolder && isWord(project, "._-") {
		return Listing
	}
	return Other
}

func (python) Negotiate(header http.Header) { header.Set("Accept", "text/html") }

func (python) Rewrite(listing []byte, _ []string, relink func(string) string) ([]byte, error) {
	href := regexp.MustCompile(`(?i)\shref\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)`)
	return href.ReplaceAllFunc(listing, func(attribute []byte) []byte {
		_, value, _ := bytes.Cut(attribute, []byte("="))
		link := html.UnescapeString(string(bytes.Trim(value, "\"' \t\r\n")))
		return []byte(` href="` + html.EscapeString(relink(link)) + `"`)
	}), nil
}
