package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A result is a row after its race, or the reason that it has no times.
type result struct {
	row
	race *race
	err  error
}

func printRow(out io.Writer, cells ...string) {
	fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
}

// printHeader aligns the first few columns left, and the figures after them right.
func printHeader(out io.Writer, textColumns int, cells ...string) {
	printRow(out, cells...)
	fmt.Fprintf(out, "|%s%s\n", strings.Repeat("---|", textColumns), strings.Repeat("--:|", len(cells)-textColumns))
}

func milliseconds(r *runner) string {
	if r.skipped != nil {
		return "skipped"
	}
	ms := r.median().Seconds() * 1000
	if ms < 10 {
		return fmt.Sprintf("%.2f ms", ms)
	}
	return fmt.Sprintf("%.1f ms", ms)
}

func ratio(airsl, peer *runner) string {
	return fmt.Sprintf("%.2f", airsl.median().Seconds()/peer.median().Seconds())
}

// launchTable has a line per program.
func launchTable(out io.Writer, results []result) {
	printHeader(out, 1, "empty script", "time", "ratio", "peak memory")
	for _, r := range results {
		if r.err != nil {
			printRow(out, "airsl", "failed", "", "")
			continue
		}
		for _, runner := range r.race.runners() {
			printRow(out, runner.name, milliseconds(runner), ratio(r.race.airsl, runner), r.race.memory(runner))
		}
	}
}

// eventTable has a line per job, with its one peer.
func eventTable(out io.Writer, results []result) {
	printHeader(out, 2, "job", "peer", "its time", "airsl", "ratio", "peer's load", "largest process")
	for _, r := range results {
		if r.err != nil {
			printRow(out, r.job, "", "", "failed", "", "", "")
			continue
		}
		peer, toPeer, load := r.race.peers[0], "", ""
		if peer.skipped == nil {
			toPeer = ratio(r.race.airsl, peer)
			load = fmt.Sprintf("%.2f", peer.load())
		}
		printRow(out, r.job, peer.name, milliseconds(peer), milliseconds(r.race.airsl), toPeer, load, r.race.memory(r.race.airsl))
	}
}

func (c *race) memory(r *runner) string {
	kib, err := c.peakKiB(r)
	if err != nil {
		return "skipped: " + err.Error()
	}
	return fmt.Sprintf("%.1f MiB", float64(kib)/1024)
}

// peerTable has a line per job, and a column per peer.
func peerTable(out io.Writer, results []result) {
	var names []string
	for _, r := range results {
		for _, p := range r.peers {
			if !slices.Contains(names, p.name) {
				names = append(names, p.name)
			}
		}
	}
	printHeader(out, 2, slices.Concat([]string{"row", "job", "airsl"}, names, []string{"ratio to the fastest peer"})...)
	for _, r := range results {
		airsl, peers, toFastest := "failed", make([]string, len(names)), ""
		if r.err == nil {
			airsl = milliseconds(r.race.airsl)
			for _, p := range r.race.peers {
				peers[slices.Index(names, p.name)] = milliseconds(p)
			}
			if timed := r.race.runners()[1:]; len(timed) > 0 {
				toFastest = ratio(r.race.airsl, slices.MinFunc(timed, func(a, b *runner) int { return cmp.Compare(a.median(), b.median()) }))
			}
		}
		printRow(out, slices.Concat([]string{r.name, r.job, airsl}, peers, []string{toFastest})...)
	}
}

func printSkipped(out io.Writer, results []result) {
	var notes []string
	for _, r := range results {
		for _, p := range r.race.peers {
			if p.skipped != nil {
				notes = append(notes, fmt.Sprintf("%s was skipped: %s.", p.name, firstLine(p.skipped.Error())))
			}
		}
	}
	slices.Sort(notes)
	for _, note := range slices.Compact(notes) {
		fmt.Fprintf(out, "\n%s\n", note)
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// describeMachine names the hardware, and the version of each program that is installed.
func (w *workspace) describeMachine() string {
	processor := runtime.GOARCH
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpuinfo); model != nil {
		processor = string(model[1])
	}
	facts := []string{fmt.Sprintf("%s, %d cores", processor, runtime.NumCPU())}
	if system, err := w.ask("uname", "-sr"); err == nil {
		facts = append(facts, system)
	}
	facts = append(facts, runtime.Version())
	version := regexp.MustCompile(`\d+\.\d+[.\d]*`)
	for _, argv := range [][]string{
		{"lua5.4", "-v"}, {"bwrap", "--version"}, {"deno", "--version"}, {"node", "--version"},
		{"python3", "--version"}, {"jq", "--version"}, {"git", "--version"},
		{"prek", "--version"}, {"lefthook", "version"}, {"cc-safety-net", "--version"},
	} {
		if text, err := w.ask(argv...); err == nil {
			facts = append(facts, argv[0]+" "+version.FindString(text))
		}
	}
	return strings.Join(facts, "; ") + "."
}
