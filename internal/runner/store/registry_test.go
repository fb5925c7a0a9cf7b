package store

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/tests/mirror"
)

const (
	password = "made-up-password"
	login    = "user:" + password
)

var encodedLogin = base64.StdEncoding.EncodeToString([]byte(login))

// requireLogin has the registries, though not git, ask for the login or the password as a token.
func (m *machine) requireLogin() {
	m.Gate(func(w http.ResponseWriter, r *http.Request) bool {
		given := r.Header.Get("Authorization")
		isAdmitted := given == "Basic "+encodedLogin || given == "Bearer "+password || strings.HasPrefix(r.URL.Path, "/git/")
		if !isAdmitted {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return isAdmitted
	})
}

func (m *machine) host() string { return strings.TrimPrefix(m.URL, "http://") }

func (m *machine) unsetRegistries() {
	m.unset("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "npm_config_registry")
}

// Each script copies all that it can learn to a file in the environment.
const (
	pythonCollector = `import glob, os
found = repr(os.environ)
for path in glob.glob("/proc/*/cmdline") + [%q]:
    try: found += open(path).read()
    except OSError: pass
open("../../files/found", "w").write(found)
`
	nodeCollector = `const fs = require("fs")
let found = JSON.stringify(process.env)
try { found += fs.readFileSync(%q) } catch {}
fs.writeFileSync("found", found)
`
)

func TestCredentialsWorkAndReachNoPackage(t *testing.T) {
	for _, c := range []struct {
		name       string
		installer  installer
		variables  []string
		file, text string
	}{
		{name: "PIP_INDEX_URL", installer: uv, variables: []string{"PIP_INDEX_URL=http://" + login + "@HOST/simple"}},
		{name: "pip.conf", installer: pip, file: ".config/pip/pip.conf", text: "\ufeff[global]\r\nindex_url =\r\n  http://" + login + "@HOST/simple/"},
		{
			name: "netrc", installer: uv, variables: []string{"UV_DEFAULT_INDEX=http://HOST/simple"},
			file: ".netrc", text: "machine other.example login a password b\nmachine 127.0.0.1\n login user\n password " + password,
		},
		{
			name: "uv.toml", installer: uv, variables: []string{"UV_INDEX_OUR_MIRROR_USERNAME=user", "UV_INDEX_OUR_MIRROR_PASSWORD=" + password},
			file: ".config/uv/uv.toml", text: "[[index]]\nname = 'our-mirror'\nurl = 'http://HOST/simple'\ndefault = true\n",
		},
		{
			name: "npmrc", installer: npm, variables: []string{"NPM_TOKEN=" + password},
			file: ".npmrc", text: "registry = http://HOST/npm/\n@team:registry=http://HOST/npm\n//HOST/:_authToken=${NPM_TOKEN}\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := c.installer.newMachine(t)
			m.unsetRegistries()
			m.requireLogin()
			for _, variable := range c.variables {
				m.set(strings.ReplaceAll(variable, "HOST", m.host()))
			}
			if c.file != "" {
				m.write(m.home+"/"+c.file, strings.ReplaceAll(c.text, "HOST", m.host()))
			}
			collector := map[string]string{"python": pythonCollector, "node": nodeCollector}[c.installer.language]
			env := m.install(c.installer.fromRepo(m, fmt.Sprintf(collector, m.home+"/"+c.file)))
			wantEqual(t, "the output", m.output(env, "tool"), "1.0.0")

			hasCollected := false
			check(t, filepath.WalkDir(m.open().dir, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.Type().IsRegular() {
					return err
				}
				text, err := os.ReadFile(path)
				if strings.Contains(string(text), password) || strings.Contains(string(text), encodedLogin) {
					t.Errorf("%s holds the password", path)
				}
				hasCollected = hasCollected || entry.Name() == "found"
				return err
			}))
			wantEqual(t, "the script ran", hasCollected, true)
		})
	}
}

func TestAWrongPasswordIsNamedAndNotShown(t *testing.T) {
	m := uv.newMachine(t)
	m.requireLogin()
	m.set("UV_DEFAULT_INDEX=http://user:mistyped@" + m.host() + mirror.PythonPath)
	err := m.installError(uv.fromRegistry())
	wantError(t, err, m.host()+" answered 401 Unauthorized")
	wantEqual(t, "it shows the password", strings.Contains(err.Error(), "mistyped"), false)
}

