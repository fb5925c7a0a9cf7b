package kernel

import (
	"encoding/binary"
	"slices"
	"testing"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// emulate returns a function that runs the filter for calls on one system call.
func emulate(t *testing.T, calls Calls) func(id arch.AuditArch, number int, args ...uint64) seccomp.Action {
	t.Helper()
	program, err := assembleFilter(calls)
	if err != nil {
		t.Fatal(err)
	}
	vm, err := bpf.NewVM(program)
	if err != nil {
		t.Fatal(err)
	}
	return func(id arch.AuditArch, number int, args ...uint64) seccomp.Action {
		// The emulator loads big-endian words, from a little-endian layout.
		data := make([]byte, 64)
		binary.BigEndian.PutUint32(data[numberOffset:], uint32(number))
		binary.BigEndian.PutUint32(data[archOffset:], uint32(id))
		for i, arg := range args {
			binary.BigEndian.PutUint32(data[16+8*i:], uint32(arg))
			binary.BigEndian.PutUint32(data[20+8*i:], uint32(arg>>32))
		}
		action, err := vm.Run(data)
		if err != nil {
			t.Fatal(err)
		}
		return seccomp.Action(action)
	}
}

func native(t *testing.T) *arch.Info {
	t.Helper()
	info, err := arch.GetInfo("")
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func TestEveryRefusedNameIsASystemCall(t *testing.T) {
	for _, r := range slices.Concat(watches[:], refusals[:]) {
		for _, name := range r.names {
			if _, ok := arch.X86_64.SyscallNames[name]; !ok {
				t.Errorf("%s is unknown, so it would be let through", name)
			}
		}
	}
	if _, ok := arch.AARCH64.SyscallNames[newestCall]; !ok {
		t.Errorf("%s is unknown on arm64", newestCall)
	}
}

func TestEveryFilterMatchesTheTable(t *testing.T) {
	info := native(t)
	for calls := Exec; calls < Watching<<1; calls++ {
		if calls&Sockets != 0 && calls&LocalSockets != 0 {
			continue
		}
		table := refusals[:]
		if calls&Watched != 0 {
			table = slices.Concat(watches[:], table)
		}
		want := map[string]seccomp.Action{}
		for _, r := range slices.Backward(table) {
			for _, name := range r.names {
				switch {
				case calls&r.calls == 0:
				case r.test != nil:
					want[name] = 0
				default:
					want[name] = r.verdict.action(calls)
				}
			}
		}
		run := emulate(t, calls)
		for name, number := range info.SyscallNames {
			action, listed := want[name]
			if !listed {
				action = seccomp.ActionAllow
			}
			if got := run(info.ID, number); action != 0 && got != action {
				t.Errorf("refusing %q: %s gives %#x, want %#x", calls.Names(), name, uint32(got), uint32(action))
			}
		}
	}
}

func TestForeignAndUnknownCallsFail(t *testing.T) {
	info, run := native(t), emulate(t, Sockets)
	for name, got := range map[string]seccomp.Action{
		"32-bit": run(arch.I386.ID, arch.I386.SyscallNames["socketcall"]),
		"x32":    run(info.ID, unix.SYS_SOCKET|arch.X32.SeccompMask),
		"newer":  run(info.ID, info.SyscallNames[newestCall]+1),
	} {
		if got != noSuchCall {
			t.Errorf("a %s call gives %#x", name, uint32(got))
		}
	}
}

func TestAChildsArgumentsDecide(t *testing.T) {
	const child = Escapes | Peeking | Metadata | Groups | Observing | Sockets
	for _, c := range []struct {
		name   string
		calls  Calls
		number int
		args   []uint64
		want   verdict
	}{
		{"a shared port", child | Watched, unix.SYS_SETSOCKOPT, []uint64{3, unix.SOL_SOCKET, unix.SO_REUSEPORT}, pretend},
		{"a reused address", child | Watched, unix.SYS_SETSOCKOPT, []uint64{3, unix.SOL_SOCKET, unix.SO_REUSEADDR}, allow},
		{"a device", child | Watched, unix.SYS_SETSOCKOPT, []uint64{3, unix.SOL_SOCKET, unix.SO_BINDTODEVICE}, deny},
		{"a device by number", child | Watched, unix.SYS_SETSOCKOPT, []uint64{3, unix.SOL_SOCKET, unix.SO_BINDTOIFINDEX}, deny},
		{"an IPv4 route", child | Watched, unix.SYS_SETSOCKOPT, []uint64{3, unix.IPPROTO_IP, unix.IP_OPTIONS}, deny},
		{"an IPv6 route", child | Watched, unix.SYS_SETSOCKOPT, []uint64{3, unix.IPPROTO_IPV6, unix.IPV6_RTHDR}, deny},
		{"only IPv6", child | Watched, unix.SYS_SETSOCKOPT, []uint64{3, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY}, allow},
		{"a late connection", child | Watched, unix.SYS_SETSOCKOPT, []uint64{3, unix.IPPROTO_TCP, unix.TCP_FASTOPEN_CONNECT}, pretend},
		{"no delay", child | Watched, unix.SYS_SETSOCKOPT, []uint64{3, unix.IPPROTO_TCP, unix.TCP_NODELAY}, allow},
		{"a shutdown", child | Watched, unix.SYS_SHUTDOWN, nil, notify},
		{"a watched read", child | Watched, unix.SYS_OPENAT, []uint64{3, 0, unix.O_RDONLY}, notify},
		{"a watched path", child | Watched, unix.SYS_OPENAT, []uint64{3, 0, unix.O_PATH}, allow},
		{"a watched open for no right", child | Watched, unix.SYS_OPENAT, []uint64{3, 0, unix.O_ACCMODE}, deny},
		{"a write", child, unix.SYS_OPENAT, []uint64{3, 0, unix.O_WRONLY}, allow},
		{"a new file", child, unix.SYS_OPENAT, []uint64{3, 0, unix.O_CREAT, 0o755}, allow},
		{"a new setgid file", child, unix.SYS_OPENAT, []uint64{3, 0, unix.O_CREAT, 0o2755}, deny},
		{"a setuid file with no name", child, unix.SYS_OPENAT, []uint64{3, 0, unix.O_TMPFILE | unix.O_RDWR, 0o4755}, deny},
		{"a mode that is not used", child, unix.SYS_OPENAT, []uint64{3, 0, unix.O_DIRECTORY, 0o4755}, allow},
		{"a setuid node", child, unix.SYS_MKNODAT, []uint64{3, 0, unix.S_IFREG | 0o4755}, deny},
		{"an open for no right", child, unix.SYS_OPENAT, []uint64{3, 0, unix.O_ACCMODE}, deny},
	} {
		if got := emulate(t, c.calls)(native(t).ID, c.number, c.args...); got != c.want.action(c.calls) {
			t.Errorf("%s gives %#x", c.name, uint32(got))
		}
	}
}

func TestArgumentsDecide(t *testing.T) {
	const ignored = 1 << 32 // the kernel reads only the low half of these arguments
	info, run := native(t), emulate(t, LocalSockets|Escapes)
	for name, c := range map[string]struct {
		number  int
		args    []uint64
		allowed bool
	}{
		"IPv4":          {unix.SYS_SOCKET, []uint64{unix.AF_INET}, true},
		"IPv6":          {unix.SYS_SOCKET, []uint64{unix.AF_INET6}, true},
		"unix":          {unix.SYS_SOCKET, []uint64{unix.AF_UNIX}, false},
		"stream pair":   {unix.SYS_SOCKETPAIR, []uint64{unix.AF_UNIX, unix.SOCK_STREAM | unix.SOCK_CLOEXEC}, true},
		"packet pair":   {unix.SYS_SOCKETPAIR, []uint64{unix.AF_UNIX, unix.SOCK_SEQPACKET}, true},
		"datagram pair": {unix.SYS_SOCKETPAIR, []uint64{unix.AF_UNIX, unix.SOCK_DGRAM | unix.SOCK_CLOEXEC}, false},
		"raw pair":      {unix.SYS_SOCKETPAIR, []uint64{unix.AF_UNIX, unix.SOCK_RAW}, false},
		"thread":        {unix.SYS_CLONE, []uint64{unix.CLONE_VM | unix.CLONE_THREAD}, true},
		"namespace":     {unix.SYS_CLONE, []uint64{unix.CLONE_NEWUSER}, false},
		"isatty":        {unix.SYS_IOCTL, []uint64{1, unix.TCGETS}, true},
		"typing":        {unix.SYS_IOCTL, []uint64{1, unix.TIOCSTI | ignored}, false},
		"console":       {unix.SYS_IOCTL, []uint64{1, unix.TIOCLINUX}, false},
		"verity":        {unix.SYS_IOCTL, []uint64{3, unix.FS_IOC_ENABLE_VERITY}, false},
		"new snapshot":  {unix.SYS_IOCTL, []uint64{3, 0x50009417}, false},
		"reflink":       {unix.SYS_IOCTL, []uint64{3, unix.FICLONE}, true},
		"own limits":    {unix.SYS_PRLIMIT64, []uint64{0}, true},
		"other limits":  {unix.SYS_PRLIMIT64, []uint64{1234}, false},
	} {
		if got := run(info.ID, c.number, c.args...); (got == seccomp.ActionAllow) != c.allowed {
			t.Errorf("%s gives %#x", name, uint32(got))
		}
	}
}
