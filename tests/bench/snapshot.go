package main

import (
	"fmt"
	"io"
	"time"
)

// snapshotRows compare airsl with itself, to tell what the snapshot adds to a commit.
func snapshotRows() []row {
	only := func(names ...string) []string {
		event := []string{"git:pre-commit"}
		for _, name := range names {
			event = append(event, "--only", name)
		}
		return event
	}
	itself := func(name string, event []string) []peer {
		return []peer{{name: name, argv: append([]string{"hook"}, event...), isAirsl: true}}
	}
	// Each run is a new commit, so the snapshot has files to write.
	const restage = `git diff --cached --name-only | while read -r file; do echo "$$" >>"$file"; echo "$file"; done | git update-index --stdin`
	return []row{
		{
			name: "snapshot", job: "a program that checks 20 staged files of 20,000", event: only("check"),
			peers: itself("a script, which needs no snapshot", only("check-merge-conflict")), input: withPrograms(20_000), before: restage,
		},
		{
			name: "snapshot-writer", job: "and one that may write anywhere", event: only("check", "writer"),
			peers: itself("the check alone", only("check")), input: withPrograms(20_000), before: restage,
		},
	}
}

// withPrograms is a project whose hooks are a script, a check and a generator that all do nothing.
func withPrograms(n int) input {
	in := project(n, false)
	generate := in.generate
	in.name = fmt.Sprint("with-programs-", n)
	in.generate = func(s source) files {
		const program = "[[hook]]\nname = %q\non = \"git:pre-commit\"\nrun = [\"true\"]\n"
		f := generate(s)
		f["airsl.toml"] = "[[hook]]\nuse = \"check-merge-conflict\"\n" + fmt.Sprintf(program, "check") + fmt.Sprintf(program, "writer") + "write = \".\"\n"
		return f
	}
	return in
}

func addedTimeTable(out io.Writer, results []result) {
	printHeader(out, 2, "job", "against", "its time", "with it", "added", "ratio")
	for _, r := range results {
		if r.err != nil {
			printRow(out, r.job, "", "", "failed", "", "")
			continue
		}
		with, without := r.race.airsl, r.race.peers[0]
		added := (with.median() - without.median()).Round(time.Millisecond)
		printRow(out, r.job, without.name, milliseconds(without), milliseconds(with), fmt.Sprint(added.Milliseconds(), " ms"), ratio(with, without))
	}
}
