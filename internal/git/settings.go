package git

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// Settings are git's configuration as git itself reads it, the weakest first.
type Settings []Setting

// A Setting is one line of it. The section and the name in its key are in lower case.
type Setting struct{ Key, Value string }

// Settings asks git for its configuration.
func (c *Checkout) Settings() (Settings, error) {
	listing, err := c.configListing()
	var settings Settings
	for _, record := range splitNUL(listing) {
		settings = append(settings, parseSetting(record))
	}
	return settings, err
}

func parseSetting(record string) Setting {
	key, value, hasValue := strings.Cut(record, "\n")
	if !hasValue {
		value = "true"
	}
	return Setting{key, value}
}

// parts splits a key. The subsection may be empty, or hold dots.
func (s Setting) parts() (section, subsection, name string) {
	section, name, _ = strings.Cut(s.Key, ".")
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		subsection, name = name[:dot], name[dot+1:]
	}
	return section, subsection, name
}

// last returns the value that counts, or "".
func (s Settings) last(key string) string {
	for _, setting := range slices.Backward(s) {
		if setting.Key == key {
			return setting.Value
		}
	}
	return ""
}

func (s Settings) isSparse() bool { return isTrue(s.last("core.sparsecheckout")) }

// filters returns the names of the filter drivers.
func (s Settings) filters() (names []string) {
	for _, setting := range s {
		if section, driver, _ := setting.parts(); section == "filter" && !slices.Contains(names, driver) {
			names = append(names, driver)
		}
	}
	return names
}

// userList returns the content of the user's own "ignore" or "attributes" file, which key may move.
func (s Settings) userList(repo Repo, key, name string) string {
	standard := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), os.Getenv("HOME")+"/.config") + "/git/" + name
	file := new(Config).expand(cmp.Or(s.last(key), standard))
	if !strings.HasPrefix(file, "/") { // a checkout could make it a link to anywhere
		file = paths.Join(repo.WorkTree, file)
		if realPath(file) != file {
			return ""
		}
	}
	return paths.ReadText(file)
}

// Conversion returns all that decides how a blob is checked out, but for the .gitattributes files.
func (s Settings) Conversion(repo Repo) []string {
	return append(s.filters(),
		s.last("core.autocrlf"), s.last("core.eol"), s.last("core.symlinks"),
		s.userList(repo, "core.attributesfile", "attributes"),
		paths.ReadText(repo.CommonDir+"/info/attributes"),
	)
}

// personal returns who the user is, which git needs in any repository.
func (s Settings) personal() Settings {
	keys := []string{"user.name", "user.email", "user.useconfigonly", "init.defaultbranch", "safe.directory"}
	return slices.DeleteFunc(slices.Clone(s), func(setting Setting) bool { return !slices.Contains(keys, setting.Key) })
}

// descriptive returns the settings that describe the repository and its rules. None has git run a command, or holds a credential.
func (s Settings) descriptive() (kept Settings) {
	names := map[string][]string{
		"core": {
			"abbrev", "autocrlf", "commentchar", "commentstring", "eol", "filemode", "ignorecase",
			"precomposeunicode", "quotepath", "symlinks", "whitespace",
		},
		"user":       {"name", "email", "signingkey"},
		"branch":     {"remote", "pushremote", "merge", "rebase", "description"},
		"remote":     {"url", "pushurl", "fetch", "push", "pushdefault"},
		"commit":     {"cleanup"},
		"extensions": {"objectformat"},
	}
	for _, setting := range s {
		section, subsection, name := setting.parts()
		isNamedByURL := strings.Contains(subsection, "://")
		// git's sample hooks and git-secrets keep their rules here, and would pass anything without them.
		isForHooks := (section == "hooks" || section == "secrets") && !setting.isCredential()
		if (slices.Contains(names[section], name) || isForHooks) && !isNamedByURL {
			kept = append(kept, Setting{setting.Key, withoutCredentials(setting.Value)})
		}
	}
	return kept
}

// withoutCredentials returns a URL without its password and its query, and over HTTP without
// its user, who may be a token. Other text stays as it is.
func withoutCredentials(url string) string {
	scheme, rest, isURL := strings.Cut(url, "://")
	if !isURL {
		return url
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && scheme != "file" {
		user, _, _ := strings.Cut(rest[:at], ":")
		rest = rest[at+1:]
		if strings.Contains(scheme, "ssh") {
			rest = user + "@" + rest
		}
	}
	rest, _, _ = strings.Cut(rest, "?")
	return scheme + "://" + rest
}

// text returns the settings as a config file.
func (s Settings) text() string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var text strings.Builder
	for _, setting := range s {
		section, subsection, name := setting.parts()
		if subsection != "" {
			section += ` "` + escape.Replace(subsection) + `"`
		}
		text.WriteString("[" + section + "]\n\t" + name + ` = "` + escape.Replace(setting.Value) + "\"\n")
	}
	return text.String()
}

// UserConfigFiles returns the real paths of the user's own config files. They need not exist.
func UserConfigFiles() (files []string) {
	home := os.Getenv("HOME")
	for _, file := range [...]string{os.Getenv("GIT_CONFIG_GLOBAL"), home + "/.gitconfig", cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config") + "/git/config"} {
		if real, err := paths.Real(file); err == nil {
			files = append(files, real)
		}
	}
	return files
}
