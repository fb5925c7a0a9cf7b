package tree

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"airsl/ceilings"
)

// A lifeline is a pipe that only airsl holds. When either end is closed, as it is
// however airsl ends, the kernel sends SIGKILL to the owner of the other.
type lifeline [2]int

// newLifeline takes an owner as kill does, or 0 for none yet.
func newLifeline(owner int) (line lifeline, err error) {
	if err := unix.Pipe2(line[:], unix.O_CLOEXEC); err != nil {
		return line, err
	}
	for _, end := range line {
		for _, step := range [...][2]int{{unix.F_SETOWN, owner}, {unix.F_SETSIG, int(unix.SIGKILL)}, {unix.F_SETFL, unix.O_ASYNC}} {
			if _, err := unix.FcntlInt(uintptr(end), step[0], step[1]); err != nil {
				line.cut()
				return line, err
			}
		}
	}
	return line, nil
}

func (l lifeline) cut() {
	unix.Close(l[0])
	unix.Close(l[1])
}

var isSubreaper atomic.Bool

// AdoptOrphans makes airsl the parent of each descendant whose own has ended. It
// can then wait for them, and Yama still lets a warden read their memory.
func AdoptOrphans() error {
	isSubreaper.Store(true)
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

func adoptsOrphans() bool { return isSubreaper.Load() }

// memoryInUse adds up the memory that no file backs. A page that processes share
// is counted more than once, unless that would put the sum past limit.
func (t *Tree) memoryInUse(limit ceilings.Size) (used ceilings.Size) {
	rough := map[string]ceilings.Size{}
	for _, pid := range t.Processes() {
		process := "/proc/" + strconv.Itoa(pid)
		size, ok := sumFields(process+"/status", "RssAnon", "RssShmem", "VmSwap")
		if !ok { // the first thread has ended, and the others have the memory
			process = lastThread(process)
			size, _ = sumFields(process+"/status", "RssAnon", "RssShmem", "VmSwap")
		}
		rough[process], used = size, used+size
	}
	if used <= limit || len(rough) == 1 {
		return used
	}
	for process, size := range rough {
		if share, ok := sumFields(process+"/smaps_rollup", "Pss_Anon", "Pss_Shmem", "SwapPss"); ok {
			used += share - size
		}
	}
	return used
}

// Processes returns the ids of t's processes.
func (t *Tree) Processes() (pids []int) {
	candidates := namesIn("/proc")
	if len(candidates) == 0 {
		candidates = descendants()
	}
	for _, name := range candidates {
		if pid, err := strconv.Atoi(name); err == nil {
			if group, err := unix.Getpgid(pid); err == nil && t.HasGroup(group) {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// descendants returns the ids of the processes below airsl, which another airsl's warden
// tells though it hides the rest of /proc. Orphans are among them only after AdoptOrphans.
func descendants() []string {
	family := []string{strconv.Itoa(os.Getpid())}
	for i := 0; i < len(family); i++ {
		threads := "/proc/" + family[i] + "/task/"
		for _, thread := range namesIn(threads) {
			children, _ := os.ReadFile(threads + thread + "/children")
			family = append(family, strings.Fields(string(children))...)
		}
	}
	// One that changed its parent meanwhile may have been met twice.
	slices.Sort(family[1:])
	return slices.Compact(family[1:])
}

func lastThread(process string) string {
	if threads := namesIn(process + "/task"); len(threads) > 0 {
		return process + "/task/" + threads[len(threads)-1]
	}
	return process
}

func namesIn(folder string) []string {
	dir, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	return names
}

// sumFields adds up lines such as "RssAnon: 12 kB", and reports whether all were there.
func sumFields(file string, names ...string) (sum ceilings.Size, ok bool) {
	text, _ := os.ReadFile(file)
	for _, name := range names {
		_, rest, _ := strings.Cut(string(text), "\n"+name+":")
		amount, _, _ := strings.Cut(rest, "kB")
		n, err := strconv.Atoi(strings.TrimSpace(amount))
		if err != nil {
			return 0, false
		}
		sum += ceilings.Size(n) * ceilings.KiB
	}
	return sum, true
}
