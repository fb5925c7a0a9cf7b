package language

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"airsl/internal/paths"
)

const publicIndex = "https://pypi.org/simple/"

// An index is a registry as a user wrote it.
type index struct{ role, location, name string }

// Settings takes the indexes of both pip and uv, so that packages come from the same places
// whichever installs them. Of two main indexes, uv's wins.
func (python) Settings(Interpreter) (Settings, error) {
	pip := readPipSettings()
	uv, err := readUVSettings()
	if err != nil {
		return Settings{}, err
	}

	s := Settings{Authorities: []string{pip["cert"]}}
	trusted := slices.Concat(strings.Fields(pip["trusted-host"]), strings.Fields(os.Getenv("UV_INSECURE_HOST")), uv.InsecureHosts)
	for _, i := range slices.Concat([]index{{role: mainIndex, location: publicIndex}}, pip.indexes(), uv.indexes()) {
		r, err := i.registry()
		if err != nil {
			return Settings{}, fmt.Errorf("the %s of pip or uv: %w", strings.TrimPrefix(i.role, "--"), err)
		}
		if r.IsRemote() {
			r.CertificateFile = cmp.Or(os.Getenv("SSL_CLIENT_CERT"), pip["client-cert"])
			r.KeyFile = r.CertificateFile
			r.Proxy = proxyFor(r, pip["proxy"], "")
			r.SkipsVerification = slices.ContainsFunc(trusted, func(host string) bool { return namesHost(host, r.URL) })
		}
		s.Registries = Replace(s.Registries, []Registry{r})
	}
	return s, nil
}

// namesHost reports whether HOST, HOST:PORT or a URL means the server of u.
func namesHost(host string, u *url.URL) bool {
	host = strings.TrimSuffix(strings.TrimPrefix(host, u.Scheme+"://"), "/")
	return host == u.Host || host == u.Hostname()
}

func (i index) registry() (Registry, error) {
	if i.role == noIndex {
		return Registry{Role: noIndex}, nil
	}
	r, err := newRegistry(i.role, i.location)
	prefix := "UV_INDEX_" + strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToUpper(i.name))
	user, password := os.Getenv(prefix+"_USERNAME"), os.Getenv(prefix+"_PASSWORD")
	if i.name != "" && user+password != "" {
		r.Authorization = basic(user, password)
	}
	return r, err
}

func indexesAt(role string, locations ...string) []index {
	var indexes []index
	for _, location := range locations {
		if location != "" {
			indexes = append(indexes, index{role: role, location: location})
		}
	}
	return indexes
}

// pipSettings are the values for "pip install", by option.
type pipSettings map[string]string

func readPipSettings() pipSettings {
	sections := map[string]pipSettings{"global": {}, "install": {}}
	for _, file := range pipFiles() {
		readINI(file, sections)
	}
	settings := sections["global"]
	maps.Copy(settings, sections["install"])
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if option, ok := strings.CutPrefix(name, "PIP_"); ok && value != "" {
			settings[optionName(option)] = value
		}
	}
	return settings
}

// pipFiles returns pip's files, each of which wins over those before it.
func pipFiles() []string {
	chosen := os.Getenv("PIP_CONFIG_FILE")
	if chosen == os.DevNull {
		return nil
	}
	files := []string{"/etc/xdg/pip/pip.conf", "/etc/pip.conf"}
	users := []string{home() + "/.pip/pip.conf", configHome() + "/pip/pip.conf"}
	if runtime.GOOS == "darwin" {
		const library = "/Library/Application Support/pip/pip.conf"
		files = append(files, library)
		users = append(users, home()+library)
	}
	if paths.IsFile(chosen) {
		return append(files, chosen)
	}
	return append(files, users...)
}

