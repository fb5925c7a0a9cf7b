package precommit

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"airsl/internal/term"
)

// ManifestName is where a repository keeps its manifest.
const ManifestName = ".pre-commit-hooks.yaml"

// A Manifest is a repository's list of definitions.
type Manifest struct{ definitions []value }

// A Definition is one hook of a manifest.
type Definition struct{ keys value }

// ParseManifest reads a manifest. An error gives the name and the line. The keys of
// a definition are checked only once an entry uses it.
func ParseManifest(name string, text []byte) (Manifest, error) {
	top, err := parse(name, text)
	if err != nil {
		return Manifest{}, err
	}
	definitions, err := listOf(top, func(v value) (value, error) { return v, v.require(definingKeys()...) })
	return Manifest{definitions}, err
}

// Find returns the definition with an id.
func (m Manifest) Find(id string) (Definition, error) {
	var ids []string
	for _, keys := range slices.Backward(m.definitions) {
		own, _ := keys.get("id")
		if own.text == id {
			return Definition{keys}, nil
		}
		ids = append(ids, own.text)
	}
	return Definition{}, fmt.Errorf("it has no hook %q%s", id, term.DidYouMean(id, ids))
}

// The ids of two meta hooks. The third is check-useless-excludes.
const (
	CheckHooksApply = "check-hooks-apply"
	Identity        = "identity"
)

//go:embed meta.yaml
var metaText []byte

//go:embed standard.yaml
var standardText []byte

// MetaManifest defines the meta hooks.
func MetaManifest() Manifest { return metaManifest() }

// StandardManifest defines the hooks of pre-commit-hooks, and of prek's "builtin", that airsl's catalogue may serve.
func StandardManifest() Manifest { return standardManifest() }

var (
	metaManifest     = sync.OnceValue(func() Manifest { return embedded(metaText) })
	standardManifest = sync.OnceValue(func() Manifest { return embedded(standardText) })
)

func embedded(text []byte) Manifest {
	manifest, err := ParseManifest("airsl's own manifest", text)
	if err != nil {
		panic(err)
	}
	return manifest
}

// IsStandardRepo reports whether a URL is that of pre-commit-hooks.
func IsStandardRepo(url string) bool {
	url = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(url), "/"), ".git")
	place, ok := strings.CutSuffix(url, "pre-commit/pre-commit-hooks")
	return ok && slices.Contains([]string{"https://github.com/", "git@github.com:", "ssh://git@github.com/"}, place)
}
