package kernel

import (
	"slices"

	"airsl/internal/paths"
)

// A Layer is one set of kernel restrictions: airsl's own, or a child's.
type Layer struct {
	Rules []Rule // the only files within reach

	// Ports are the TCP ports that may be connected to, unless AnyPort.
	Ports   []uint16
	AnyPort bool

	// Refused are the system calls that fail.
	Refused Calls
}

// Allows reports whether a rule gives any of rights on a real path.
func (l Layer) Allows(path string, rights Rights) bool {
	return slices.ContainsFunc(l.Rules, func(r Rule) bool { return r.Rights&rights != 0 && paths.Within(path, r.Path) })
}

// A Rule opens a file, or a folder with all below it.
type Rule struct {
	Path   string
	Rights Rights
	Source Source

	IsFile bool // Landlock rejects a folder's rights on a file
}

// Rights is a set of things that may be done to a file.
type Rights uint8

// The members of Rights.
const (
	Read    Rights = 1 << iota // read files and list folders
	Execute                    // run files
	Write                      // change, create, rename and remove
	List                       // only list folders
	Prune                      // only remove empty folders
)

// Names returns the names of the members of r.
func (r Rights) Names() []string { return memberNames(r, "read", "execute", "write", "list", "rmdir") }

// A Source is the reason for a rule.
type Source string

// The sources of rules.
const (
	FromGrant   Source = "grant"
	FromScript  Source = "script"  // what require and the test runner load
	FromClock   Source = "clock"   // time zones
	FromNetwork Source = "network" // name resolution and certificates
	FromSystem  Source = "system"  // what any program needs to start
	FromProgram Source = "program" // a granted program, its interpreters and its installation
	FromGit     Source = "git"     // git's configuration
	FromRepo    Source = "repository"
	FromState   Source = "state"   // what hooks remember during an agent's session
	FromTemp    Source = "temp"    // the private TMPDIR
	FromPrivate Source = "private" // any other folder that is a program's own
	FromWarden  Source = "warden"  // what it takes to watch children
)

// ownedBySystem reports whether paths from this source lie where only the
// administrator writes, so that a link on the way to them can be trusted.
func (s Source) ownedBySystem() bool { return s == FromSystem || s == FromNetwork || s == FromClock }

// Calls is a set of groups of system calls.
type Calls uint16

// The members of Calls.
const (
	Exec         Calls = 1 << iota // starting programs
	Sockets                        // every socket but a connected stream pair
	LocalSockets                   // the same, sparing IPv4 and IPv6
	Metadata                       // changing modes, owners, times and attributes, which Landlock ignores
	Escapes                        // tracing, namespaces, mounts, keyrings, shared memory and administration
	Peeking                        // reaching another process's memory and descriptors
	Groups                         // leaving the process group, which then does nothing, and slowing other processes
	Observing                      // reading files' attributes and watching files, which Landlock ignores

	// Watched is no group: it sends a child's file, socket and group calls to a warden.
	Watched
	// Watching is no group: it lets a warden in this process answer a child's socket calls.
	Watching
)

// Names returns the names of the members of c.
func (c Calls) Names() []string {
	return memberNames(c, "exec", "sockets", "non-IP sockets", "chmod", "ptrace/mount/admin calls",
		"reading other processes", "setsid/renice", "xattrs/inotify")
}

func memberNames[Set ~uint8 | ~uint16](set Set, all ...string) []string {
	names := []string{}
	for i, name := range all {
		if set&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
