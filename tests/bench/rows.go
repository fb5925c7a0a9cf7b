package main

import (
	"io"
)

// A section is one table.
type section struct {
	name, title string
	rounds      int
	table       func(io.Writer, []result)
	rows        []row
}

// A row is one job, which airsl does under its default policy and ceilings.
type row struct {
	name, job string
	// script is the stem of each program's file in scripts/.
	script string
	// event, in place of a script, is what follows "airsl hook". The input's config is
	// installed, and the programs need agree only on whether they refuse.
	event []string
	flags []string // airsl's
	args  []string // every script's
	peers []peer

	// tools are the programs that the job needs on PATH.
	tools []string

	input input
	// isRefused says that the right answer on the input is to refuse it.
	isRefused bool
	// before is a shell script that runs, untimed, before each run on the input. $AIRSL names the binary.
	before string
	// A hook is timed on an input that it accepts in silence, so each program
	// must also refuse this one.
	refused input
}

func sections() []section {
	return []section{
		{"real", "Real hooks", 11, eventTable, realRows()},
		{"events", "Whole events", 60, eventTable, eventRows()},
		{"large-events", "Whole events on many files", 9, eventTable, largeEventRows()},
		{"snapshot", "What the snapshot adds", 21, addedTimeTable, snapshotRows()},
		{"launch", "Launch", 200, launchTable, launchRows()},
		{"scripts", "Scripts", 9, peerTable, scriptRows()},
		{"compute", "Plain computation", 9, peerTable, computeRows()},
		{"strings", "Large strings", 9, peerTable, stringRows()},
	}
}

func launchRows() []row {
	return []row{{
		name: "empty", script: "empty", input: nothing,
		peers: []peer{bwrapLua, deno, node, python, barePython.named("Python -S")},
	}}
}

func scriptRows() []row {
	reading := func(name, job, script string, in input, args ...string) row {
		return row{
			name: name, job: job, script: script, input: in, args: args,
			flags: []string{"--allow-read", "."}, peers: []peer{deno.with("--allow-read=."), barePython, shell},
		}
	}
	return []row{
		{
			name: "modules", job: "load 1,500 lines of modules, call git twice", script: "modules", flags: []string{"--allow-exec", "git"},
			peers: []peer{deno.with("--allow-run=git"), barePython, shell}, input: sources(3), refused: ownedFiles,
		},
		{name: "json", job: "decode and encode 5 MB of JSON", script: "recode", input: records, peers: []peer{deno, barePython, shellJQ}},
		reading("walk", "list 20,000 files", "tree", tree, "walk"),
		reading("glob", "find `**/*.md` among them", "tree", tree, "glob"),
		reading("hash", "find and hash them all (20 MB)", "tree", tree, "hash"),
		reading("notes", "index 2,000 Markdown notes (6 MB)", "notes", notes),
	}
}

// againstLua makes a row for each job in a script that C Lua runs too.
func againstLua(script string, in input, jobs [][2]string) []row {
	rows := make([]row, len(jobs))
	for i, job := range jobs {
		rows[i] = row{name: job[0], job: job[1], script: script, args: []string{job[0]}, input: in, peers: []peer{cLua}}
	}
	return rows
}

func computeRows() []row {
	return againstLua("compute", turns, [][2]string{
		{"calls", "1M calls"},
		{"tables", "fill, group and sort 100,000 records"},
		{"closures", "make and call 500,000 closures"},
		{"coroutines", "500,000 yields from 5,000 coroutines"},
	})
}

func stringRows() []row {
	return againstLua("strings", prose, [][2]string{
		{"find-plain", "find a rare word in 4 MB, 20 times"},
		{"find", "find each date in 4 MB"},
		{"gmatch-words", "count the words"},
		{"gmatch-lines", "match each line's first and last word"},
		{"gsub", "squeeze blanks, and rewrite dates"},
		{"gsub-function", "replace each word through a function"},
		{"concat", "join the lines, 20 times"},
		{"format", "format each line, and quote the whole text"},
	})
}
