package kernel

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Offsets into the kernel's struct seccomp_data.
const (
	numberOffset = 0
	archOffset   = 4
)

// filterProcess refuses calls on every thread. The calling one must have no_new_privs set.
//
// The library's LoadFilter is not used because it takes a failed thread sync
// for success.
func filterProcess(calls Calls) error {
	program, err := compileFilter(calls)
	if err != nil {
		return err
	}
	thread, _, errno := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(program)))
	switch {
	case errno != 0:
		return errno
	case thread != 0:
		return fmt.Errorf("thread %d did not take the filter", thread)
	}
	return nil
}

// lastFilter spares a runner, whose programs mostly get the same filter, from assembling it for each.
var lastFilter struct {
	sync.Mutex
	calls   Calls
	program *unix.SockFprog
}

// compileFilter returns the filter for calls, as the kernel takes it.
func compileFilter(calls Calls) (*unix.SockFprog, error) {
	lastFilter.Lock()
	defer lastFilter.Unlock()
	if lastFilter.program != nil && lastFilter.calls == calls {
		return lastFilter.program, nil
	}
	program, err := assembleFilter(calls)
	if err != nil {
		return nil, err
	}
	raw, err := bpf.Assemble(program)
	if err != nil {
		return nil, err
	}
	filter := make([]unix.SockFilter, len(raw))
	for i, in := range raw {
		filter[i] = unix.SockFilter{Code: in.Op, Jt: in.Jt, Jf: in.Jf, K: in.K}
	}
	lastFilter.calls, lastFilter.program = calls, &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	return lastFilter.program, nil
}

// A verdict is what a filter does with a call.
type verdict uint8

const (
	deny        verdict = iota
	allow               // let it be
	absent              // fail with ENOSYS, so that programs fall back to an older call
	unsupported         // fail with EOPNOTSUPP, as on a file system that lacks the feature
	pretend             // succeed, and do nothing
	notify              // ask the warden
	yield               // deny, unless this is a child whose warden allows it
	verdictCount
)

func (v verdict) action(calls Calls) seccomp.Action {
	// A child inherits this filter, and the strictest answer wins. Asking for a
	// tracer, when there is none, fails the call but ranks below asking a warden.
	if v == yield && calls&Watching != 0 {
		return unix.SECCOMP_RET_TRACE
	}
	const refused = seccomp.ActionErrno | seccomp.Action(unix.EPERM)
	return [verdictCount]seccomp.Action{
		deny: refused, allow: seccomp.ActionAllow, absent: noSuchCall, unsupported: seccomp.ActionErrno | seccomp.Action(unix.EOPNOTSUPP),
		pretend: seccomp.ActionErrno, notify: unix.SECCOMP_RET_USER_NOTIF, yield: refused,
	}[v]
}

// CallNames returns the names of this processor's system calls, by number.
func CallNames() (map[int]string, error) {
	info, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	return info.SyscallNumbers, nil
}

