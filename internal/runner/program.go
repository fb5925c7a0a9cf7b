package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"airsl/hostmods"
	"airsl/internal/child"
	"airsl/internal/child/refusal"
	"airsl/internal/hosts"
	"airsl/internal/paths"
	"airsl/internal/runner/cache"
	"airsl/internal/runner/files"
	"airsl/internal/runner/worker"
	"airsl/internal/term"
)

// runProgram runs a job's program on its files, in a private tree if it needs one.
// An error means that it could not decide.
func (e *executor) runProgram(ctx context.Context, j *job) error {
	cmd, err := e.command(j)
	if err != nil {
		return err
	}
	needsCopies := j.Fixes || !j.ReadsProject || slices.ContainsFunc(j.files, (*files.File).NeedsTree)
	switch {
	case len(j.files) > 0 && needsCopies:
		return e.runInTree(ctx, j, cmd)
	case j.Fixes && j.Message != "":
		return e.runOnMessage(ctx, j, cmd)
	}
	return e.runCommands(ctx, j, cmd)
}

// command returns j's command without its files. Its first private folder is its cache.
func (e *executor) command(j *job) (cmd child.Command, err error) {
	folder := j.Cache
	if !cache.Open(folder) { // Then one that lasts for this event must do.
		if folder, err = e.files.NewFolder(); err != nil {
			return cmd, err
		}
	}
	return child.Command{
		Path:    j.Executable,
		Args:    slices.Concat([]string{j.Executable}, j.Run[1:], j.Arguments),
		Dir:     j.Start,
		Env:     os.Environ(),
		Set:     slices.Concat([]string{e.searchPath()}, j.Environment(folder)),
		Grants:  j.Policy.Grants,
		Private: []string{folder},
		Memory:  j.Policy.Limits.ChildMemory,
	}, nil
}

// runCommands runs the program as often as its files need.
func (e *executor) runCommands(ctx context.Context, j *job, base child.Command) error {
	if timeout := j.Policy.Limits.Timeout; timeout != 0 {
		tooLong := fmt.Errorf("it ran past its timeout of %s; raise that with the key timeout", timeout)
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(timeout), tooLong)
		defer cancel()
	}
	// A program's exit code is about its files. Without any, it answers as an agent's own hooks do.
	judgesFiles := len(j.files) > 0 && (j.PassFiles || j.Filter.Selects())
	if e.Event.FromAgent() && !judgesFiles {
		return e.askForAnswer(ctx, j, j.commands(base)[0])
	}
	for _, cmd := range j.commands(base) {
		if err := e.check(ctx, j, cmd, base.Dir); err != nil {
			return err
		}
	}
	return nil
}

// check runs one command whose exit code is its verdict. Top is the hook's folder.
func (e *executor) check(ctx context.Context, j *job, cmd child.Command, top string) error {
	var output worker.Output
	ended, err := child.Run(ctx, j.Plan(), cmd, child.Streams{Stdin: e.input.stdin, Stdout: &output})
	if err != nil {
		return err
	}
	failed := ended.Status != 0
	if below, ok := strings.CutPrefix(cmd.Dir, top+"/"); ok && failed { // its messages name files from there
		j.say("in " + term.Quote(below) + ":")
	}
	if failed || e.explain {
		j.say(output.String())
	}
	j.noteProgram(ended, ctx.Err())
	e.tellRefusals(j, cmd, ended)
	if err := cutShort(ctx, ended); err != nil {
		return err
	}
	if failed {
		j.verdict = hosts.Verdict{Decision: hosts.Exit, Code: ended.Status}
		j.foundProblems = true
	}
	return nil
}

// askForAnswer runs one command whose output and exit code are read as an agent would.
func (e *executor) askForAnswer(ctx context.Context, j *job, cmd child.Command) error {
	var stdout, stderr worker.Output
	ended, err := child.Run(ctx, j.Plan(), cmd, child.Streams{Stdin: e.input.stdin, Stdout: &stdout, Stderr: &stderr})
	if err != nil {
		return err
	}
	j.say(stderr.String())
	j.noteProgram(ended, ctx.Err())
	e.tellRefusals(j, cmd, ended)
	if err := cutShort(ctx, ended); err != nil {
		return err
	}
	j.verdict, err = e.input.event.ReadVerdict(ended.Status, []byte(stdout.String()), []byte(stderr.String()), cmd.Grants.CheckVerdict)
	return err
}

// cutShort returns why a program did not get to exit by itself, or nil.
func cutShort(ctx context.Context, ended child.Result) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case ended.Status < 0:
		return errors.New("it was ended by a signal: " + ended.Signal.String())
	}
	return nil
}

// tellRefusals tells what the sandbox refused. A formatter that was not declared a fixer needs
// fix = true, and not the write grant that its refusals would suggest.
func (e *executor) tellRefusals(j *job, cmd child.Command, ended child.Result) {
	isSearchAbove := func(refused refusal.Refusal) bool { // for settings, above a private folder
		liesBelow := func(dir string) bool { return paths.Within(dir, refused.Subject) }
		return refused.Action == refusal.Read && slices.ContainsFunc(cmd.Private[1:], liesBelow)
	}
	ended.Refusals = slices.DeleteFunc(ended.Refusals, isSearchAbove)
	if ended.Status != 0 && !j.Fixes {
		count := len(ended.Refusals)
		ended.Refusals = e.withoutFixes(j, ended.Refusals)
		if len(ended.Refusals) < count {
			j.say(hostmods.ErrNotAFixer.Error())
		}
	}
	lines := ended.Explain(cmd, refusal.Report{Wording: refusal.Keys, Dir: j.Base, All: e.explain})
	j.say(strings.Join(lines, "\n"))
}

// withoutFixes leaves out the attempts to write j's own files.
func (e *executor) withoutFixes(j *job, refusals []refusal.Refusal) []refusal.Refusal {
	if len(refusals) == 0 {
		return nil
	}
	own := map[string]bool{}
	for _, f := range j.files {
		own[e.files.Path(f)] = true
		own[filepath.Dir(e.files.Path(f))] = true
	}
	return slices.DeleteFunc(refusals, func(refused refusal.Refusal) bool {
		isDraft := refused.Temporary && own[filepath.Dir(refused.Subject)]
		return refused.Action == refusal.Write && (own[refused.Subject] || isDraft)
	})
}
