package language

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const publicRegistry = "https://registry.npmjs.org/"

// npmSettings are npm's values by key.
type npmSettings map[string]string

func (node) Settings(interpreter Interpreter) (Settings, error) {
	npm := readNpmSettings(interpreter)
	s := Settings{Authorities: []string{npm["cafile"]}}
	for _, key := range slices.Sorted(maps.Keys(npm)) {
		isScopes := strings.HasPrefix(key, "@") && strings.HasSuffix(key, ":"+mainRegistry)
		if key != mainRegistry && !isScopes {
			continue
		}
		r, err := parseRegistry(key, npm[key])
		if err != nil || !r.IsRemote() {
			return Settings{}, fmt.Errorf("npm's %s is no http or https URL", key)
		}
		r.Authorization = cmp.Or(npm.authorization(r), r.Authorization)
		r.CertificateFile, r.KeyFile = npm.of(r, "certfile"), npm.of(r, "keyfile")
		r.Proxy = proxyFor(r, cmp.Or(npm["https-proxy"], npm["proxy"]), npm["noproxy"])
		r.SkipsVerification = npm["strict-ssl"] == "false"
		s.Registries = append(s.Registries, r)
	}
	return s, nil
}

// readNpmSettings reads the global file, the user's and the variables, but no project's.
func readNpmSettings(interpreter Interpreter) npmSettings {
	variables := npmSettings{}
	for _, entry := range os.Environ() {
		const prefix = "npm_config_"
		name, value, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(strings.ToLower(name), prefix) || value == "" {
			continue
		}
		key := name[len(prefix):]
		if !strings.HasPrefix(key, "//") {
			key = optionName(key)
		}
		variables[key] = value
	}

	users := readNpmrc(cmp.Or(variables["userconfig"], home()+"/.npmrc"))
	maps.Copy(users, variables)
	prefix := cmp.Or(users["prefix"], filepath.Dir(filepath.Dir(interpreter.Path)))
	global := prefix + "/etc/npmrc"
	if prefix == "/usr" { // where Linux distributions move it
		global = "/etc/npmrc"
	}
	settings := npmSettings{mainRegistry: publicRegistry}
	maps.Copy(settings, readNpmrc(cmp.Or(users["globalconfig"], global)))
	maps.Copy(settings, users)
	return settings
}

func readNpmrc(file string) npmSettings {
	settings := npmSettings{}
	for _, line := range readLines(file) {
		line = strings.TrimSpace(line)
		key, value, ok := strings.Cut(line, "=")
		if isComment := strings.IndexAny(line, "#;") == 0; ok && !isComment {
			settings[expand(strings.TrimSpace(key))] = expand(npmrcValue(strings.TrimSpace(value)))
		}
	}
	return settings
}

// npmrcValue takes away the quotes, or else a comment.
func npmrcValue(text string) string {
	if strings.IndexAny(text, `"'`) == 0 {
		return strings.Trim(text, text[:1])
	}
	if comment := strings.IndexAny(text, "#;"); comment >= 0 {
		return strings.TrimSpace(text[:comment])
	}
	return text
}

// expand replaces each ${NAME}. A dollar sign without braces is text, as in a password.
func expand(text string) string {
	before, rest, _ := strings.Cut(text, "${")
	name, after, ok := strings.Cut(rest, "}")
	if !ok {
		return text
	}
	return before + os.Getenv(strings.TrimSuffix(name, "?")) + expand(after)
}

// of returns a registry's own setting, as in "//example.com/npm/:_authToken". The longest path wins.
func (npm npmSettings) of(r Registry, key string) string {
	for dir := path.Clean("/" + r.URL.Path); ; dir = path.Dir(dir) {
		place := "//" + r.URL.Host + strings.TrimSuffix(dir, "/")
		value := cmp.Or(npm[place+"/:"+key], npm[place+":"+key])
		if value != "" || dir == "/" {
			return value
		}
	}
}

func (npm npmSettings) authorization(r Registry) string {
	if token := npm.of(r, "_authToken"); token != "" {
		return "Bearer " + token
	}
	if login := npm.of(r, "_auth"); login != "" {
		return "Basic " + login
	}
	password, err := base64.StdEncoding.DecodeString(npm.of(r, "_password"))
	if user := npm.of(r, "username"); user != "" && err == nil {
		return basic(user, string(password))
	}
	return ""
}
