package config

import (
	"os"
	"strings"
	"testing"
)

func TestOnlyTheUserAddsAHostToAnInstall(t *testing.T) {
	const index, byURL = "[--extra-index-url, 'https://other.example/simple']", "['a @ https://other.example/a.whl']"
	for name, c := range map[string]struct {
		manifests, entrys, override string
		isRefused                   bool
	}{
		"an index":             {manifests: index, isRefused: true},
		"a URL":                {manifests: byURL, isRefused: true},
		"another install_net":  {manifests: byURL, override: "install_net = 'mine.example'", isRefused: true},
		"install_net":          {manifests: index, override: "install_net = 'other.example'"},
		"an override's URL":    {manifests: "[a]", override: "packages = " + byURL},
		"the config's own URL": {manifests: index, entrys: ", additional_dependencies: " + byURL},
	} {
		t.Run(name, func(t *testing.T) {
			_, _ = loadProject(t, map[string]string{ // for its files
				preCommitsName: remote("v1", "id: a"+c.entrys),
				DefaultName:    "include = '" + preCommitsName + "'\n[override.a]\n" + c.override,
			})
			find := func(Hook) (Fetched, error) {
				text := "- {id: a, name: a, entry: a, language: python, additional_dependencies: " + c.manifests + "}"
				return Fetched{Commit: "c0ffee", Dir: "/store/r", Manifest: []byte(text)}, nil
			}
			root, _ := os.Getwd()
			loaded, err := Loader{Root: root, Find: find}.Load(DefaultName)
			if err != nil {
				t.Fatal(err)
			}
			h := loaded.Hooks[0]
			if h.Installs() == c.isRefused || strings.Contains(h.Obstacle, `"other.example"]`) != c.isRefused {
				t.Errorf("installs: %t, obstacle: %q", h.Installs(), h.Obstacle)
			}
		})
	}
}
