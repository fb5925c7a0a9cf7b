package tests

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// timeWatching runs argv in dir with the warden and with --sandbox off, turn by
// turn, and returns the median time of each.
func timeWatching(b *testing.B, dir, flags string, argv ...string) (watched, free time.Duration) {
	needKernel(b, withWarden)
	run := func(sandbox string) time.Duration {
		cmd := exec.Command(airsl, slices.Concat([]string{"exec", "--sandbox", sandbox}, strings.Fields(flags), argv)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir)
		start := time.Now()
		if r := finish(b, cmd); r.code != 0 {
			b.Fatal(r.stderr)
		}
		return time.Since(start)
	}
	run("required") // to fill caches
	var times [2][]time.Duration
	for b.Loop() {
		times[0], times[1] = append(times[0], run("required")), append(times[1], run("off"))
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	b.ReportMetric(0, "ns/op")
	return times[0][b.N/2], times[1][b.N/2]
}

func BenchmarkWatchedOpen(b *testing.B) {
	const opens = 20_000
	probe, err := staticProbe()
	if err != nil {
		b.Fatal(err)
	}
	watched, free := timeWatching(b, scratch(b, map[string]string{"file": ""}), "--allow-read .", probe, "opens="+strconv.Itoa(opens))
	b.ReportMetric(float64((watched-free).Microseconds())/opens, "µs/open")
}

// With all its results cached, go vet does little but open files, which is the worst case.
func BenchmarkWatchedTool(b *testing.B) {
	for _, c := range [][2]string{
		{"prettier", "prettier --write a.js"},
		{"go-vet-cached", "go vet ./..."},
		{"go-vet-uncached", "go vet -a ./..."},
	} {
		b.Run(c[0], func(b *testing.B) {
			argv := strings.Fields(c[1])
			needProgram(b, argv[0])
			dir := scratch(b, map[string]string{
				"a.js": "a( 1 )", "go.mod": "module m\n", "m.go": "package m\n\nimport \"fmt\"\n\nvar _ = fmt.Sprint(1)\n",
			})
			watched, free := timeWatching(b, dir, onProject, argv...)
			b.ReportMetric(float64(watched)/float64(free), "times-unwatched")
		})
	}
}
