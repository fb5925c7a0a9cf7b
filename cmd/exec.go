package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"airsl/grants"
	"airsl/internal/audit"
	"airsl/internal/child"
	"airsl/internal/child/refusal"
	"airsl/internal/kernel"
	"airsl/internal/paths"
	"airsl/internal/term"
	"airsl/preset"
)

// ExecCmd is "airsl exec".
type ExecCmd struct {
	PolicyFlags
	Audit   *string  `group:"Run" placeholder:"FILE" help:"Append the policy, what the program was refused and how it ended to FILE, as JSON lines."`
	Explain bool     `group:"Run" help:"List everything that the program was refused, however harmless."`
	Program []string `arg:"" passthrough:"partial" help:"The program, then its arguments. Flags stop here."`
}

// Examples implements exemplified.
func (*ExecCmd) Examples() string {
	return `  airsl exec --allow-read . --allow-write src gofmt -w src
  airsl exec --allow-read . --explain node_modules/.bin/eslint .`
}

// The codes that shells give when there is no status to pass on.
const (
	exitCannotStart exitCode = 126
	exitNotFound    exitCode = 127
	exitSignalBase  exitCode = 128
)

func (c *ExecCmd) takeWords(args []string) bool { return takeCommandLine(&c.Program, args) }

// Run runs the program with airsl's own streams, and exits as it does.
func (c *ExecCmd) Run(app *App) error {
	argv := afterFlags(c.Program)
	if len(argv) == 0 {
		return errors.New("no program follows --")
	}
	policy, err := c.policyFor(argv[0])
	if err != nil {
		return err
	}
	app.warn(policy.Warnings)
	path, err := policy.Grants.CheckExec(argv[0])
	if errors.Is(err, grants.ErrNotFound) {
		app.printError(err)
		if errors.Is(err, grants.ErrNotExecutable) {
			return exitCannotStart
		}
		return exitNotFound
	} else if err != nil {
		return err
	}

	plan := kernel.PrepareForChildren(policy.Grants, policy.Sandbox)
	log, record, err := c.startAudit(path, policy, plan)
	if err != nil {
		return err
	}

	ctx, reraise := catchOnly(syscall.SIGTERM, syscall.SIGHUP) // Ctrl-C is for the program
	if timeout := policy.Limits.Timeout; timeout != 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(timeout),
			fmt.Errorf("%s ran past the timeout of %s; raise it with --timeout", term.Show(argv[0]), timeout))
		defer cancel()
	}
	command := child.Command{Path: path, Args: argv, Env: os.Environ(), Grants: policy.Grants, Memory: policy.Limits.ChildMemory}
	started := time.Now()
	result, err := child.Run(ctx, plan, command, child.Streams{Inherit: true})
	record.End(audit.EndOfProgram(result, errors.Join(err, ctx.Err()), time.Since(started)))
	logErr := log.Close()
	if err != nil {
		app.printError(err)
		return exitCannotStart
	}
	reraise()
	if result.Signal == syscall.SIGINT {
		child.DieOf(result.Signal)
	}

	dir, _ := paths.Real(".")
	for _, line := range result.Explain(command, refusal.Report{Dir: dir, All: c.Explain}) {
		fmt.Fprintf(app.Stderr, "airsl: %s: %s\n", term.Show(argv[0]), line)
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case result.Signal != 0:
		return exitSignalBase + exitCode(result.Signal)
	case result.Status == 0 && logErr != nil: // the program's own failure matters more
		return logErr
	}
	return exitCode(result.Status)
}

// startAudit opens the log and records the program's start. Without --audit both results are nil, and record nothing.
func (c *ExecCmd) startAudit(program string, policy preset.Policy, plan kernel.Plan) (*audit.Log, *audit.Run, error) {
	if c.Audit == nil {
		return nil, nil, nil
	}
	log, err := audit.Open(*c.Audit, policy.Grants)
	if err != nil {
		return nil, nil, err
	}
	record, err := log.Start(audit.Start{
		Program: program,
		SHA256:  audit.DigestFile(program),
		Kernel:  string(plan.Probed().Level()),
		Policy:  describePolicy(policy, ""),
	})
	return log, record, err
}

// policyFor returns the policy of the flags. Naming a program grants starting it.
func (c *ExecCmd) policyFor(program string) (preset.Policy, error) {
	spec, err := c.overConfig()
	if err != nil {
		return preset.Policy{}, err
	}
	if spec.Preset != preset.Trusted {
		spec.Request = spec.Plus(grants.Request{Exec: []string{program}})
	}
	return spec.Resolve("")
}