// assembleFilter builds one filter that refuses calls. It uses the library's
// Program rather than its Policy, which lets a foreign architecture through a
// deny list and can hold only one call with argument tests.
func assembleFilter(calls Calls) ([]bpf.Instruction, error) {
	info, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	f := filter{Program: seccomp.NewProgram()}
	for v := range f.verdicts {
		f.verdicts[v] = f.NewLabel()
	}
	table := refusals[:]
	if calls&Watched != 0 {
		table = slices.Concat(watches[:], table)
	}

	type argumentTest struct {
		label seccomp.Label
		emit  func(*filter)
	}
	var tests []argumentTest
	refused := make([]span, 0, 128)
	for _, r := range table {
		if calls&r.calls == 0 {
			continue
		}
		label := f.verdicts[r.verdict]
		if r.test != nil {
			label = f.NewLabel()
			tests = append(tests, argumentTest{label, r.test})
		}
		for _, name := range r.names {
			// arm64 lacks the older calls, such as chmod.
			if number, ok := info.SyscallNames[name]; ok {
				refused = append(refused, span{uint32(number), label})
			}
		}
	}

	f.search(f.spans(refused, uint32(info.SyscallNames[newestCall])+1))
	for _, t := range tests {
		f.SetLabel(t.label)
		t.emit(&f)
	}
	for v, label := range f.verdicts {
		f.SetLabel(label)
		f.Ret(verdict(v).action(calls))
	}
	body, err := f.Assemble()
	if err != nil {
		return nil, err
	}
	// The library lengthens a jump with a copy of its target, which the next line would miss.
	if len(body) > math.MaxUint8 {
		return nil, fmt.Errorf("a filter of %d instructions is too long for short jumps", len(body))
	}
	// The library takes an errno of 0 to mean EPERM.
	body[len(body)-int(verdictCount-pretend)] = bpf.RetConstant{Val: uint32(pretend.action(calls))}
	return append([]bpf.Instruction{
		bpf.LoadAbsolute{Off: archOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(info.ID), SkipTrue: 1},
		bpf.RetConstant{Val: uint32(noSuchCall)},
		bpf.LoadAbsolute{Off: numberOffset, Size: 4},
	}, body...), nil
}

const noSuchCall = seccomp.ActionErrno | seccomp.Action(unix.ENOSYS)

// A filter is a program under construction, with the labels of its verdicts.
type filter struct {
	seccomp.Program
	verdicts [verdictCount]seccomp.Label
}

// A span sends the call numbers from first up to the next span's to one label.
type span struct {
	first uint32
	label seccomp.Label
}

// spans covers every call number: the refused ones, the allowed gaps between
// them, and from unknown upward (x32 included) the ones that nobody has vetted.
func (f *filter) spans(refused []span, unknown uint32) []span {
	// Of two entries for one call, the earlier counts.
	slices.SortStableFunc(refused, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	refused = slices.CompactFunc(refused, func(a, b span) bool { return a.first == b.first })
	all := make([]span, 0, 2*len(refused)+2)
	var next uint32
	for _, s := range append(refused, span{unknown, f.verdicts[absent]}) {
		if s.first > next {
			all = append(all, span{next, f.verdicts[allow]})
		}
		all = append(all, s)
		next = s.first + 1
	}
	return slices.CompactFunc(all, func(a, b span) bool { return a.label == b.label })
}

// search emits a binary search over two or more spans. On loading a filter the
// kernel runs it once for every call number, so depth is launch time.
func (f *filter) search(spans []span) {
	halves := [2][]span{spans[:len(spans)/2], spans[len(spans)/2:]}
	var labels [2]seccomp.Label
	for i, half := range halves {
		labels[i] = half[0].label
		if len(half) > 1 {
			labels[i] = f.NewLabel()
		}
	}
	f.JmpIf(bpf.JumpGreaterOrEqual, halves[1][0].first, labels[1], labels[0])
	for i, half := range halves {
		if len(half) > 1 {
			f.SetLabel(labels[i])
			f.search(half)
		}
	}
}

// oneOf jumps to match if an argument is one of values, and to other if not.
// It compares the low 32 bits, which is all that the kernel reads of an int.
func (f *filter) oneOf(argument uint32, match, other verdict, values ...uint32) {
	f.LdLo(argument)
	last := len(values) - 1
	for _, v := range values[:last] {
		f.JmpIfTrue(bpf.JumpEqual, v, f.verdicts[match])
	}
	f.JmpIf(bpf.JumpEqual, values[last], f.verdicts[match], f.verdicts[other])
}

// ifBits jumps to match if an argument has any of bits set, and to other if not.
func (f *filter) ifBits(argument, bits uint32, match, other verdict) {
	f.LdLo(argument)
	f.JmpIf(bpf.JumpBitsSet, bits, f.verdicts[match], f.verdicts[other])
}
