package mirror

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Wheel publishes p as a wheel, which runs no code when it is installed.
func (m *Mirror) Wheel(p Package) { m.publishPython(p, p.wheelName(), p.wheel()) }

// Sdist publishes p as source, which pip or uv has to build.
func (m *Mirror) Sdist(p Package) {
	files := with(PythonProject(p), map[string]string{"PKG-INFO": p.metadata()})
	m.publishPython(p, p.stem()+".tar.gz", tarballOf(p.stem()+"/", files))
}

func (m *Mirror) publishPython(p Package, file, archive string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pages["/files/"+file] = page{archiveType, archive}
	m.addLine(PythonPath+p.Name+"/", "text/html", fmt.Sprintf(`<a href="%s/files/%s">%[2]s</a>`, origin, file))
}

// PythonProject returns the files of a project that builds p. It brings its own build
// backend, so that a mirror needs no setuptools.
func PythonProject(p Package) map[string]string {
	const backend = `import shutil

def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    exec(open("on_install.py").read(), {})
    shutil.copy(%q, wheel_directory)
    return %[1]q
`
	return map[string]string{
		"pyproject.toml": "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n",
		"backend.py":     fmt.Sprintf(backend, p.wheelName()),
		"on_install.py":  p.OnInstall,
		p.wheelName():    p.wheel(),
	}
}

func (p Package) stem() string { return strings.ReplaceAll(p.Name, "-", "_") + "-" + p.Version }

func (p Package) wheelName() string { return p.stem() + "-py3-none-any.whl" }

func (p Package) metadata() string {
	text := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", p.Name, p.Version)
	for _, requirement := range p.Requires {
		text += "Requires-Dist: " + requirement + "\n"
	}
	return text
}

func (p Package) wheel() string {
	scripts := "[console_scripts]\n"
	for _, name := range slices.Sorted(maps.Keys(p.Programs)) {
		scripts += name + " = " + p.Programs[name] + "\n"
	}
	info := p.stem() + ".dist-info/"
	files := with(map[string]string{
		info + "METADATA":         p.metadata(),
		info + "WHEEL":            "Wheel-Version: 1.0\nGenerator: mirror\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "entry_points.txt": scripts,
		info + "RECORD":           "",
	}, p.Files)
	files[info+"RECORD"] = strings.Join(slices.Sorted(maps.Keys(files)), ",,\n") + ",,\n"
	return zipOf("", files)
}
