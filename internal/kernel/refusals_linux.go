package kernel

import (
	seccomp "github.com/elastic/go-seccomp-bpf"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// newestCall is the last system call that was weighed for the table below.
// Later ones fail as they would on an older kernel.
const newestCall = "open_tree_attr"

// refusedIoctls type into the terminal, or change a file or folder through a descriptor
// that is open only for reading. Landlock sees none of them.
var refusedIoctls = [...]uint32{
	unix.TIOCSTI, unix.TIOCLINUX,
	unix.FS_IOC_SETFLAGS, unix.FS_IOC_ENABLE_VERITY, unix.FS_IOC_SET_ENCRYPTION_POLICY,
	// x/sys/unix does not name the rest.
	0x401c5820, // FS_IOC_FSSETXATTR
	0x40087602, // FS_IOC_SETVERSION
	0x40047211, // FAT_IOCTL_SET_ATTRIBUTES
	0x50009401, // BTRFS_IOC_SNAP_CREATE
	0x50009417, // BTRFS_IOC_SNAP_CREATE_V2
	0x5000940f, // BTRFS_IOC_SNAP_DESTROY
	0x5000943f, // BTRFS_IOC_SNAP_DESTROY_V2
	0x5000940e, // BTRFS_IOC_SUBVOL_CREATE
	0x50009418, // BTRFS_IOC_SUBVOL_CREATE_V2
	0x4008941a, // BTRFS_IOC_SUBVOL_SETFLAGS
}

// firstExec, as a fourth argument that execve ignores, spares the call a visit
// to the warden. It need be no secret: Landlock decides what may be run.
const firstExec = 0x61697273

// MarkLimit is a resource limit that Linux has ignored since 2.4. A warden marks processes with it.
const MarkLimit = unix.RLIMIT_LOCKS

// A refusal says how the filter treats some system calls when their group is refused.
type refusal struct {
	calls   Calls
	names   []string
	verdict verdict
	test    func(*filter) // decide by the arguments
}

var metadataCalls = []string{
	"chmod", "fchmod", "fchmodat", "fchmodat2",
	"chown", "fchown", "lchown", "fchownat",
	"utime", "utimes", "futimesat", "utimensat", "truncate",
	"setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr",
}

// attributeReads take a path. Those that take a descriptor need one that Landlock has judged.
var attributeReads = []string{"getxattr", "lgetxattr", "listxattr", "llistxattr"}

// priorityCalls can name every process of the user's. schedulingCalls name one thread, and 0 is the caller.
var (
	priorityCalls   = []string{"setpriority", "ioprio_set"}
	schedulingCalls = []string{"sched_setaffinity", "sched_setscheduler", "sched_setparam", "sched_setattr"}
)

// watches come before refusals in a Watched filter.
var watches = [...]refusal{
	{calls: Watched, names: []string{"open"}, test: func(f *filter) { f.watchedOpen(1) }},
	{calls: Watched, names: []string{"openat"}, test: func(f *filter) { f.watchedOpen(2) }},
	{calls: Watched, names: []string{"execve"}, test: func(f *filter) { f.oneOf(3, allow, notify, firstExec) }},
	{calls: Watched, verdict: notify, names: []string{
		"creat", "umask", "chdir", "fchdir", "mkdir", "mkdirat", "mknod", "mknodat", "symlink", "symlinkat",
		"link", "linkat", "rename", "renameat", "renameat2", "unlink", "unlinkat", "rmdir",
	}},
	{calls: Watched, verdict: notify, names: []string{"landlock_restrict_self"}},
	{calls: Watched, names: []string{"setrlimit"}, test: func(f *filter) { f.oneOf(0, deny, allow, MarkLimit) }},
	{calls: Watched, names: []string{"prlimit64"}, test: func(f *filter) { f.ownLimitsOnly(notify) }},
	{calls: Metadata, verdict: notify, names: metadataCalls},
	{calls: Observing, verdict: notify, names: attributeReads},
	{calls: Observing, verdict: notify, names: []string{"inotify_add_watch"}},
	{calls: Observing, verdict: allow, names: []string{"inotify_init", "inotify_init1"}},
	{calls: Groups, verdict: notify, names: []string{"setsid", "setpgid"}},
	{calls: Groups, verdict: notify, names: priorityCalls},
	{calls: Groups, names: schedulingCalls, test: func(f *filter) { f.oneOf(0, allow, notify, 0) }},
	{calls: Sockets, verdict: notify, names: []string{"socket", "bind", "listen", "connect", "shutdown"}},
	{calls: Sockets, names: []string{"setsockopt"}, test: (*filter).socketOptions},
	// TCP Fast Open connects without a call to connect.
	{calls: Sockets, names: []string{"sendto", "sendmmsg"}, test: func(f *filter) { f.ifBits(3, unix.MSG_FASTOPEN, deny, allow) }},
	{calls: Sockets, names: []string{"sendmsg"}, test: func(f *filter) { f.ifBits(2, unix.MSG_FASTOPEN, deny, allow) }},
}

var refusals = [...]refusal{
	{calls: Exec, names: []string{"execve", "execveat"}},
	{calls: Sockets, verdict: yield, names: []string{"socket"}},
	{calls: LocalSockets, names: []string{"socket"}, test: func(f *filter) {
		f.oneOf(0, allow, yield, unix.AF_INET, unix.AF_INET6)
	}},
	// One end of a datagram pair can send to any named socket. SOCK_RAW has the same bit.
	{calls: Sockets | LocalSockets, names: []string{"socketpair"}, test: func(f *filter) {
		f.ifBits(1, unix.SOCK_DGRAM, deny, allow)
	}},
	{calls: Metadata, names: metadataCalls},
	{calls: Metadata, names: []string{"creat", "mknod"}, test: func(f *filter) { f.ifBits(1, setIDBits, deny, allow) }},
	{calls: Metadata, names: []string{"mknodat"}, test: func(f *filter) { f.ifBits(2, setIDBits, deny, allow) }},
	{calls: Metadata, verdict: absent, names: []string{"setxattrat", "removexattrat"}},
	{calls: Groups, verdict: pretend, names: []string{"setsid", "setpgid"}},
	{calls: Groups, names: priorityCalls},
	{calls: Groups, names: schedulingCalls, test: func(f *filter) { f.oneOf(0, allow, deny, 0) }},
	{calls: Peeking, names: []string{"process_vm_readv", "process_vm_writev", "pidfd_getfd"}},

	{calls: Observing, names: []string{"open"}, test: func(f *filter) { f.unwatchedOpen(1) }},
	{calls: Observing, names: []string{"openat"}, test: func(f *filter) { f.unwatchedOpen(2) }},
	{calls: Observing, verdict: unsupported, names: attributeReads},
	{calls: Observing, verdict: unsupported, names: []string{"name_to_handle_at"}},
	// A filter can't read openat2's flags. Programs without inotify look at times instead.
	{calls: Observing, verdict: absent, names: []string{
		"openat2", "getxattrat", "listxattrat", "inotify_init", "inotify_init1", "inotify_add_watch", "statmount", "listmount",
	}},

	// A filter can't read clone3's flags or see what io_uring does.
	{calls: Escapes, verdict: absent, names: []string{
		"clone3", "io_uring_setup", "io_uring_enter", "io_uring_register", "memfd_create",
	}},
	{calls: Escapes, names: []string{"clone"}, test: func(f *filter) {
		f.ifBits(0, unix.CLONE_NEWNS|unix.CLONE_NEWCGROUP|unix.CLONE_NEWUTS|
			unix.CLONE_NEWIPC|unix.CLONE_NEWUSER|unix.CLONE_NEWPID|unix.CLONE_NEWNET, deny, allow)
	}},
	{calls: Escapes, names: []string{"ioctl"}, test: func(f *filter) { f.oneOf(1, deny, allow, refusedIoctls[:]...) }},
	{calls: Escapes, names: []string{"prlimit64"}, test: func(f *filter) { f.ownLimitsOnly(allow) }},
	{calls: Escapes, names: []string{
		"ptrace", "kcmp",
		"unshare", "setns", "chroot", "pivot_root", "mount", "umount2", "mount_setattr",
		"open_tree", "open_tree_attr", "move_mount", "fsopen", "fsconfig", "fsmount", "fspick",
		"add_key", "request_key", "keyctl",
		"bpf", "perf_event_open", "userfaultfd", "fanotify_init", "open_by_handle_at",
		"shmget", "shmat", "shmctl", "semget", "semop", "semctl", "semtimedop",
		"msgget", "msgsnd", "msgrcv", "msgctl", "mq_open", "mq_unlink",
		"init_module", "finit_module", "delete_module", "kexec_load", "kexec_file_load",
		"reboot", "swapon", "swapoff", "sethostname", "setdomainname", "iopl", "ioperm",
		"settimeofday", "clock_settime", "clock_adjtime", "adjtimex",
		"acct", "quotactl", "quotactl_fd", "syslog", "vhangup",
	}},
}

// setIDBits make a program run as its owner or group. A warden drops them from the mode of a new file.
const setIDBits = unix.S_ISUID | unix.S_ISGID

func (f *filter) watchedOpen(flags uint32) { f.openFlags(flags, f.verdicts[notify]) }

// unwatchedOpen also refuses to create a file with setIDBits. The mode follows the flags.
func (f *filter) unwatchedOpen(flags uint32) {
	const creatingFlags = unix.O_CREAT | unix.O_TMPFILE&^unix.O_DIRECTORY
	ordinary := f.NewLabel()
	f.openFlags(flags, ordinary)
	f.SetLabel(ordinary)
	f.JmpIfTrue(bpf.JumpBitsNotSet, creatingFlags, f.verdicts[allow])
	f.ifBits(flags+1, setIDBits, deny, allow)
}

// openFlags jumps to ordinary for an open to read or write. Landlock judges no other.
// O_PATH gives no more than stat does. But with both access bits, which ask for neither
// right, a program could read the attributes of any file, lock it, and learn who opens it.
func (f *filter) openFlags(argument uint32, ordinary seccomp.Label) {
	f.LdLo(argument)
	f.JmpIfTrue(bpf.JumpBitsSet, unix.O_PATH, f.verdicts[allow])
	f.JmpIfTrue(bpf.JumpBitsNotSet, unix.O_WRONLY, ordinary)
	f.JmpIf(bpf.JumpBitsSet, unix.O_RDWR, f.verdicts[deny], ordinary)
}

// ownLimitsOnly allows prlimit on pid 0, which is the caller. For MarkLimit it jumps to onMark instead.
func (f *filter) ownLimitsOnly(onMark verdict) {
	f.LdLo(1)
	f.JmpIfTrue(bpf.JumpEqual, MarkLimit, f.verdicts[onMark])
	f.oneOf(0, allow, deny, 0)
}

// socketOptions keeps a child from the options that would let a connection to an
// address end up elsewhere than at the one socket that listens there.
func (f *filter) socketOptions() {
	const level, name = 1, 2 // the arguments
	ofSocket, ofTCP, ofIPv4, ofIPv6 := f.NewLabel(), f.NewLabel(), f.NewLabel(), f.NewLabel()
	f.LdLo(level)
	f.JmpIfTrue(bpf.JumpEqual, unix.SOL_SOCKET, ofSocket)
	f.JmpIfTrue(bpf.JumpEqual, unix.IPPROTO_TCP, ofTCP)
	f.JmpIfTrue(bpf.JumpEqual, unix.IPPROTO_IP, ofIPv4)
	f.JmpIf(bpf.JumpEqual, unix.IPPROTO_IPV6, ofIPv6, f.verdicts[allow])

	f.SetLabel(ofSocket)
	f.LdLo(name)
	f.JmpIfTrue(bpf.JumpEqual, unix.SO_REUSEPORT, f.verdicts[pretend]) // many servers set it by habit
	f.oneOf(name, deny, allow, unix.SO_BINDTODEVICE, unix.SO_BINDTOIFINDEX)
	// This would put the connection off until the first write.
	f.SetLabel(ofTCP)
	f.oneOf(name, pretend, allow, unix.TCP_FASTOPEN_CONNECT)
	// These can hold a route.
	f.SetLabel(ofIPv4)
	f.oneOf(name, deny, allow, unix.IP_OPTIONS)
	f.SetLabel(ofIPv6)
	f.oneOf(name, deny, allow, unix.IPV6_RTHDR, unix.IPV6_2292PKTOPTIONS)
}
