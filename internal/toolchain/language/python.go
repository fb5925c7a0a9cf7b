package language

import (
	"bytes"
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
	return Interpreter{Path: path, Series: v.cut(2).String(), Files: FilesOf(path)}
}

func (python) Parse(packages []string) (Packages, error) {
	return options{
		switches:   []string{"--pre", "--no-deps"},
		values:     []string{"--only-binary", "--no-binary"},
		registries: map[string]string{mainIndex: mainIndex, "-i": mainIndex, extraIndex: extraIndex, findLinks: findLinks, "-f": findLinks},
	}.parse(packages)
}

func (python) IsHealthy(dir string) bool { return paths.IsFile(dir + "/bin/python") }

// Activate has Python use the bytecode from the install, which a cache prefix would hide.
func (python) Activate(dir string, _ Interpreter) (path, variables []string) {
	return []string{dir + "/bin"}, []string{
		"VIRTUAL_ENV=" + dir, "PIP_DISABLE_PIP_VERSION_CHECK=1", "PYTHONPYCACHEPREFIX=", "PYTHONDONTWRITEBYTECODE=1",
	}
}

func (python) Install(job Job) ([]string, error) {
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
		requirements = slices.Concat([]string{"."}, requirements)
	}
	if len(requirements) == 0 {
		return nil, nil
	}

	options, err := pythonOptions(job)
	if err != nil {
		return nil, err
	}
	install.Args = slices.Concat(install.Args, options, []string{"--"}, requirements)
	if _, err := job.Run(install); err != nil {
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
	_, err := job.Run(step)
	step.Name = "uv pip install"
	// pip knows nothing of a project's tool.uv.sources.
	step.Args = []string{uv, "pip", "install", "--python", job.Dir + "/bin/python", "--compile-bytecode", "--no-sources"}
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
		Args:      append(pip, "install"),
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
	scratch, err := os.OpenRoot(job.Scratch)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	// uv would split a path at its spaces.
	const name = "constraints.txt"
	relative := name
	if job.Source != "" {
		if relative, err = filepath.Rel(job.Source, job.Scratch+"/"+name); err != nil {
			return nil, err
		}
	}
	return append(options, "--constraint", relative), scratch.WriteFile(name, []byte(constraints), 0o600)
}

// pythonPins reads what is installed from the names of the folders of metadata.
func pythonPins(dir string) ([]string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	const suffix = ".dist-info"
	var pins []string
	for _, site := range pythonSites(root) {
		for _, name := range namesIn(root, site) {
			stem, isMetadata := strings.CutSuffix(name, suffix)
			_, err := root.Lstat(path.Join(site, name, "direct_url.json"))
			isFromRegistry := err != nil
			if project, version, _ := strings.Cut(stem, "-"); isMetadata && isFromRegistry && project != "pip" {
				pins = append(pins, strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(project))+"@"+version)
			}
		}
	}
	return pins, nil
}

func pythonSites(root *os.Root) []string {
	var sites []string
	for _, name := range namesIn(root, "lib") {
		sites = append(sites, path.Join("lib", name, "site-packages"))
	}
	return sites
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
