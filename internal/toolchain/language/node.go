package language

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// mainRegistry is the role of npm's main registry. That of a scope's is "@scope:registry".
const mainRegistry = "registry"

const (
	globalModules   = "lib/node_modules"
	maxManifestSize = 1 << 20
)

type node struct{}

func (node) programs(wish) []string { return []string{"node"} }

func (node) probe() []string { return []string{"-p", `process.execPath + "\n" + process.version`} }

func (node) describe(path string, v version) Interpreter {
	return Interpreter{Path: path, Series: v.cut(1).String(), Files: FilesOf(path)}
}

func (node) Parse(packages []string) (Packages, error) {
	return options{switches: []string{"--legacy-peer-deps", "--force"}, registries: map[string]string{"--registry": mainRegistry}}.parse(packages)
}

func (node) BuildTools(string) []string { return nil }

func (node) IsHealthy(dir string) bool { return paths.IsFile(dir + "/bin/node") }

func (node) Activate(dir string, _ Interpreter) (path, variables []string) {
	return []string{dir + "/bin"}, []string{
		"NODE_VIRTUAL_ENV=" + dir, "NPM_CONFIG_PREFIX=" + dir, "npm_config_prefix=" + dir, "NODE_PATH=" + dir + "/" + globalModules,
	}
}

// Install makes a global install, as pre-commit does. The relay holds npm to the pins.
func (node) Install(job Job) ([]string, error) {
	if err := errors.Join(os.Mkdir(job.Dir+"/bin", 0o755), os.Symlink(job.Interpreter.Path, job.Dir+"/bin/node")); err != nil {
		return nil, err
	}
	if job.Source == "" && len(job.Packages.Names) == 0 {
		return nil, nil
	}
	npm, err := findNpm(job)
	if err != nil {
		return nil, err
	}

	var own manifest
	packages := job.Packages.Names
	if job.Source != "" {
		if own, err = readOwnManifest(job.Source); err != nil {
			return nil, err
		}
		location, err := npm.build(own)
		if err != nil {
			return nil, err
		}
		packages = slices.Concat([]string{location}, packages)
	}
	options := []string{"--global", "--install-links", "--prefix", job.Dir}
	if _, err := npm.run("install", slices.Concat(options, job.Packages.Options, []string{"--"}, packages)...); err != nil {
		return nil, err
	}

	// The pins will hold for a build too, so they must have what that takes.
	pins := slices.Concat(pinsBelow(job.Dir, globalModules), pinsBelow(job.Scratch, filepath.Base(job.Source)+"/node_modules"))
	return slices.DeleteFunc(pins, func(pin string) bool { return pin == own.pin() }), nil
}

func pinsBelow(dir, modules string) []string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	return nodePins(root, modules)
}

// An npm is the one that serves a job.
type npm struct {
	job    Job
	script string
}

// findNpm prefers the one that came with the interpreter.
func findNpm(job Job) (npm, error) {
	script := filepath.Dir(filepath.Dir(job.Interpreter.Path)) + "/" + globalModules + "/npm/bin/npm-cli.js"
	if !paths.IsFile(script) {
		script = job.Path.Tool("npm")
	}
	if script == "" {
		return npm{}, errors.New("npm is not installed")
	}
	return npm{job, script}, nil
}

func (n npm) run(command string, args ...string) (string, error) {
	variables := []string{
		"npm_config_cache=" + n.job.Scratch + "/npm", "npm_config_globalconfig=" + n.job.Scratch + "/npmrc",
		"npm_config_audit=false", "npm_config_fund=false", "npm_config_update_notifier=false", "npm_config_progress=false",
		"npm_config_logs_max=0", "npm_config_fetch_retry_mintimeout=500", "npm_config_fetch_retry_maxtimeout=2000",
	}
	for _, r := range n.job.Registries {
		variables = append(variables, "npm_config_"+r.Role+"="+r.URL.String())
	}
	// With the interpreter's own headers, node-gyp downloads none.
	if prefix := filepath.Dir(filepath.Dir(n.job.Interpreter.Path)); paths.IsFolder(prefix + "/include/node") {
		variables = append(variables, "npm_package_config_node_gyp_nodedir="+prefix)
	}
	return n.job.Run(Step{
		Name:      "npm " + command,
		Args:      slices.Concat([]string{n.job.Interpreter.Path, n.script, command}, args),
		Variables: variables,
		Read:      FilesOf(n.script),
	})
}

