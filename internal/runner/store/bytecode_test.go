package store

import (
	"path/filepath"
	"testing"

	"airsl/tests/mirror"
)

func TestWhatAHookCanImportIsCompiled(t *testing.T) {
	forEach(t, func(m *machine, _ installer) {
		m.Wheel(mirror.Package{Name: "mixed", Version: "1", Files: map[string]string{
			"mixed/plain.py": "", "mixed/deep/inner.py": "", "mixed/broken.py": "print 2",
			"mixed/native.py": "", "mixed/native.abi3.so": "", "mixed/tests/case.py": "",
		}})
		env := m.install(Spec{Language: "python", Packages: []string{"mixed"}})
		for pattern, want := range map[string]int{"__pycache__/*": 1, "__pycache__/plain.*": 1, "deep/__pycache__/inner.*": 1, "tests/__pycache__": 0} {
			found, err := filepath.Glob(env.Dir + "/lib/*/site-packages/mixed/" + pattern)
			check(m, err)
			wantEqual(m, pattern, len(found), want)
		}
	}, uv, pip)
}
