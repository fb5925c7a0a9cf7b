package tests

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestASignalLeavesNoTemporaryFile(t *testing.T) {
	for name, c := range map[string]struct {
		code   string
		signal syscall.Signal
	}{
		"new files":           {`for i = 1, 1e9 do fs.atomic_write("out/new", "x") fs.remove("out/new") end`, syscall.SIGTERM},
		"replaced files":      {`while true do fs.atomic_write("out/old", "x") end`, syscall.SIGTERM},
		"copies":              {`while true do fs.copy("x.lua", "out/old") end`, syscall.SIGINT},
		"a stalled copy":      {`fs.copy("fifo", "out/old")`, syscall.SIGTERM},
		"a copy under a kill": {`fs.copy("fifo", "out/old")`, syscall.SIGKILL},
	} {
		t.Run(name, func(t *testing.T) {
			dir := scratch(t, map[string]string{"out/old": "old", "x.lua": `local fs = airsstack.fs print("ready") ` + c.code})
			if err := unix.Mkfifo(filepath.Join(dir, "fifo"), 0o600); err != nil {
				t.Fatal(err)
			}
			if fd, err := unix.Open(dir, unix.O_TMPFILE|unix.O_WRONLY, 0o600); err == nil {
				unix.Close(fd)
			} else if c.signal == syscall.SIGKILL {
				t.Skip("this file system has no O_TMPFILE")
			}
			for round := range 10 {
				cmd := exec.Command(airsl, "run", "--allow-read", ".", "--allow-write", "out", "x.lua")
				cmd.Dir = dir
				stdout, _ := cmd.StdoutPipe()
				if err := cmd.Start(); err != nil {
					t.Fatal(err)
				}
				_, _ = bufio.NewReader(stdout).ReadString('\n')
				time.Sleep(time.Duration(1+round) * time.Millisecond)
				_ = cmd.Process.Signal(c.signal)
				if _ = cmd.Wait(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != c.signal {
					t.Fatalf("airsl did not end by the signal: %v", cmd.ProcessState)
				}
			}
			if left, _ := filepath.Glob(filepath.Join(dir, "out/.airsl-*")); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

// nest makes folders of one name in dir, each inside the last, with a file at the bottom.
func nest(t *testing.T, dir, name string, depth int) {
	t.Helper()
	root, err := os.OpenRoot(dir)
	for i := 0; err == nil && i < depth; i++ {
		above := root
		if err = above.Mkdir(name, 0o755); err == nil {
			root, err = above.OpenRoot(name)
		}
		above.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	if err := root.WriteFile("leaf", nil, 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestDeepTreesNeedFewDescriptors(t *testing.T) {
	const depth = 1500
	for _, name := range []string{"d", "longer"} { // with the second, paths pass PATH_MAX
		dir := scratch(t, map[string]string{"out/keep": "", "x.lua": fmt.Sprintf(`
			local fs = airsstack.fs
			print(#fs.walk("out/%[1]s"), #airsstack.glob.walk("out", "**/leaf"))
			-- A move is refused if a path below is too long to tell whether it is protected.
			local moved = pcall(fs.rename, "out/%[1]s", "out/moved")
			assert(moved == (%[1]q == "d"))
			fs.remove_dir(moved and "out/moved" or "out/%[1]s")
			print(table.concat(fs.list("out")))`, name)})
		nest(t, filepath.Join(dir, "out"), name, depth)
		cmd := exec.Command("sh", "-c", `ulimit -n 64 && exec "$@"`, "sh", airsl, "run", "--allow-read", "out", "--allow-write", "out", "x.lua")
		cmd.Dir = dir
		got := finish(t, cmd)
		got.stderr = strings.ReplaceAll(got.stderr, name+"/", "")
		got.wantOutput(t, fmt.Sprintf("%d\t1\nkeep\n", depth))
	}
}
