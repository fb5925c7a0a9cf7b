package main

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"airsl/internal/need"
)

// smallSize shrinks the large inputs a hundredfold.
const smallSize = 100

func TestBenchmark(t *testing.T) {
	w, err := newWorkspace(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range sections() {
		for _, r := range s.rows {
			t.Run(s.name+"/"+r.name, func(t *testing.T) {
				race, err := w.prepare(r, smallSize)
				if errors.Is(err, errNotOnPath) {
					need.Missing(t, "one of "+strings.Join(r.tools, ", "))
				}
				if err != nil {
					t.Fatal(err)
				}
				for _, p := range race.peers {
					if p.skipped != nil {
						t.Run(p.name, func(t *testing.T) {
							if errors.Is(p.skipped, errNotOnPath) {
								need.Missing(t, p.name)
							}
							t.Skip(p.skipped)
						})
					}
				}
			})
		}
	}

	t.Run("a peer that disagrees is not timed", func(t *testing.T) {
		for _, script := range []string{"echo extra", "echo extra >&2", "exit 3"} {
			wrong := peer{name: "wrong", argv: []string{"sh", "-c", script}}
			_, err := w.prepare(row{script: "empty", input: nothing, peers: []peer{wrong}}, smallSize)
			if err == nil || !strings.Contains(err.Error(), "differ") {
				t.Errorf("%s: got %v", script, err)
			}
		}
	})

	t.Run("breadth", func(t *testing.T) {
		var report strings.Builder
		all := regexp.MustCompile("")
		err := errors.Join(w.timeFunctions(&report, all, smallSize), w.timeCommands(&report, all, smallSize))
		if err != nil || !strings.Contains(report.String(), "| json.decode") || !strings.Contains(report.String(), "airsl check") {
			t.Errorf("got %v\n%s", err, &report)
		}
	})
}
