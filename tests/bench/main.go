// Command bench times whole airsl processes against the same jobs in Lua, Deno,
// Node, Python and shell, and prints Markdown tables:
//
//	go run ./tests/bench [-run REGEXP] [-rounds N] [-airsl BINARY]
//
// With -breadth it times each host function, library function and command
// instead. What lowering and metering cost per construct is a Go benchmark:
//
//	go test ./tests/bench -run NONE -bench Constructs
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
)

type options struct {
	filter        regexp.Regexp
	rounds        uint
	airsl         string
	breadth, keep bool
}

func main() {
	var o options
	flag.TextVar(&o.filter, "run", regexp.MustCompile(""), "time only the rows whose SECTION/NAME matches this `regexp`")
	flag.UintVar(&o.rounds, "rounds", 0, "timed runs of each program (default: as suits the section)")
	flag.StringVar(&o.airsl, "airsl", "", "the `binary` to time (default: build one as released)")
	flag.BoolVar(&o.breadth, "breadth", false, "time each function and command, or those that -run matches")
	flag.BoolVar(&o.keep, "keep", false, "keep the inputs, and print each command line for use in a profiler")
	flag.Parse()
	if err := run(&o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o *options) error {
	dir, err := os.MkdirTemp("", "airsl-bench")
	if err != nil {
		return err
	}
	if o.keep {
		fmt.Fprintln(os.Stderr, "the inputs stay in", dir)
	} else {
		defer os.RemoveAll(dir)
	}
	w, err := newWorkspace(dir, o.airsl)
	if err != nil {
		return err
	}
	fmt.Println(w.describeMachine())
	if o.breadth {
		return errors.Join(w.timeFunctions(os.Stdout, &o.filter, fullSize), w.timeCommands(os.Stdout, &o.filter, fullSize))
	}

	var failures []error
	matched := false
	for _, s := range sections() {
		s.rows = slices.DeleteFunc(s.rows, func(r row) bool { return !o.filter.MatchString(s.name + "/" + r.name) })
		if len(s.rows) == 0 {
			continue
		}
		if o.rounds != 0 {
			s.rounds = int(o.rounds)
		}
		matched = true
		failures = append(failures, runSection(w, s, o.keep))
	}
	if !matched {
		return fmt.Errorf("no row matches %q", &o.filter)
	}
	return errors.Join(failures...)
}

// runSection prints a section's table. A row that fails does not stop the others.
func runSection(w *workspace, s section, showCommands bool) error {
	var failures []error
	var results []result
	for _, r := range s.rows {
		fmt.Fprintf(os.Stderr, "%s/%s\n", s.name, r.name)
		result := result{row: r}
		if result.race, result.err = w.prepare(r, fullSize); result.err == nil {
			if showCommands {
				fmt.Fprint(os.Stderr, result.race)
			}
			result.err = result.race.time(s.rounds)
		}
		if errors.Is(result.err, errNotOnPath) {
			fmt.Fprintln(os.Stderr, "  skipped:", result.err)
			continue
		}
		if result.err != nil {
			failures = append(failures, fmt.Errorf("%s/%s: %w", s.name, r.name, result.err))
		}
		results = append(results, result)
	}
	fmt.Printf("\n### %s\n\nMedians of %d rounds. A ratio is airsl's time over the peer's, so under 1 airsl is faster.\n\n", s.title, s.rounds)
	s.table(os.Stdout, results)
	printSkipped(os.Stdout, results)
	return errors.Join(failures...)
}
