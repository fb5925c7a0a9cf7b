package kernel

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"airsl/internal/lib/disk"
)

const (
	// A device node would open the whole disk, so no rule allows making one.
	writeAccess = ll.AccessFSWriteFile | ll.AccessFSTruncate | ll.AccessFSRemoveDir | ll.AccessFSRemoveFile |
		ll.AccessFSMakeDir | ll.AccessFSMakeReg | ll.AccessFSMakeSym | ll.AccessFSMakeFifo | ll.AccessFSMakeSock |
		ll.AccessFSRefer
	fileAccess = ll.AccessFSReadFile | ll.AccessFSWriteFile | ll.AccessFSTruncate | ll.AccessFSExecute

	// signalScopeErratum is set once the kernel's signal scope spares a process's own threads.
	signalScopeErratum = 1 << 1
)

// landlockABI returns the version that go-landlock will work to, or 0.
func landlockABI() int {
	abi, err := ll.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	if abi >= abiScopes {
		if fixed, err := ll.LandlockGetErrata(); err != nil || fixed&signalScopeErratum == 0 {
			return abiScopes - 1
		}
	}
	return abi
}

// landlockConfig returns a strict configuration for abi, without scopes. The
// library's best effort may enforce nothing and still report success.
func landlockConfig(abi int, layer Layer) landlock.Config {
	config := [...]landlock.Config{landlock.V1, landlock.V2, landlock.V3, landlock.V4, landlock.V5}[min(abi, abiIoctl)-1]
	if layer.AnyPort {
		config.HandledAccessNet = 0
	}
	return config
}

// access returns the part of the rule's rights that config handles.
func (r Rule) access(config landlock.Config) landlock.AccessFSSet {
	var access landlock.AccessFSSet
	for right, bits := range [...]landlock.AccessFSSet{
		Read:    ll.AccessFSReadFile | ll.AccessFSReadDir,
		Execute: ll.AccessFSExecute,
		Write:   writeAccess,
		List:    ll.AccessFSReadDir,
		Prune:   ll.AccessFSRemoveDir,
	} {
		if r.Rights&Rights(right) != 0 {
			access |= bits
		}
	}
	if r.IsFile {
		access &= fileAccess
	}
	return access & config.HandledAccessFS
}

// landlockProcess restricts every thread. It sets no scope: each thread gets a
// domain of its own, and could then not kill a child that another had started.
func landlockProcess(abi int, layer Layer) error {
	config := landlockConfig(abi, layer)
	var ports []landlock.Rule
	if config.HandledAccessNet != 0 {
		for _, port := range layer.Ports {
			ports = append(ports, landlock.ConnectTCP(port))
		}
	}
	// In a build with cgo, the library lists the threads after it has restricted each.
	threads := Rule{Path: "/proc/self/task", Rights: List, Source: FromSystem}
	ruleset, err := newRuleset(config, append(slices.Clip(layer.Rules), threads), ports...)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	return restrictAllThreads(abi, ruleset)
}

func restrictAllThreads(abi, ruleset int) error {
	const abiThreadSync = 8 // from here the kernel does it in one call
	if abi < abiThreadSync {
		if err := ll.AllThreadsPrctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
			return err
		}
		return ll.AllThreadsLandlockRestrictSelf(ruleset, 0)
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	return ll.LandlockRestrictSelf(ruleset, ll.FlagRestrictSelfTSync)
}

// RestrictThread applies rulesets to the calling thread, which must be locked, and never unlocked.
func RestrictThread(rulesets []*os.File) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	for _, ruleset := range rulesets {
		if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset.Fd(), 0, 0); errno != 0 {
			return errno
		}
	}
	return nil
}

// childRuleset returns the ruleset for a child, which the caller must close.
func childRuleset(abi int, layer Layer) (int, error) {
	config := landlockConfig(abi, layer)
	if abi >= abiScopes {
		config.Scoped = ll.ScopeSignal
	}
	return newRuleset(config, layer.Rules)
}

// newRuleset returns a ruleset for files and ports, which the caller must close.
func newRuleset(config landlock.Config, files []Rule, ports ...landlock.Rule) (int, error) {
	ruleset, _, err := config.NewRulesetFD(ports...)
	if err != nil {
		return -1, err
	}
	for _, rule := range files {
		if err := addRule(ruleset, config, rule); err != nil {
			unix.Close(ruleset)
			return -1, fmt.Errorf("rule for %s: %w", rule.Path, err)
		}
	}
	return ruleset, nil
}

// addRule adds a rule for whatever is at its path now. The path was real at
// launch, so a link in it was planted since, and opens nothing. The library
// would follow it.
func addRule(ruleset int, config landlock.Config, rule Rule) error {
	open := disk.OpenChecked
	if rule.Source.ownedBySystem() {
		open = unix.Open
	}
	fd, err := open(rule.Path, unix.O_PATH|unix.O_CLOEXEC, 0)
	isGone := errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP)
	if isGone || errors.Is(err, unix.EACCES) {
		return nil
	}
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	add := func() error {
		return ll.LandlockAddPathBeneathRule(ruleset, &ll.PathBeneathAttr{ParentFd: fd, AllowedAccess: uint64(rule.access(config))}, 0)
	}
	if err = add(); errors.Is(err, unix.EINVAL) {
		rule.IsFile = true
		err = add()
	}
	return err
}