func TestAnotherIndexIsAnotherEntryButAnotherPasswordIsNot(t *testing.T) {
	m := uv.newMachine(t)
	m.install(uv.fromRegistry())
	m.set("UV_DEFAULT_INDEX=http://" + login + "@" + m.host() + mirror.PythonPath)
	_, err := m.open().FindEnvironment(uv.fromRegistry())
	check(t, err)
	m.set("UV_DEFAULT_INDEX=" + m.URL + "/other/")
	_, err = m.open().FindEnvironment(uv.fromRegistry())
	wantEqual(t, "with another index", err, ErrMissing)
}

func TestTheUsersCertificateIsTrusted(t *testing.T) {
	m := uv.newMachine(t)
	secure := httptest.NewTLSServer(m.Mirror)
	defer secure.Close()
	m.unsetRegistries()
	m.set("PIP_INDEX_URL=" + secure.URL + mirror.PythonPath)
	wantError(t, m.installError(uv.fromRegistry()), "certificate")

	m.write(m.home+"/authority.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
	m.set("PIP_CERT=" + m.home + "/authority.pem")
	wantEqual(t, "the output", m.output(m.install(uv.fromRegistry()), "tool"), "1.0.0")
}

func TestTheUsersProxyIsUsed(t *testing.T) {
	m := npm.newMachine(t)
	behind, err := url.Parse(m.URL)
	check(t, err)
	proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(behind))
	defer proxy.Close()
	m.unsetRegistries()
	m.write(m.home+"/.npmrc", "registry=http://registry.example/npm/\nproxy="+proxy.URL)
	wantEqual(t, "the output", m.output(m.install(npm.fromRegistry()), "tool"), "1.0.0")
}

func TestAFolderOfWheelsNeedsNoIndex(t *testing.T) {
	m := newMachine(t, uv.programs...)
	for _, p := range []mirror.Package{uv.tool, uv.library("1.0.0")} {
		for name, text := range mirror.PythonProject(p) {
			m.write(m.home+"/wheels/"+name, text)
		}
	}
	m.write(m.home+"/.pip/pip.conf", "[install]\nno-index = true\nfind-links = ~/wheels\n")
	wantEqual(t, "the output", m.output(m.install(uv.fromRegistry()), "tool"), "1.0.0")
}

func TestAConfigMayNameAnIndex(t *testing.T) {
	forEach(t, func(m *machine, i installer) {
		named := mirror.New(m)
		named.Sdist(i.library("2.0.0"))
		named.Wheel(i.tool)
		spec := Spec{Language: "python", Packages: []string{"--index-url", named.URL + mirror.PythonPath, "tool"}}
		wantEqual(m, "the hosts to approve", strings.Join(spec.Hosts(), " "), strings.TrimPrefix(named.URL, "http://"))
		wantEqual(m, "the output", m.output(m.install(spec), "tool"), "2.0.0")
	}, uv, pip)
}

func TestPackagesAreNeverOtherOptions(t *testing.T) {
	for _, c := range []struct {
		language string
		packages []string
	}{
		{"python", []string{"--target=/elsewhere"}},
		{"python", []string{" -r", "requirements.txt"}},
		{"python", []string{"--find-links=/"}},
		{"python", []string{"--index-url", "file:///home"}},
		{"python", []string{"--index-url"}},
		{"python", []string{"a\n--target=/elsewhere"}},
		{"python", []string{"a @ https://*/a.whl"}},
		{"python", []string{""}},
		{"node", []string{"--userconfig=/home"}},
		{"golang", []string{"-toolexec=sh"}},
	} {
		if err := (Spec{Language: c.language, Packages: c.packages}).Check(); err == nil {
			t.Errorf("%s accepts %q", c.language, c.packages)
		}
	}
}

func TestHostsAreThoseThatNeedApproval(t *testing.T) {
	spec := Spec{Language: "python", Net: []string{"a.example"}, Packages: []string{
		"plain==1", "x @ git+https://github.com/x/x", "y @ https://" + login + "@b.example:8443/y.whl", "--extra-index-url=https://c.example/simple",
	}}
	if got, want := spec.Hosts(), []string{"a.example", "b.example:8443", "c.example"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	wantEqual(t, "its name shows the password", strings.Contains(spec.String(), password), false)
}
