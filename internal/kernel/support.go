// Package kernel puts Landlock and seccomp behind the checks that package grants
// makes in Go. It plans two kinds of layer, one for airsl's own process and a
// narrower one for each child, and applies them.
//
// The steps are Probe, Survey, NewPlan and ConfineProcess. NewPlan is pure, so every
// kernel can be tested on any machine, and doctor shows the very plan that runs.
package kernel

import "errors"

// The Landlock ABIs that add something which a plan uses. Later ones add UDP and
// named unix sockets, which seccomp refuses on every kernel.
const (
	abiRefer    = 2
	abiTruncate = 3
	abiTCP      = 4
	abiIoctl    = 5
	abiScopes   = 6
)

// Support is what a kernel offers.
type Support struct {
	Landlock int // the ABI version; 0 if there is none
	Seccomp  bool
	// SandboxExec is the program that confines children on macOS.
	SandboxExec string
	// Obstacle is what stops a warden that this kernel could have, or SandboxExec. Only ProbeWarden looks for one.
	Obstacle string
	// HidesProcesses says that /proc lists neither all processes nor airsl's children. ProbeWarden looks at this too.
	HidesProcesses bool
}

// ProbeWarden returns s with its Obstacle, if there is one.
func (s Support) ProbeWarden() Support {
	if s.HasWarden() {
		s.Obstacle = wardenObstacle()
	} else if s.HasSeatbelt() {
		s.Obstacle = seatbeltObstacle(s.SandboxExec)
	}
	s.HidesProcesses = s.Landlock > 0 && !s.HasWarden() && hidesProcesses()
	return s
}

// HasSeatbelt reports whether children start under a profile, as on macOS.
func (s Support) HasSeatbelt() bool { return s.SandboxExec != "" && s.Obstacle == "" }

// isNone reports whether s enforces nothing at all.
func (s Support) isNone() bool { return s.Landlock == 0 && !s.Seccomp && !s.HasSeatbelt() }

// HasWarden reports whether children can be watched.
func (s Support) HasWarden() bool { return s.WhyNoWarden() == "" }

// ListenerSeesEnd reports whether a wait for a child's next call ends with its last
// process. Linux 6.11 brought that, and ABI 7 is a sure sign of a later release.
func (s Support) ListenerSeesEnd() bool { return s.Landlock > abiScopes }

// WhyNoWarden says why children can't be watched, or is empty.
func (s Support) WhyNoWarden() string {
	if s.Landlock < abiRefer || !s.Seccomp { // the same release made a listener safe from signals
		return "it takes Landlock, seccomp and Linux 5.19"
	}
	return s.Obstacle
}

// A Level sums up what the kernel enforces.
type Level string

// The levels, weakest first.
const (
	LevelOff     Level = "off"     // not asked for
	LevelNone    Level = "none"    // not available: Go checks only
	LevelPartial Level = "partial" // with the gaps that Support.Gaps lists
	LevelFull    Level = "full"
)

// Level returns what s can enforce.
func (s Support) Level() Level {
	switch {
	case s.isNone():
		return LevelNone
	case s.Landlock < abiScopes || !s.HasWarden():
		return LevelPartial
	}
	return LevelFull
}

// Gaps says, a sentence each, what s can't enforce.
func (s Support) Gaps() []string {
	if s.HasSeatbelt() {
		return seatbeltGaps()
	} else if s.SandboxExec != "" {
		return []string{s.Obstacle + ": only the outer one holds children"}
	}
	var gaps []string
	if s.Landlock == 0 {
		gaps = append(gaps, "no Landlock: children can reach any file, the work tree behind a snapshot included, and signal any process")
	}
	for _, missing := range [...]struct {
		abi int
		gap string
	}{
		{abiRefer, "renames and links across folders fail, even inside a grant (Linux 5.19 allows them)"},
		{abiTruncate, "children can truncate ungranted files (Linux 6.2 stops that)"},
		{abiTCP, "only Go checks hold airsl to the granted TCP ports (Linux 6.7 adds the kernel's)"},
		{abiIoctl, "children can control any device that they may open (Linux 6.10 stops that)"},
		{abiScopes, "children can signal outside processes (Linux 6.12 stops that)"},
	} {
		if s.Landlock > 0 && s.Landlock < missing.abi {
			gaps = append(gaps, missing.gap)
		}
	}
	if !s.Seccomp {
		gaps = append(gaps, "no seccomp: children can open sockets and change any file's mode and times")
	}
	if s.Landlock > 0 && !s.HasWarden() {
		gaps = append(gaps, "no warden ("+s.WhyNoWarden()+"): children can make new git folders, "+
			"can't add a file beside a protected one, change modes or times, watch files or use the machine's semaphores, "+
			"and their refusals are not explained")
	}
	if s.HidesProcesses {
		gaps = append(gaps, "/proc can't be listed: children's memory is not measured, so only an outer sandbox's ceiling holds")
	}
	return gaps
}

// require returns why s does not satisfy Required, or nil.
func (s Support) require(hasChildren bool) error {
	var missing string
	switch {
	case s.Landlock == 0 && !s.Seccomp:
		missing = "neither Landlock nor seccomp"
	case s.Landlock == 0:
		missing = "no Landlock"
	case !s.Seccomp:
		missing = "no seccomp"
	case hasChildren && !s.HasWarden():
		missing = "no warden for children: " + s.WhyNoWarden()
	default:
		return nil
	}
	return errors.New("--sandbox required, but this system has " + missing)
}
