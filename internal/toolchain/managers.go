package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// A manager is a version manager. It picks the file that runs from inside the sandbox, because
// its settings can run code. To pick as it does outside, it must see all that it goes by.
type manager struct {
	name      string
	program   string   // what its shims hand over to, if that lies elsewhere
	folders   []string // its installed versions and its settings
	pins      []string // files that choose a version, in the working folder or one above
	variables []string // a * stands for any text
}

// addManagerOf adds the version manager behind one of the user's own programs, if there is one.
func (s *search) addManagerOf(program string) {
	m, found := managerOf(program)
	if !found || slices.Contains(s.managers, m.name) {
		return
	}
	s.managers = append(s.managers, m.name)
	s.found.Variables = append(s.found.Variables, m.variables...)
	s.add("", m.folders...)
	if m.program != "" {
		s.follow(s.LookPath(m.program), "")
	}
	for _, dir := range append(ancestry(s.Dir), s.home) {
		for _, pin := range m.pins {
			file := paths.Join(dir, pin)
			if !paths.IsFile(file) {
				continue
			}
			// A project could make its pin a link to any secret. The user's own may lead to their dotfiles.
			if real, _ := paths.Real(file); real == file || dir == s.home {
				s.add("", file)
			}
		}
	}
}

func managerOf(program string) (manager, bool) {
	dir, name := filepath.Dir(program), filepath.Base(program)
	if info, err := os.Lstat(program); err != nil || !info.Mode().IsRegular() {
		return manager{}, false // a link's name says nothing of what it leads to
	}
	switch {
	case name == "mise":
		return mise(), true
	case name == "rustup" || isSameFile(program, dir+"/rustup"):
		return rustup(), true
	case name == "volta-shim":
		return volta(), true
	case name == "go" || name == "gofmt":
		return goToolchains(), true
	case filepath.Base(dir) == "shims":
		return managerOfShim(filepath.Dir(dir), paths.ReadText(program))
	}
	return manager{}, false
}

// languagePins are the files in which each language's own manager keeps a version. The general managers read them too.
var languagePins = [...]string{".python-version", ".ruby-version", ".node-version", ".nvmrc", ".go-version", ".java-version"}

func miseData() string { return folderFrom("MISE_DATA_DIR", dataHome()+"/mise") }

func mise() manager {
	pins := append([]string{".tool-versions"}, languagePins[:]...)
	for _, stem := range [...]string{"mise", ".mise", "mise/config", ".mise/config", ".config/mise", ".config/mise/config"} {
		pins = append(pins, stem+".toml", stem+".local.toml")
		for env := range strings.FieldsFuncSeq(os.Getenv("MISE_ENV"), func(r rune) bool { return r == ',' }) {
			pins = append(pins, stem+"."+env+".toml")
		}
	}
	return manager{
		name: "mise",
		folders: []string{
			miseData(),
			folderFrom("MISE_CONFIG_DIR", configHome()+"/mise"),
			folderFrom("MISE_STATE_DIR", folderFrom("XDG_STATE_HOME", home()+"/.local/state")+"/mise"),
			folderFrom("MISE_CACHE_DIR", folderFrom("XDG_CACHE_HOME", home()+"/.cache")+"/mise"),
			os.Getenv("MISE_GLOBAL_CONFIG_FILE"),
			"/etc/mise",
		},
		pins: pins,
		variables: []string{
			"MISE_*_VERSION", "MISE_*_DIR", "MISE_ENV", "MISE_GLOBAL_CONFIG_FILE", "MISE_TRUSTED_CONFIG_PATHS", "MISE_OFFLINE",
			"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME",
		},
	}
}

// managerOfShim recognises a shell script, in the shims folder of root, that hands over to its manager.
func managerOfShim(root, script string) (manager, bool) {
	_, handover, _ := strings.Cut(script, "\nexec ")
	program, _, handsOver := strings.Cut(handover, " exec ")
	program = strings.Trim(program, `"`)
	m := manager{name: filepath.Base(program), program: program, folders: []string{root}, pins: languagePins[:]}
	switch m.name {
	case "asdf":
		m.pins = append([]string{".tool-versions", ".asdfrc"}, m.pins...)
		m.variables = []string{"ASDF_*_VERSION", "ASDF_DIR", "ASDF_DATA_DIR"}
	case "pyenv", "rbenv", "nodenv", "goenv", "jenv":
		upper := strings.ToUpper(m.name)
		m.variables = []string{upper + "_VERSION", upper + "_ROOT"}
	default:
		return manager{}, false
	}
	return m, handsOver
}

// runtimeHomes returns the folders in which version managers install runtimes.
func runtimeHomes() []string {
	general := []string{
		miseData() + "/installs",
		folderFrom("ASDF_DATA_DIR", home()+"/.asdf") + "/installs",
		folderFrom("RBENV_ROOT", home()+"/.rbenv") + "/versions",
		os.Getenv("HOMEBREW_PREFIX"), "/opt/homebrew", "/home/linuxbrew/.linuxbrew", "/usr/local/Cellar", "/usr/local/opt",
		os.Getenv("RUNNER_TOOL_CACHE"), // of GitHub Actions
	}
	return slices.Concat(general, pythonHomes(), nodeHomes())
}

func isSameFile(a, b string) bool {
	other, err := os.Stat(b)
	if err != nil {
		return false
	}
	one, err := os.Stat(a)
	return err == nil && os.SameFile(one, other)
}
