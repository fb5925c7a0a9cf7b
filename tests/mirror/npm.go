package mirror

import (
	"encoding/json"
	"path"
	"strings"
)

// A packument is the registry's document about all versions of a package.
type packument struct {
	Name     string              `json:"name"`
	Tags     map[string]string   `json:"dist-tags"`
	Versions map[string]manifest `json:"versions"`
}

type manifest struct {
	Name         string            `json:"name"`
	Version      string            `json:"version"`
	Bin          map[string]string `json:"bin,omitempty"`
	Dependencies map[string]string `json:"dependencies,omitempty"`
	Scripts      map[string]string `json:"scripts,omitempty"`
	Dist         map[string]string `json:"dist,omitempty"`
}

// Npm publishes p as the latest version of its package.
func (m *Mirror) Npm(p Package) {
	m.mu.Lock()
	defer m.mu.Unlock()
	tarball := NpmPath + p.Name + "/-/" + path.Base(p.Name) + "-" + p.Version + ".tgz"
	m.pages[tarball] = page{archiveType, tarballOf("package/", NodeProject(p))}

	if m.npm[p.Name] == nil {
		m.npm[p.Name] = &packument{Name: p.Name, Versions: map[string]manifest{}}
	}
	version := p.manifest()
	version.Dist = map[string]string{"tarball": origin + tarball}
	listing := m.npm[p.Name]
	listing.Versions[p.Version] = version
	listing.Tags = map[string]string{"latest": p.Version}
	m.pages[NpmPath+p.Name] = page{"application/json", jsonOf(listing)}
}

// NodeProject returns the files of the npm package p.
func NodeProject(p Package) map[string]string {
	return with(p.Files, map[string]string{"package.json": jsonOf(p.manifest()), "on_install.js": p.OnInstall})
}

func (p Package) manifest() manifest {
	m := manifest{Name: p.Name, Version: p.Version, Bin: p.Programs, Dependencies: map[string]string{}}
	for _, requirement := range p.Requires {
		at := strings.LastIndex(requirement, "@")
		m.Dependencies[requirement[:at]] = requirement[at+1:]
	}
	if p.OnInstall != "" {
		m.Scripts = map[string]string{"postinstall": "node on_install.js"}
	}
	return m
}

func jsonOf(value any) string {
	text, err := json.Marshal(value)
	must(err)
	return string(text)
}
