package kernel

import (
	"cmp"
	"fmt"
	"slices"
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

// loadFilter refuses calls on this thread, or on every thread if flags hold
// FilterFlagTSync. The thread must have no_new_privs set.
//
// The library's LoadFilter is not used because it takes a failed thread sync
// for success.
func loadFilter(calls Calls, flags seccomp.FilterFlag) error {
	program, err := assembleFilter(calls)
	if err != nil {
		return err
	}
	raw, err := bpf.Assemble(program)
	if err != nil {
		return err
	}
	filter := make([]unix.SockFilter, len(raw))
	for i, in := range raw {
		filter[i] = unix.SockFilter{Code: in.Op, Jt: in.Jt, Jf: in.Jf, K: in.K}
	}
	prog := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	thread, _, errno := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, uintptr(flags), uintptr(unsafe.Pointer(&prog)))
	switch {
	case errno != 0:
		return errno
	case thread != 0:
		return fmt.Errorf("thread %d did not take the filter", thread)
	}
	return nil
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
	f.allow, f.deny, f.absent = f.NewLabel(), f.NewLabel(), f.NewLabel()

	type argumentTest struct {
		label seccomp.Label
		emit  func(*filter)
	}
	var tests []argumentTest
	refused := make([]span, 0, 128)
	for _, r := range refusals {
		if calls&r.calls == 0 {
			continue
		}
		label := f.deny
		if r.absent {
			label = f.absent
		} else if r.test != nil {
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
	f.SetLabel(f.deny)
	f.Ret(seccomp.ActionErrno)
	f.SetLabel(f.allow)
	f.Ret(seccomp.ActionAllow)
	f.SetLabel(f.absent)
	f.Ret(noSuchCall)
	body, err := f.Assemble()
	if err != nil {
		return nil, err
	}
	return append([]bpf.Instruction{
		bpf.LoadAbsolute{Off: archOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(info.ID), SkipTrue: 1},
		bpf.RetConstant{Val: uint32(noSuchCall)},
		bpf.LoadAbsolute{Off: numberOffset, Size: 4},
	}, body...), nil
}

const noSuchCall = seccomp.ActionErrno | seccomp.Action(unix.ENOSYS)

// A filter is a program under construction, with the labels of its three verdicts.
type filter struct {
	seccomp.Program
	allow, deny, absent seccomp.Label
}

// A span sends the call numbers from first up to the next span's to one label.
type span struct {
	first uint32
	label seccomp.Label
}

// spans covers every call number: the refused ones, the allowed gaps between
// them, and from unknown upward (x32 included) the ones that nobody has vetted.
func (f *filter) spans(refused []span, unknown uint32) []span {
	slices.SortFunc(refused, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	all := make([]span, 0, 2*len(refused)+2)
	var next uint32
	for _, s := range append(refused, span{unknown, f.absent}) {
		if s.first > next {
			all = append(all, span{next, f.allow})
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
func (f *filter) oneOf(argument uint32, match, other seccomp.Label, values ...uint32) {
	f.LdLo(argument)
	last := len(values) - 1
	for _, v := range values[:last] {
		f.JmpIfTrue(bpf.JumpEqual, v, match)
	}
	f.JmpIf(bpf.JumpEqual, values[last], match, other)
}

// denyBits refuses the call if an argument has any of bits set.
func (f *filter) denyBits(argument, bits uint32) {
	f.LdLo(argument)
	f.JmpIf(bpf.JumpBitsSet, bits, f.deny, f.allow)
}
