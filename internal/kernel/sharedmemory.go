package kernel

import (
	"os"

	"golang.org/x/sys/unix"

	"airsl/internal/paths"
)

// sharedMemoryFolder is where the C library keeps semaphores and shared memory.
const sharedMemoryFolder = "/dev/shm"

// OuterSharedMemory returns a rule for sharedMemoryFolder if an outer sandbox has made that for the command
// that it runs, as bubblewrap does for Codex and Claude Code. A child with no warden has no other place for a semaphore.
//
// The machine's is a mount of its own, or else lies in a /dev that has the kernel's log.
func OuterSharedMemory() []Rule {
	var devices, shared unix.Stat_t
	if unix.Lstat("/dev", &devices) != nil || unix.Lstat(sharedMemoryFolder, &shared) != nil {
		return nil
	}
	isPlainFolder := shared.Mode&unix.S_IFMT == unix.S_IFDIR && shared.Dev == devices.Dev
	isClosedToOthers := int(shared.Uid) == os.Geteuid() && shared.Mode&0o022 == 0
	if !isPlainFolder || !isClosedToOthers || paths.Exists("/dev/kmsg") {
		return nil
	}
	return []Rule{{Path: sharedMemoryFolder, Rights: Read | Write, Source: FromPrivate}}
}
