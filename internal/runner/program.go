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
	"airsl/internal/runner/snapshot"
	"airsl/internal/runner/worker"
	"airsl/internal/term"
)

// A program is a job that starts one, in its round.
type program struct {
	*round
	job *job
}

// run runs it, in the snapshot if it judges files. An error means that it could not decide.
func (p program) run(ctx context.Context) error {
	j := p.job
	if j.placement != nil {
		return p.shared.admit(ctx, j, func(links snapshot.Links) error { return p.placed().runWith(ctx, links) })
	}
	if j.followsWriter && !p.hasApprovedCode() {
		return errCodeChanged
	}
	cmd, err := p.command(j.Cache)
	if err != nil {
		return err
	}
	if err := p.withholdCredentials(ctx, &cmd); err != nil {
		return err
	}
	if p.judgesFiles(j) {
		defer p.noteWorkTree()
	}
	messageAt := len(cmd.Args) - len(p.Args)
	namesMessage := j.Message != "" && !j.FollowsPreCommit()
	if j.getsMessage && j.PassFiles {
		messageAt, namesMessage = len(cmd.Args), true
		cmd.Args = append(cmd.Args, paths.Relative(cmd.Dir, j.Message))
	}
	if j.Fixes && namesMessage {
		return p.runOnMessage(ctx, cmd, messageAt)
	}
	return p.runCommands(ctx, cmd, j.Plan())
}

// command returns its command in the work tree, without its files.
func (p program) command(cacheFolder string) (cmd child.Command, err error) {
	j := p.job
	if !cache.Open(cacheFolder) { // Then one that lasts for this event must do.
		if cacheFolder, err = p.files.NewFolder(); err != nil {
			return cmd, err
		}
	}
	variables := []string{"PATH=" + j.PathVariable()}
	if j.FollowsPreCommit() {
		more, err := p.variables()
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
func (p program) runCommands(ctx context.Context, base child.Command, plan kernel.Plan) error {
	j := p.job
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
	if p.Event.FromAgent() && !p.judgesFiles(j) {
		return p.askForAnswer(ctx, commands[0], plan)
	}

	stdin := p.input.stdin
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
		if err := p.judge(ctx, cmd, &runs[i], base.Dir); err != nil {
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

// judge takes in a command whose exit code is its verdict. Top is the hook's folder.
func (p program) judge(ctx context.Context, cmd child.Command, run *commandRun, top string) error {
	j := p.job
	if run.err != nil {
		return run.err
	}
	failed := run.ended.Status != 0 && !j.PreCommit.IgnoresExit
	if below, ok := strings.CutPrefix(cmd.Dir, top+"/"); ok && failed { // its messages name files from there
		j.say("in " + term.Quote(below) + ":")
	}
	if failed || p.explain || j.Verbose {
		j.say(p.asUsersOwn(run.output.String()))
	} else if j.leavesUnstaged() {
		j.unshown += run.output.String()
	}
	j.noteProgram(run.ended, ctx.Err())
	j.processorTime += run.ended.ProcessorTime
	if j.placement != nil {
		j.placement.missed = append(j.placement.missed, run.ended.Missed...)
	}
	p.tellRefusals(cmd, run.ended)
	if err := cutShort(ctx, run.ended); err != nil {
		return err
	}
	if failed { // The highest code decides what becomes of a fixer's changes.
		j.verdict = hosts.Verdict{Decision: hosts.Exit, Code: max(j.verdict.Code, run.ended.Status)}
		j.foundProblems = true
	}
	return nil
}

// asUsersOwn returns text with the paths of the work tree, where it has seen the snapshot's.
func (p program) asUsersOwn(text string) string {
	if p.job.placement == nil {
		return text
	}
	return p.shared.snapshot.Unplace(text)
}

// askForAnswer runs one command whose output and exit code are read as an agent would.
func (p program) askForAnswer(ctx context.Context, cmd child.Command, plan kernel.Plan) error {
	j := p.job
	var stdout, stderr worker.Output
	ended, err := child.Run(ctx, plan, cmd, child.Streams{Stdin: p.input.stdin, Stdout: &stdout, Stderr: &stderr})
	if err != nil {
		return err
	}
	j.say(stderr.String())
	j.noteProgram(ended, ctx.Err())
	p.tellRefusals(cmd, ended)
	if err := cutShort(ctx, ended); err != nil {
		return err
	}
	if p.Event.EndsTurn() && ended.Status != 0 { // A test command knows nothing of an agent's codes.
		j.say(stdout.String())
		j.verdict = hosts.Verdict{Decision: hosts.Exit, Code: ended.Status}
		return nil
	}
	j.verdict, err = p.input.event.ReadVerdict(ended.Status, []byte(stdout.String()), []byte(stderr.String()), cmd.Grants.CheckVerdict)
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
