package refusal

import (
	"cmp"
	"path"
	"slices"

	"airsl/grants"
	"airsl/internal/paths"
)

// interpret marks the probes of known tools, and says what a program was after when it was
// refused something on the way there. All are the refusals of the same run.
func (r Report) interpret(refused Refusal, all []Refusal) Refusal {
	switch refused.Action {
	case Socket:
		refused.Probe = refused.Probe || namesAddress(all) || !r.looksUpNames(all)
	case Read:
		refused.Probe = refused.Probe || r.advisor.IsProbe(refused.Subject, false) || r.searchesAbove(refused.Subject)
		refused.Probe = refused.Probe || followsExecute(refused, all)
		refused.Probe = refused.Probe || r.advisor.IsLogin(refused.Subject) && !r.isOnline()
	case Write:
		refused.Probe = refused.Probe || leadsToAnother(refused, all)
		refused = r.interpretWrite(refused)
	}
	return refused
}

func (r Report) interpretWrite(refused Refusal) Refusal {
	if refused.Reason != "" || refused.Final {
		return refused
	}
	// The home folder lies on the way to each of the tools' places.
	isToolsOwn := !paths.Within(r.home, refused.Subject) && !paths.Within(r.Dir, refused.Subject)
	if !isToolsOwn {
		return refused
	}
	store, isForStore := r.advisor.StoreAt(refused.Subject)
	cache := r.advisor.Cache(r.Program)
	switch isProbe := r.advisor.IsProbe(refused.Subject, true); {
	case isForStore && (r.isOnline() || !isProbe):
		return Refusal{Action: Write, Subject: store.Path}
	case cache != "" && refused.Subject != cache && paths.Within(cache, refused.Subject):
		refused.Subject = cache
	case isProbe:
		refused.Probe = true
	}
	return refused
}

// leadsToAnother reports whether a write would only have made a folder on the way to another one.
// A grant on the other makes that folder too, and opens less.
func leadsToAnother(refused Refusal, all []Refusal) bool {
	liesBelow := func(other Refusal) bool {
		return other.Action == Write && other.Subject != refused.Subject && paths.Within(other.Subject, refused.Subject)
	}
	return !paths.Exists(refused.Subject) && slices.ContainsFunc(all, liesBelow)
}

// followsExecute reports whether a read is a shell's look at a program that it could not start.
// The grant to start it allows that too.
func followsExecute(refused Refusal, all []Refusal) bool {
	return slices.ContainsFunc(all, func(other Refusal) bool { return other.Action == Execute && other.Subject == refused.Subject })
}

func (r Report) isOnline() bool { return r.Held.Holds(grants.Net) || r.Held.ChildSockets() }

// namesAddress reports whether a refusal names the address that a socket was for, and so says more.
func namesAddress(all []Refusal) bool {
	return slices.ContainsFunc(all, func(r Refusal) bool { return r.Action == Connect || r.Action == Listen })
}

// looksUpNames reports whether a program may have asked for a datagram socket in order to look up a
// host. It would have read the resolver's settings first. Others only test whether there is IPv6.
func (r Report) looksUpNames(all []Refusal) bool {
	settings, _ := paths.Real("/etc/resolv.conf")
	leavesNoTrace := !paths.Exists(settings) || r.Held.Allows(grants.Read, settings)
	return leavesNoTrace || slices.ContainsFunc(all, func(r Refusal) bool { return r.Subject == settings })
}

// searchesAbove reports whether a read is part of a search through the folders above the project or
// the program: for settings, or for the lists of ignored files of a repository around them.
func (r Report) searchesAbove(subject string) bool {
	if r.inProject(subject) || subject == r.Dir {
		return false
	}
	folder := subject
	for entry := range paths.Descend("", subject) {
		if name := path.Base(entry); name == ".git" || name == ".gitignore" || name == ".ignore" {
			folder = path.Dir(entry)
			break
		}
	}
	return paths.Within(r.Dir, folder) || folder == subject && paths.Within(cmp.Or(r.Program, r.Dir), folder)
}