// build returns the hook's own package as npm can install it. Only one that has to be built
// needs its development dependencies, which are often the larger part.
func (n npm) build(own manifest) (string, error) {
	if own.Scripts["prepare"] == nil && own.Scripts["prepack"] == nil {
		return "./", nil
	}
	if _, err := n.run("install", "--include=dev"); err != nil {
		return "", err
	}
	output, err := n.run("pack")
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return "./" + lines[len(lines)-1], err
}

// A manifest is a package.json.
type manifest struct {
	Name, Version string
	Scripts       map[string]any
}

func (m manifest) pin() string { return m.Name + "@" + m.Version }

func readOwnManifest(source string) (manifest, error) {
	root, err := os.OpenRoot(source)
	if err != nil {
		return manifest{}, err
	}
	defer root.Close()
	m, err := readManifest(root, ".")
	if err != nil {
		return manifest{}, fmt.Errorf("the repository's package.json: %w", err)
	}
	return m, nil
}

func readManifest(root *os.Root, dir string) (manifest, error) {
	var m manifest
	text, err := ReadIn(root, path.Join(dir, "package.json"), maxManifestSize)
	if err != nil {
		return m, err
	}
	err = json.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &m)
	return m, err
}

// nodePins returns those of the packages at and below a node_modules folder, or a scope's in it.
func nodePins(root *os.Root, modules string) []string {
	var pins []string
	for _, name := range namesIn(root, modules) {
		dir := path.Join(modules, name)
		if strings.HasPrefix(name, "@") {
			pins = append(pins, nodePins(root, dir)...)
			continue
		}
		if info, err := root.Lstat(dir); err != nil || !info.IsDir() {
			continue
		}
		if m, err := readManifest(root, dir); err == nil {
			pins = append(pins, m.pin())
		}
		pins = append(pins, nodePins(root, dir+"/node_modules")...)
	}
	return pins
}

// Classify knows a tarball's usual place too, since a package's own lock file names that.
func (node) Classify(path string) Resource {
	name, file, isTarball := strings.Cut(path, "/-/")
	if scope, rest, isScoped := strings.Cut(name, "/"); isScoped && isWord(strings.TrimPrefix(scope, "@"), "._~-") && scope[0] == '@' {
		name = rest
	}
	switch {
	case !isWord(name, "._~-"):
		return Other
	case !isTarball:
		return Listing
	case isWord(file, "._~+-") && strings.HasSuffix(file, ".tgz"):
		return File
	}
	return Other
}

// Negotiate leaves npm its choice between the short listing and the full one.
func (node) Negotiate(http.Header) {}

// A packument is npm's listing.
type packument struct {
	Name     string                                `json:"name"`
	Tags     map[string]string                     `json:"dist-tags"`
	Versions map[string]map[string]json.RawMessage `json:"versions"`
	Time     json.RawMessage                       `json:"time,omitempty"`
}

func (node) Rewrite(listing []byte, pins []string, relink func(string) string) ([]byte, error) {
	var p packument
	if err := json.Unmarshal(listing, &p); err != nil {
		return nil, err
	}
	p.narrow(pins)
	for _, version := range p.Versions {
		var dist map[string]any
		if json.Unmarshal(version["dist"], &dist) != nil || dist == nil {
			continue
		}
		link, _ := dist["tarball"].(string)
		// A mirror may pass on the public registry's links, which npm takes to mean the mirror.
		if rest, ok := strings.CutPrefix(link, publicRegistry); ok {
			link = rest
		}
		dist["tarball"] = relink(link)
		version["dist"], _ = json.Marshal(dist) // it came from JSON
	}
	return json.Marshal(p)
}

// narrow leaves only the pinned versions, if there are any. A package with none, such as one
// for another platform, stays whole.
func (p *packument) narrow(pins []string) {
	var pinned []string
	for _, pin := range pins {
		if name, version := splitPin(pin); name == p.Name {
			pinned = append(pinned, version)
		}
	}
	if len(pinned) == 0 {
		return
	}
	maps.DeleteFunc(p.Versions, func(version string, _ map[string]json.RawMessage) bool { return !slices.Contains(pinned, version) })
	newest := slices.MinFunc(pinned, func(a, b string) int { return cmp.Or(newestFirst(a, b), strings.Compare(a, b)) })
	for tag, version := range p.Tags {
		if !slices.Contains(pinned, version) {
			p.Tags[tag] = newest
		}
	}
}
