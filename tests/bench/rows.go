package main

import (
	"io"
	"regexp"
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
	// script is the stem of each program's file in scripts/. If example is set,
	// airsl runs the hook of that name from hooks/examples.
	script  string
	example bool
	flags   []string // airsl's
	args    []string // every script's
	peers   []peer

	input input
	// A hook is timed on an input that it accepts in silence, so each program
	// must also refuse this one, in the same words.
	refused input
	// wording matches the part of a refusal that comes from a library, and so may differ.
	wording *regexp.Regexp
}

func sections() []section {
	return []section{
		{"launch", "Launch", 200, launchTable, launchRows()},
		{"hooks", "Real hooks", 40, peerTable, hookRows()},
		{"large", "Large inputs", 9, peerTable, largeRows()},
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

var (
	gitFlags = []string{"--allow-exec", "git"}
	gitPeers = []peer{deno.with("--allow-run=git"), barePython, shell}
)

func secretsRow(job string, files int) row {
	return row{
		name: "secrets", job: job, script: "secrets", example: true, flags: gitFlags, peers: gitPeers,
		input: sources(files), refused: leakedSecrets,
	}
}

func hookRows() []row {
	parserMessage := regexp.MustCompile(`(?m)\.(json|ya?ml|toml): .*$`)
	return []row{
		{
			name: "commit-msg", job: "check a commit message", script: "commit-msg", example: true,
			flags: []string{"--allow-read", messageFile}, args: []string{messageFile},
			peers:   []peer{deno.with("--allow-read=" + messageFile), barePython, shell},
			input:   commitMessage("good", "fix(parser): accept empty input"),
			refused: commitMessage("bad", "mend(parser): accept empty input"),
		},
		{
			name: "guard-shell", job: "guard a shell command, 1 KB payload", script: "guard-shell", example: true,
			flags:   []string{"--host", "claude", "--fail-closed"},
			peers:   []peer{deno, barePython, shellJQ},
			input:   toolCall("harmless", "rm -rf build/cache"),
			refused: toolCall("harmful", `sudo sh -c 'cd /home && rm -rf "alice/"'`),
		},
		secretsRow("scan 20 staged files for secrets", 20),
		{
			name: "hygiene", job: "check 20 staged files, 4 of them JSON", script: "hygiene", example: true, flags: gitFlags,
			peers: []peer{deno.with("--allow-run=git"), barePython, shellJQ},
			input: project("json"), refused: untidyProject("json"), wording: parserMessage,
		},
		{
			// Deno and the shell come with no YAML or TOML parser.
			name: "hygiene-yaml", job: "the same, with YAML and TOML too", script: "hygiene", example: true, flags: gitFlags,
			peers: []peer{python.needing("python3", "-c", "import tomllib; from yaml import CSafeLoader")},
			input: project("json", "yaml", "toml"), refused: untidyProject("json", "yaml", "toml"), wording: parserMessage,
		},
		{
			name: "modules", job: "load 1,500 lines of modules, call git twice", script: "modules", flags: gitFlags,
			peers: gitPeers, input: sources(3), refused: ownedFiles,
		},
	}
}

func largeRows() []row {
	reading := func(name, job, script string, in input, args ...string) row {
		return row{
			name: name, job: job, script: script, input: in, args: args,
			flags: []string{"--allow-read", "."}, peers: []peer{deno.with("--allow-read=."), barePython, shell},
		}
	}
	return []row{
		secretsRow("scan 2,000 staged files (20 MB)", 2000),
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