// readINI adds a file's values to those of sections that exist. A line that is indented further continues a value.
func readINI(file string, sections map[string]pipSettings) {
	var section pipSettings
	var key string
	var keyIndent int
	for _, line := range readLines(file) {
		text := strings.TrimSpace(line)
		indent, separator := strings.Index(line, text), strings.IndexAny(text, "=:")
		switch {
		case text == "" || text[0] == '#' || text[0] == ';':
		case text[0] == '[':
			section, key = sections[strings.Trim(text, "[]")], ""
		case section == nil:
		case key != "" && indent > keyIndent:
			section[key] = strings.TrimSpace(section[key] + "\n" + text)
		case separator > 0:
			key, keyIndent = optionName(strings.TrimSpace(text[:separator])), indent
			section[key] = strings.TrimSpace(text[separator+1:])
		}
	}
}

func optionName(key string) string { return strings.ReplaceAll(strings.ToLower(key), "_", "-") }

func (p pipSettings) indexes() []index {
	indexes := slices.Concat(
		indexesAt(mainIndex, p["index-url"]),
		indexesAt(extraIndex, strings.Fields(p["extra-index-url"])...),
		indexesAt(findLinks, strings.Fields(p["find-links"])...),
	)
	if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(p["no-index"])) {
		indexes = append(indexes, index{role: noIndex})
	}
	return indexes
}

// uvIndexes are the keys that uv.toml may have both at its top and under [pip].
type uvIndexes struct {
	Main    string   `toml:"index-url"`
	Extra   []string `toml:"extra-index-url"`
	Links   []string `toml:"find-links"`
	NoIndex bool     `toml:"no-index"`
}

// uvSettings are the user's uv.toml.
type uvSettings struct {
	uvIndexes
	Pip   uvIndexes
	Index []struct {
		Name, URL         string
		Default, Explicit bool
	}
	InsecureHosts []string `toml:"allow-insecure-host"`
}

func readUVSettings() (uvSettings, error) {
	files := []string{"/etc/uv/uv.toml", configHome() + "/uv/uv.toml"}
	if chosen := os.Getenv("UV_CONFIG_FILE"); chosen != "" {
		files = []string{chosen}
	}
	var settings uvSettings
	for _, file := range files {
		text := strings.TrimPrefix(paths.ReadText(file), "\ufeff")
		if text == "" {
			continue
		}
		if err := toml.Unmarshal([]byte(text), &settings); err != nil {
			return uvSettings{}, fmt.Errorf("%s: %w", file, err)
		}
	}
	return settings, nil
}

// indexes returns those of the file and of uv's variables. Of the main ones the last counts.
func (u uvSettings) indexes() []index {
	var indexes []index
	for _, keys := range [...]uvIndexes{u.uvIndexes, u.Pip} {
		indexes = slices.Concat(indexes, indexesAt(mainIndex, keys.Main), indexesAt(extraIndex, keys.Extra...), indexesAt(findLinks, keys.Links...))
		if keys.NoIndex {
			indexes = append(indexes, index{role: noIndex})
		}
	}
	for _, i := range u.Index {
		if i.Default {
			indexes = append(indexes, index{mainIndex, i.URL, i.Name})
		} else if !i.Explicit {
			indexes = append(indexes, index{extraIndex, i.URL, i.Name})
		}
	}
	return slices.Concat(
		namedIndexes(extraIndex, "UV_INDEX"), namedIndexes(extraIndex, "UV_EXTRA_INDEX_URL"),
		indexes,
		namedIndexes(mainIndex, "UV_INDEX_URL"), namedIndexes(mainIndex, "UV_DEFAULT_INDEX"),
		indexesAt(findLinks, strings.Split(os.Getenv("UV_FIND_LINKS"), ",")...),
	)
}

// namedIndexes reads a variable whose words are each URL or NAME=URL.
func namedIndexes(role, variable string) []index {
	indexes := indexesAt(role, strings.Fields(os.Getenv(variable))...)
	for at, i := range indexes {
		if name, location, ok := strings.Cut(i.location, "="); ok && isWord(name, "._-") {
			indexes[at] = index{role, location, name}
		}
	}
	return indexes
}
