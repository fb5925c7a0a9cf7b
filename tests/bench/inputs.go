package main

import (
	"fmt"
	"strings"
)

const (
	// stdinFile, if an input has it, is what every program gets on stdin.
	stdinFile   = "stdin"
	messageFile = "COMMIT_EDITMSG"
)

// An input is the working folder of a job.
type input struct {
	name     string
	staged   bool // the files are in the index of a new git repository
	generate func(source) files
}

func piped(name string, text func(source) string) input {
	return input{name: name, generate: func(s source) files { return files{stdinFile: text(s)} }}
}

var (
	nothing = input{name: "nothing", generate: func(source) files { return nil }}
	turns   = piped("turns", func(s source) string { return fmt.Sprint(s.count(100_000)) })
	records = piped("records", func(s source) string { return s.jsonRecords(s.count(5e6)) })
	prose   = piped("prose", func(s source) string { return fill(s.count(4e6), s.sentence) + "the colophon\n" })
)

func commitMessage(name, subject string) input {
	return input{name: "message-" + name, generate: func(s source) files {
		return files{messageFile: subject + "\n\n" + fill(300, s.sentence) + "\n# Lines starting with '#' will be ignored.\n"}
	}}
}

// toolCall is Claude Code's payload for a command that ends in last.
func toolCall(name, last string) input {
	return piped("call-"+name, func(s source) string {
		command := `cd services/api && go vet ./... && go test -race -run 'TestParse|TestRender' ./... 2>&1 | tail -n 40; ` +
			`grep -rn "TODO" --include='*.go' . | sort | head -n 20 > /tmp/todo.txt; git add -A && ` +
			`git commit -m "fix: ` + s.words(40) + `" && git -C . push origin $(git branch --show-current) && ` + last
		return fmt.Sprintf(`{"session_id":"%032x","transcript_path":"/home/user/.claude/projects/shop/%032x.jsonl",`+
			`"cwd":"/home/user/shop","permission_mode":"default","hook_event_name":"PreToolUse","tool_name":"Bash",`+
			`"tool_input":{"command":%q,"description":%q,"timeout":120000},"tool_use_id":"toolu_%x"}`,
			s.Uint64(), s.Uint64(), command, s.words(20), s.Uint64())
	})
}

// sources is n staged files of 10 KB.
func sources(n int) input {
	return input{name: fmt.Sprint("sources-", n), staged: true, generate: func(s source) files {
		f := files{}
		for i := range s.count(n) {
			f[fmt.Sprintf("src/%s/file%04d.go", s.name(), i)] = s.code(10_000)
		}
		return f
	}}
}

var leakedSecrets = input{name: "leaks", staged: true, generate: func(s source) files {
	// These are put together here, so that a scan of this file finds nothing.
	aws, github := "AKIA"+strings.Repeat("Z", 16), "ghp_"+strings.Repeat("z", 36)
	return files{
		"clean.go":     s.code(500),
		"deploy/a.env": s.code(500) + "KEY=" + aws + "\nSAMPLE=" + aws + " # secrets:allow\n",
		"deploy/b.env": github + " " + aws + "\n" + s.code(500) + "-----BEGIN RSA " + "PRIVATE KEY-----",
	}
}}

// project is 20 staged files, with 4 in each of these formats.
func project(formats ...string) input {
	return input{name: "project-" + strings.Join(formats, "-"), staged: true, generate: func(s source) files {
		f := files{}
		for i := range 4 * len(formats) {
			f[fmt.Sprintf("config/%02d.%s", i, formats[i/4])] = s.settings(formats[i/4], 4000)
		}
		for len(f) < 20 {
			f[fmt.Sprintf("src/%02d.go", len(f))] = s.code(10_000)
		}
		return f
	}}
}

func untidyProject(formats ...string) input {
	tidy := project(formats...)
	return input{name: "untidy-" + tidy.name, staged: true, generate: func(s source) files {
		f := tidy.generate(s)
		f["assets/big.txt"] = strings.Repeat("filler\n", 200_000)
		f["src/merged.go"] = s.code(500) + "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"
		f["tsconfig.json"] = "// allowed here\n{}\n"
		for _, format := range formats {
			f["config/broken."+format] = `{"open": [1, 2}` + "\n"
		}
		return f
	}}
}

var tree = input{name: "tree", generate: func(s source) files {
	f, extensions := files{}, []string{"go", "js", "md", "txt"}
	for i := range s.count(20_000) {
		f[fmt.Sprintf("d%02d/d%02d/f%05d.%s", i/1000, i/20%50, i, extensions[s.IntN(4)])] = fill(1000, s.sentence)
	}
	return f
}}

var notes = input{name: "notes", generate: func(s source) files {
	f, n := files{}, s.count(2000)
	for i := range n {
		f[fmt.Sprintf("%s/note%04d.md", s.name(), i)] = "# " + s.words(4) + "\n\n" + fill(3000, func() string {
			switch s.IntN(10) {
			case 0:
				return fmt.Sprintf("%s [[note%04d]] %s\n", s.words(5), s.IntN(n), s.words(5))
			case 1:
				return fmt.Sprintf("- [%c] %s #%s\n", " x"[s.IntN(2)], s.words(6), s.name())
			}
			return s.sentence()
		})
	}
	return f
}}
