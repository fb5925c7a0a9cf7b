package language

import (
	"os"
	"slices"
	"testing"
)

func TestAPythonWithoutBytecodeKeepsTheHooksCache(t *testing.T) {
	user{files: map[string]string{
		"bare/lib/python3.12/tabnanny.py":                              "",
		"compiled/lib/python3.12/tabnanny.py":                          "",
		"compiled/lib/python3.12/__pycache__/tabnanny.cpython-312.pyc": "",
	}}.become(t)
	for name, want := range map[string]bool{"bare": true, "compiled": false} {
		interpreter := python{}.describe(os.Getenv("HOME")+"/"+name+"/bin/python3.12", version{3, 12, 1})
		_, variables := python{}.Activate("/environment", interpreter)
		if keepsCache := !slices.Contains(variables, "PYTHONPYCACHEPREFIX="); keepsCache != want {
			t.Errorf("%s: the variables are %q", name, variables)
		}
	}
}
