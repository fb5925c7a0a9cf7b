package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A runner is one program's entry in a race.
type runner struct {
	name    string
	argv    []string
	skipped error // why it can't run here
	costs   []cost

	refusesWithSuccess bool
}

// A cost is the time of one run on the clock, and on the processors with all that it waited for.
type cost struct{ elapsed, processor time.Duration }

func (r *runner) median() time.Duration {
	sorted := slices.SortedFunc(slices.Values(r.costs), func(a, b cost) int { return cmp.Compare(a.elapsed, b.elapsed) })
	return (sorted[(len(sorted)-1)/2].elapsed + sorted[len(sorted)/2].elapsed) / 2
}

// load returns the share of all processors that r kept busy. No runner that does as much work can have a lower ratio to it.
func (r *runner) load() float64 {
	var sum cost
	for _, c := range r.costs {
		sum.elapsed += c.elapsed
		sum.processor += c.processor
	}
	return sum.processor.Seconds() / sum.elapsed.Seconds() / float64(runtime.NumCPU())
}

// An outcome is all that a caller sees of a run.
type outcome struct {
	stdout, stderr string
	code           int
}

func (o outcome) String() string {
	return fmt.Sprintf("exit code %d, stdout %.300q (%d bytes), stderr %.600q", o.code, o.stdout, len(o.stdout), o.stderr)
}

// A race is a row whose programs are known to agree.
type race struct {
	*workspace
	before  string // as in row
	folder  string
	airsl   *runner
	peers   []*runner
	outcome outcome
	// verdictOnly says that the programs word their reports differently.
	verdictOnly bool
}

// prepare makes a row's inputs, and checks that every program gives airsl's answers.
func (w *workspace) prepare(r row, shrink int) (*race, error) {
	argv := slices.Concat([]string{w.airsl, "run"}, r.flags, []string{w.path("scripts", r.script+".lua")}, r.args)
	if r.event != nil {
		argv = append([]string{w.airsl, "hook"}, r.event...)
	}
	w, err := w.withTools(r.tools)
	if err != nil {
		return nil, err
	}
	c := &race{workspace: w, verdictOnly: r.event != nil, airsl: &runner{name: "airsl", argv: argv}}
	for _, p := range r.peers {
		argv, err := w.commandLine(p, r.script)
		c.peers = append(c.peers, &runner{name: p.name, argv: append(argv, r.args...), skipped: err, refusesWithSuccess: p.refusesWithSuccess})
	}

	if r.refused.generate != nil {
		if err := c.agree(r.refused, shrink); err != nil {
			return c, err
		}
		if !c.airsl.refuses(c.outcome) {
			return c, fmt.Errorf("airsl did not refuse %s: %v", r.refused.name, c.outcome)
		}
	}
	c.before = r.before
	if err := c.agree(r.input, shrink); err != nil {
		return c, err
	}
	if c.airsl.refuses(c.outcome) != r.isRefused {
		return c, fmt.Errorf("airsl gave the wrong answer on %s: %v", r.input.name, c.outcome)
	}
	return c, nil
}

// agree moves the race to an input, and runs each program on it once.
func (c *race) agree(in input, shrink int) (err error) {
	if c.folder, err = c.materialize(in, shrink); err != nil {
		return err
	}
	for _, runner := range c.runners() {
		got, _, err := c.runAfresh(runner.argv)
		if err != nil {
			return err
		}
		if runner == c.airsl {
			c.outcome = got
		} else if !c.agrees(runner, got) {
			return fmt.Errorf("the answers on %s differ\n  airsl: %v\n  %s: %v", in.name, c.outcome, runner.name, got)
		}
	}
	return nil
}

func (c *race) agrees(r *runner, got outcome) bool {
	if c.verdictOnly {
		return r.refuses(got) == c.airsl.refuses(c.outcome)
	}
	return got == c.outcome
}

func (r *runner) refuses(o outcome) bool {
	return (o.code != 0) != r.refusesWithSuccess || strings.Contains(o.stdout, `"deny"`)
}

// runners returns airsl, and then the peers that can run here.
func (c *race) runners() []*runner {
	return slices.DeleteFunc(append([]*runner{c.airsl}, c.peers...), func(r *runner) bool { return r.skipped != nil })
}

// time runs every program once a round. The order is shuffled, so that none
// always inherits the same one's cold caches or unfinished clean-up.
func (c *race) time(rounds int) error {
	const warmUps = 2
	runners, order := c.runners(), rand.New(rand.NewPCG(seed, seed))
	for round := range warmUps + rounds {
		order.Shuffle(len(runners), func(i, j int) { runners[i], runners[j] = runners[j], runners[i] })
		for _, r := range runners {
			got, spent, err := c.runAfresh(r.argv)
			if err != nil {
				return err
			}
			if !c.agrees(r, got) {
				return fmt.Errorf("%s changed its answer to %v", r.name, got)
			}
			if round >= warmUps {
				r.costs = append(r.costs, spent)
			}
		}
	}
	return nil
}

// runAfresh is run, after the row's script has set the folder up.
func (c *race) runAfresh(argv []string) (outcome, cost, error) {
	if c.before != "" {
		if _, err := output(c.command(c.folder, "env", "AIRSL="+c.workspace.airsl, "sh", "-ec", c.before)); err != nil {
			return outcome{}, cost{}, err
		}
	}
	return c.run(c.folder, argv)
}

// run times a process from its start to its end. Its streams are files, so
// that this program does nothing meanwhile.
func (w *workspace) run(folder string, argv []string) (outcome, cost, error) {
	cmd := w.command(folder, argv...)
	if stdin, err := os.Open(filepath.Join(folder, stdinFile)); err == nil {
		defer stdin.Close()
		cmd.Stdin = stdin
	}
	var streams [2]*os.File
	for i := range streams {
		file, err := os.CreateTemp(w.dir, "stream")
		if err != nil {
			return outcome{}, cost{}, err
		}
		defer os.Remove(file.Name())
		defer file.Close()
		streams[i] = file
	}
	cmd.Stdout, cmd.Stderr = streams[0], streams[1]

	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		return outcome{}, cost{}, err
	}
	stdout, outErr := os.ReadFile(streams[0].Name())
	stderr, errErr := os.ReadFile(streams[1].Name())
	spent := cost{elapsed, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	return outcome{string(stdout), string(stderr), cmd.ProcessState.ExitCode()}, spent, errors.Join(outErr, errErr)
}

// peakKiB returns the largest resident set over a few runs. It asks GNU time,
// because the kernel counts this program's memory in the peak of its own children.
func (c *race) peakKiB(r *runner) (int, error) {
	argv, err := locate(slices.Concat([]string{"time", "--quiet", "--format=%M"}, r.argv)...)
	if err != nil {
		return 0, err
	}
	peak := 0
	for range 3 {
		got, _, err := c.runAfresh(argv)
		if err != nil {
			return 0, err
		}
		kib, err := strconv.Atoi(strings.TrimSpace(got.stderr))
		if err != nil {
			return 0, errors.New("time is not GNU time")
		}
		peak = max(peak, kib)
	}
	return peak, nil
}

// String gives the race's command lines.
func (c *race) String() string {
	text := "  in " + c.folder + "\n"
	for _, r := range c.runners() {
		text += "  " + strings.Join(r.argv, " ") + "\n"
	}
	return text
}
