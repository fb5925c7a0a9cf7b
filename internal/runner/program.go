package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"airsl/internal/child"
	"airsl/internal/hosts"
	"airsl/internal/kernel"
	"airsl/internal/paths"
	"airsl/internal/runner/cache"
	"airsl/internal/runner/worker"
	"airsl/internal/term"
)

// runProgram runs a job's program, in the snapshot if it judges files. An error means that it could not decide.
func (r *round) runProgram(ctx context.Context, j *job) error {
	if j.placement != nil {
		return r.runInSnapshot(ctx, j)
	}
	cmd, err := r.command(j, j.Cache)
	if err != nil {
		return err
	}
	if err := r.withholdCredentials(ctx, j, &cmd); err != nil {
		return err
	}
	if r.judgesFiles(j) {
		defer r.noteWorkTree(j)
	}
	messageAt := len(cmd.Args) - len(r.Args)
	namesMessage := j.Message != "" && !j.FollowsPreCommit()
	if j.getsMessage && j.PassFiles {
		messageAt, namesMessage = len(cmd.Args), true
		cmd.Args = append(cmd.Args, paths.Relative(cmd.Dir, j.Message))
	}
	if j.Fixes && namesMessage {
		return r.runOnMessage(ctx, j, cmd, messageAt)
	}
	return r.runCommands(ctx, j, cmd, j.Plan())
}

// command returns j's command in the work tree, without its files.
func (r *round) command(j *job, cacheFolder string) (cmd child.Command, err error) {
	if !cache.Open(cacheFolder) { // Then one that lasts for this event must do.
		if cacheFolder, err = r.files.NewFolder(); err != nil {
			return cmd, err
		}
	}
	variables := []string{r.searchPath()}
	if j.FollowsPreCommit() {
		more, err := r.variables()
		if err != nil {
			return cmd, err
		}
		variables = append(variables, more...)
	}
	return child.Command{
		Path:    j.Executable,
		Args:    slices.Concat([]string{j.Executable}, j.Run[1:], j.Arguments),
		Dir:     j.Start,
		Env:     os.Environ(),
		Set:     slices.Concat(variables, j.Environment(cacheFolder)),
		Grants:  j.Policy.Grants,
		Private: []string{cacheFolder},
		Memory:  j.Policy.Limits.ChildMemory,
	}, nil
}

// runCommands runs the program as often as its files need.
func (r *round) runCommands(ctx context.Context, j *job, base child.Command, plan kernel.Plan) error {
	if timeout := j.Policy.Limits.Timeout; timeout != 0 {
		tooLong := fmt.Errorf("it ran past its timeout of %s; raise that with the key timeout", timeout)
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(timeout), tooLong)
		defer cancel()
	}
	overlap := runtime.GOMAXPROCS(0)
	if j.Serial {
		overlap = 1
	}
	commands := j.commands(base, overlap)
	if r.Event.FromAgent() && !r.judgesFiles(j) {
		return r.askForAnswer(ctx, j, commands[0], plan)
	}

	stdin := r.input.stdin
	if j.FollowsPreCommit() {
		stdin = ""
	}
	runs := make([]commandRun, len(commands))
	slots := make(chan struct{}, overlap)
	var running sync.WaitGroup
	for i, cmd := range commands {
		run := &runs[i]
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			if run.err = context.Cause(ctx); run.err == nil {
				run.ended, run.err = child.Run(ctx, plan, cmd, child.Streams{Stdin: stdin, Stdout: &run.output})
			}
		})
	}
	running.Wait()
	for i, cmd := range commands {
		if err := r.judge(ctx, j, cmd, &runs[i], base.Dir); err != nil {
			return err
		}
	}
	return nil
}

// A commandRun is what came of one command.
type commandRun struct {
	output worker.Output
	ended  child.Result
	err    error
}

// judge takes into j a command whose exit code is its verdict. Top is the hook's folder.
func (r *round) judge(ctx context.Context, j *job, cmd child.Command, run *commandRun, top string) error {
	if run.err != nil {
		return run.err
	}
	failed := run.ended.Status != 0 && !j.PreCommit.IgnoresExit
	if below, ok := strings.CutPrefix(cmd.Dir, top+"/"); ok && failed { // its messages name files from there
		j.say("in " + term.Quote(below) + ":")
	}
	if failed || r.explain || j.Verbose {
		j.say(r.asUsersOwn(j, run.output.String()))
	} else if j.leavesUnstaged() {
		j.unshown += run.output.String()
	}
	j.noteProgram(run.ended, ctx.Err())
	j.processorTime += run.ended.ProcessorTime
	if j.placement != nil {
		j.placement.missed = append(j.placement.missed, run.ended.Missed...)
	}
	r.tellRefusals(j, cmd, run.ended)
	if err := cutShort(ctx, run.ended); err != nil {
		return err
	}
	if failed { // The highest code decides what becomes of a fixer's changes.
		j.verdict = hosts.Verdict{Decision: hosts.Exit, Code: max(j.verdict.Code, run.ended.Status)}
		j.foundProblems = true
	}
	return nil
}

// asUsersOwn returns text with the paths of the work tree, where j has seen the snapshot's.
func (r *round) asUsersOwn(j *job, text string) string {
	if j.placement == nil {
		return text
	}
	return r.snapshot.Unplace(text)
}

// askForAnswer runs one command whose output and exit code are read as an agent would.
func (r *round) askForAnswer(ctx context.Context, j *job, cmd child.Command, plan kernel.Plan) error {
	var stdout, stderr worker.Output
	ended, err := child.Run(ctx, plan, cmd, child.Streams{Stdin: r.input.stdin, Stdout: &stdout, Stderr: &stderr})
	if err != nil {
		return err
	}
	j.say(stderr.String())
	j.noteProgram(ended, ctx.Err())
	r.tellRefusals(j, cmd, ended)
	if err := cutShort(ctx, ended); err != nil {
		return err
	}
	if r.Event.EndsTurn() && ended.Status != 0 { // A test command knows nothing of an agent's codes.
		j.say(stdout.String())
		j.verdict = hosts.Verdict{Decision: hosts.Exit, Code: ended.Status}
		return nil
	}
	j.verdict, err = r.input.event.ReadVerdict(ended.Status, []byte(stdout.String()), []byte(stderr.String()), cmd.Grants.CheckVerdict)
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
