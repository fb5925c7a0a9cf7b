package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"airsl/internal/need"
)

const multiprocessingScript = `import multiprocessing, sys
from multiprocessing import shared_memory

def work(queue, shared, value, name):
    memory = shared_memory.SharedMemory(name)
    memory.buf[0] = value.value = shared["n"] = 7
    memory.close()
    queue.put("queued")

if __name__ == "__main__":
    context = multiprocessing.get_context(sys.argv[1])
    with context.Pool(2) as pool:
        print(pool.map(abs, [-1, -2]))
    with context.Manager() as manager:
        memory = shared_memory.SharedMemory(create=True, size=1)
        queue, shared, value = context.Queue(), manager.dict(), context.Value("i")
        worker = context.Process(target=work, args=(queue, shared, value, memory.name))
        worker.start()
        print(queue.get(), shared["n"], value.value, memory.buf[0])
        worker.join()
        memory.close()
        memory.unlink()
`

// withShortTemp gives the world a TMPDIR in which the path of a unix socket fits.
func (w *world) withShortTemp() {
	temp, err := os.MkdirTemp("", "t")
	w.check(err)
	w.Cleanup(func() { os.RemoveAll(temp) })
	w.check(os.Chmod(temp, 0o777))
	w.env = append(w.env, "TMPDIR="+temp)
}

func TestPythonsMultiprocessingNeedsNoGrant(t *testing.T) {
	needKernel(t, withWarden)
	python := need.ProgramIn(t, "AIRSL_TEST_PYTHON", "python3")
	inOneWorld(t, func(w *world) {
		w.withShortTemp()
		w.write(map[string]string{"work/all.py": multiprocessingScript})
		for _, method := range []string{"fork", "forkserver", "spawn"} {
			bothWays(w, func(run func(dir, flags string, argv ...string) result) {
				r := run("work", "--allow-read .", python, "all.py", method)
				if w.expect(r, "[1, 2]\nqueued 7 7 7\n"); r.stderr != "" {
					w.Errorf("%s: %s", method, r.stderr)
				}
			})
		}
	})
}

func TestFlake8ChecksFilesInParallel(t *testing.T) {
	needKernel(t, withWarden)
	flake8 := need.ProgramIn(t, "AIRSL_TEST_PYTHON", "flake8")
	inOneWorld(t, func(w *world) {
		w.withShortTemp()
		w.write(map[string]string{"work/a.py": "import os\n", "work/b.py": "b = 1\n"})
		r := w.exec("work", "--allow-read .", flake8, "--jobs=2", "--exit-zero", "a.py", "b.py")
		w.expect(r, "a.py:1:1: F401 'os' imported but unused\n")
	})
}

func TestSharedMemoryIsTheProgramsOwn(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		outside, err := os.CreateTemp("/dev/shm", "airsl-test")
		if err != nil {
			w.Skip(err)
		}
		name := outside.Name()
		defer os.Remove(name)
		outside.Close()
		w.check(os.WriteFile(name, []byte("theirs\n"), 0))
		w.check(os.Chmod(name, 0o666))
		w.write(map[string]string{"home/outside": "outside\n"})

		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			for _, attempt := range []string{
				"cat $0", "unlink $0", "link $0 $0.new", "ls /dev/shm", "cat $0.new",
				"ln -s /dev/shm $TMPDIR/.shm; echo x >$0", "ln -s ~ $TMPDIR/.shm; echo x >/dev/shm/outside",
			} {
				if r := run("work", "", "sh", "-c", attempt, name); r.code == 0 {
					w.Errorf("%s was allowed", attempt)
				}
			}
			w.expect(run("work", "", "sh", "-ec", "echo own >$0; link $0 $0.new; unlink $0; cat $0.new", name), "own\n")
			w.expect(run("work", "--allow-read /", "sh", "-ec", "cat $0; echo own >$0.new; cat $0.new", name), "theirs\nown\n")
		})
		wantFileContent(w.T, name, "theirs\n")
		if left, _ := filepath.Glob(name + ".*"); left != nil {
			w.Errorf("%s was left", left)
		}
		if left := w.shell("tmp", "ls -A"); left != ".keep\n" {
			w.Errorf("TMPDIR holds %s", strings.Fields(left))
		}

		w.expect(w.exec("work", "--allow-write /dev/shm", "sh", "-c", "echo granted >>$0", name), "")
		wantFileContent(w.T, name, "theirs\ngranted\n")
	})
}

func TestUnixSocketInTMPDIRNeedsNoGrant(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		w.withShortTemp()
		listenOutside(w, "unix", w.path("work/other"))
		w.write(nil)
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			r := run("work", onProject, w.probe(), "serve-unix=$TMPDIR/s", "serve-unix=$TMPDIR/s", "serve-unix=mine", "unix=other")
			w.expect(r, "serve-unix allowed\nserve-unix allowed\nserve-unix refused\nunix refused\n")
		})
	})
}
