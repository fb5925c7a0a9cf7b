package kernel

import (
	"os"
	"runtime"
	"strconv"
)

// These say what a kernel keeps a child from. Gaps words the same for people, and
// "doctor --verify" tries each.

// HoldsFiles reports whether children are kept to their read and write grants.
func (s Support) HoldsFiles() bool { return s.Landlock > 0 || s.HasSeatbelt() }

// HoldsTruncation reports whether that covers emptying a file.
func (s Support) HoldsTruncation() bool { return s.Landlock >= abiTruncate || s.HasSeatbelt() }

// HoldsMetadata reports whether it covers modes, owners, times and attributes.
func (s Support) HoldsMetadata() bool { return s.Seccomp || s.HasSeatbelt() }

// HoldsNewFiles reports whether a protected name that does not exist yet is refused in any folder.
func (s Support) HoldsNewFiles() bool { return s.HasWarden() || s.HasSeatbelt() }

// HoldsSockets reports whether children are kept to their socket grants.
func (s Support) HoldsSockets() bool { return s.Seccomp || s.HasSeatbelt() }

// HoldsSignals reports whether children can signal only each other.
func (s Support) HoldsSignals() bool { return s.Landlock >= abiScopes || s.HasSeatbelt() }

// HoldsMemory reports whether children's memory is measured.
func (s Support) HoldsMemory() bool { return runtime.GOOS == "linux" && !s.HidesProcesses }

// hasOwnProc reports whether /proc goes by the process ids that airsl knows. A
// sandbox can give it a namespace of ids, and leave the machine's /proc in place.
func hasOwnProc() bool {
	self, err := os.Readlink("/proc/self")
	return err == nil && self == strconv.Itoa(os.Getpid())
}

func hidesProcesses() bool {
	if !hasOwnProc() {
		return true
	}
	self := strconv.Itoa(os.Getpid())
	if _, err := os.ReadFile("/proc/" + self + "/task/" + self + "/children"); err == nil {
		return false
	}
	proc, err := os.Open("/proc")
	if err != nil {
		return true
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(1)
	return len(names) == 0
}
