package kernel

import "golang.org/x/sys/unix"

// newestCall is the last system call that was weighed for the table below.
// Later ones fail as they would on an older kernel.
const newestCall = "open_tree_attr"

// fsIOCSetXattr is FS_IOC_FSSETXATTR, which x/sys/unix does not name.
const fsIOCSetXattr = 0x401c5820

// A refusal says how the filter treats some system calls when their group is refused.
type refusal struct {
	calls  Calls
	names  []string
	absent bool          // fail with ENOSYS, so that programs fall back to an older call
	test   func(*filter) // decide by the arguments
}

var refusals = [...]refusal{
	{calls: Exec, names: []string{"execve", "execveat"}},
	{calls: Sockets, names: []string{"socket"}},
	{calls: LocalSockets, names: []string{"socket"}, test: func(f *filter) {
		f.oneOf(0, f.allow, f.deny, unix.AF_INET, unix.AF_INET6)
	}},
	// One end of a datagram pair can send to any named socket. SOCK_RAW has the same bit.
	{calls: Sockets | LocalSockets, names: []string{"socketpair"}, test: func(f *filter) {
		f.denyBits(1, unix.SOCK_DGRAM)
	}},
	{calls: Metadata, names: []string{
		"chmod", "fchmod", "fchmodat", "fchmodat2",
		"chown", "fchown", "lchown", "fchownat",
		"utime", "utimes", "futimesat", "utimensat", "truncate",
		"setxattr", "lsetxattr", "fsetxattr", "setxattrat",
		"removexattr", "lremovexattr", "fremovexattr", "removexattrat",
	}},

	// A filter can't read clone3's flags or see what io_uring does.
	{calls: Escapes, absent: true, names: []string{
		"clone3", "io_uring_setup", "io_uring_enter", "io_uring_register", "memfd_create",
	}},
	{calls: Escapes, names: []string{"clone"}, test: func(f *filter) {
		f.denyBits(0, unix.CLONE_NEWNS|unix.CLONE_NEWCGROUP|unix.CLONE_NEWUTS|
			unix.CLONE_NEWIPC|unix.CLONE_NEWUSER|unix.CLONE_NEWPID|unix.CLONE_NEWNET)
	}},
	// Typing into the terminal, and changing a file's attributes through a read-only descriptor.
	{calls: Escapes, names: []string{"ioctl"}, test: func(f *filter) {
		f.oneOf(1, f.deny, f.allow, unix.TIOCSTI, unix.TIOCLINUX, unix.FS_IOC_SETFLAGS, fsIOCSetXattr)
	}},
	// Pid 0 is the caller.
	{calls: Escapes, names: []string{"prlimit64"}, test: func(f *filter) {
		f.oneOf(0, f.allow, f.deny, 0)
	}},
	{calls: Escapes, names: []string{
		"ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd", "kcmp",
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
