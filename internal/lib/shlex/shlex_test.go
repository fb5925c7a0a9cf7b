package shlex

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"

	"airsl/internal/need"
)

const splitInPython = `
import json, shlex, sys
def split(command):
    try:
        return shlex.split(command)
    except ValueError:
        return None
json.dump([split(command) for command in json.load(sys.stdin)], sys.stdout)
`

func TestSplitAgreesWithPython(t *testing.T) {
	python := need.Program(t, "python3")
	pieces := []string{"a", "é", " ", "\t", "\n", "\r", "\v", `"`, `'`, `\`, "#", "$x", "*", ";"}
	random := rand.New(rand.NewPCG(1, 2))
	commands := make([]string, 5000)
	for i := range commands {
		for range random.IntN(9) {
			commands[i] += pieces[random.IntN(len(pieces))]
		}
	}
	input, _ := json.Marshal(commands)
	oracle := exec.Command(python, "-c", splitInPython)
	oracle.Stdin = bytes.NewReader(input)
	output, err := oracle.Output()
	if err != nil {
		t.Fatal(err)
	}
	var wanted [][]string
	if err := json.Unmarshal(output, &wanted); err != nil {
		t.Fatal(err)
	}
	for i, command := range commands {
		got, err := Split(command)
		if refused := wanted[i] == nil; refused != (err != nil) || !slices.Equal(got, wanted[i]) {
			t.Errorf("Split(%q) = %q, %v; Python gives %q", command, got, err, wanted[i])
		}
	}
}
