package tests

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func namesIn(t *testing.T, dir string) string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func wantFileContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.80q, %v; want %q", path, got, err, want)
	}
}

// inParallel runs script.lua in that many processes, each given its number, and
// releases them together once all have started.
func inParallel(t *testing.T, dir string, processes int) []string {
	t.Helper()
	gate, opener, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer gate.Close()
	outputs := make([]strings.Builder, processes)
	var commands []*exec.Cmd
	for i := range processes {
		cmd := exec.Command(airsl, "run", "--allow-write", ".", "script.lua", strconv.Itoa(i))
		cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, gate, &outputs[i], &outputs[i]
		err = errors.Join(err, cmd.Start())
		commands = append(commands, cmd)
	}
	opener.Close()
	var printed []string
	for i, cmd := range commands {
		err = errors.Join(err, cmd.Wait())
		printed = append(printed, outputs[i].String())
	}
	if err != nil {
		t.Fatal(err, printed)
	}
	return printed
}

func TestExactlyOneCreateExclusiveWins(t *testing.T) {
	const locks = 100
	dir := scratch(t, map[string]string{"script.lua": fmt.Sprintf(`airsstack.stdio.read()
for lock = 1, %d do
  if airsstack.fs.create_exclusive(lock, arg[1]) then print(lock) end
end`, locks)})
	wins := 0
	for process, printed := range inParallel(t, dir, 16) {
		for lock := range strings.FieldsSeq(printed) {
			wins++
			wantFileContent(t, filepath.Join(dir, lock), strconv.Itoa(process))
		}
	}
	if wins != locks {
		t.Errorf("%d wins for %d locks", wins, locks)
	}
}

func TestParallelAppendsLoseNoLine(t *testing.T) {
	dir := scratch(t, map[string]string{"script.lua": `airsstack.stdio.read()
for i = 1, 100 do airsstack.fs.append("log", arg[1] .. ":" .. i .. ("x"):rep(5000) .. "\n") end`})
	inParallel(t, dir, 16)
	var want []string
	for process := range 16 {
		for i := range 100 {
			want = append(want, fmt.Sprintf("%d:%d%s\n", process, i+1, strings.Repeat("x", 5000)))
		}
	}
	slices.Sort(want)
	if got := slices.Sorted(strings.Lines(readFile(t, dir, "log"))); !slices.Equal(got, want) {
		t.Errorf("got %d lines, want %d whole ones", len(got), len(want))
	}
}

func TestAWriteThatFailsHalfwayLosesNothing(t *testing.T) {
	for _, call := range []string{`atomic_write("d/old", big)`, `copy("big", "d/old")`, `copy("big", "d/new")`, `create_exclusive("d/new", big)`} {
		dir := scratch(t, map[string]string{
			"d/old": "old", "big": strings.Repeat("x", 1<<20),
			"script.lua": `local big = airsstack.fs.read("big") airsstack.fs.` + call,
		})
		// A limit on file size stands in for a full disk.
		cmd := exec.Command("sh", "-c", `ulimit -f 8 && exec "$0" run --allow-read . --allow-write d script.lua`, airsl)
		cmd.Dir = dir
		finish(t, cmd).wantFailure(t, "file too large")
		wantFileContent(t, dir+"/d/old", "old")
		if names := namesIn(t, dir+"/d"); names != "old" {
			t.Errorf("%s left %s", call, names)
		}
	}
}

func TestFIFOsAndEndlessFiles(t *testing.T) {
	run := func(t *testing.T, dir string, flags ...string) result {
		if err := syscall.Mkfifo(dir+"/d/fifo", 0o600); err != nil {
			t.Fatal(err)
		}
		flags = append([]string{"run", "--allow-read", "d", "--allow-read", "/dev/zero", "--allow-write", "d"}, flags...)
		return airslIn(t, dir, "", append(flags, "script.lua")...)
	}
	for _, call := range []string{`read("d/fifo")`, `write("d/fifo", "x")`, `copy("d/fifo", "d/old")`, `same_content("/dev/zero", "/dev/zero")`} {
		t.Run(call, func(t *testing.T) {
			dir := scratch(t, map[string]string{"d/old": "old", "script.lua": "pcall(function() airsstack.fs." + call + " end)"})
			run(t, dir, "--timeout", "100ms").wantFailure(t, "time ceiling")
			if names := namesIn(t, dir+"/d"); names != "fifo old" {
				t.Errorf("it left %s", names)
			}
			wantFileContent(t, dir+"/d/old", "old")
		})
	}
	t.Run("too large to read", func(t *testing.T) {
		dir := scratch(t, map[string]string{"d/huge": "", "script.lua": `
assert(airsstack.fs.exists("d/fifo") and not airsstack.fs.is_file("d/fifo"))
print(pcall(airsstack.fs.read, "d/huge"))
print(pcall(airsstack.fs.read, "/dev/zero"))`})
		if err := os.Truncate(dir+"/d/huge", 1<<32); err != nil {
			t.Fatal(err)
		}
		if got := run(t, dir); got.code != 0 || strings.Count(got.stdout, "memory ceiling") != 2 {
			t.Errorf("exit %d, %s%s", got.code, got.stdout, got.stderr)
		}
	})
	t.Run("between two scripts", func(t *testing.T) {
		dir := scratch(t, map[string]string{"script.lua": `local fs, body = airsstack.fs, ("0123456789"):rep(30000)
if arg[1] == "write" then fs.write("fifo", body) else assert(fs.read("fifo") == body) end`})
		if err := syscall.Mkfifo(dir+"/fifo", 0o600); err != nil {
			t.Fatal(err)
		}
		var both sync.WaitGroup
		for _, role := range []string{"read", "write"} {
			both.Go(func() {
				if got := airslIn(t, dir, "", "run", "--timeout", "1m", "--allow-"+role, "fifo", "script.lua", role); got.code != 0 {
					t.Error(got.stderr)
				}
			})
		}
		both.Wait()
	})
}
