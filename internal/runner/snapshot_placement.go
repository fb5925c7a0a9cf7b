package runner

import (
	"context"
	"path/filepath"
	"slices"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/cache"
	"airsl/internal/runner/code"
	"airsl/internal/runner/credentials"
	"airsl/internal/runner/snapshot"
)

// A placement is what a program's grants come to in the snapshot. Its paths start at the top of the project.
type placement struct {
	// given are the job's files, reads and writes its grants, and named the files that its command names.
	given, reads, writes, named []string
	// ignored holds those of writes and named that git ignores.
	ignored map[string]bool
	// changesAny says that it may change any tracked file, and add any that git does not ignore.
	changesAny bool
	// mayWrite says that it can change the snapshot: by a grant, or because nothing stops it.
	mayWrite bool
	loan     snapshot.Loan
	// missed are the real paths of the absent files that it tried to open.
	missed []string
}

func (s *sharedSnapshot) place(j *job) *placement {
	root := s.Root
	p := &placement{ignored: map[string]bool{}}
	for _, f := range j.files {
		p.given = append(p.given, f.Path)
	}
	for _, target := range j.Targets {
		isWrite := target.Is(grants.Write)
		if target.Real == "" || !isWrite && !target.Is(grants.Read) {
			continue
		}
		// A grant's name may be an ignored link, which the program needs in order to get there.
		// But "link/.." is another place once it is cleaned, and that one was not approved.
		written := filepath.Clean(paths.Anchor(j.Base, target.Name))
		if written != target.Real && paths.Within(written, root) && leadsTo(written, target.Real) {
			p.reads = append(p.reads, paths.Relative(root, written))
		}
		switch {
		case isWrite && paths.Within(root, target.Real):
			p.writes = append(p.writes, ".")
		case !paths.Within(target.Real, root):
		case isWrite:
			p.writes = append(p.writes, paths.Relative(root, target.Real))
		default:
			p.reads = append(p.reads, paths.Relative(root, target.Real))
		}
	}
	isGits := func(name string) bool { return name != "." && !git.IsSafePath(name) }
	p.reads, p.writes = slices.DeleteFunc(p.reads, isGits), slices.DeleteFunc(p.writes, isGits)
	for _, file := range j.Named {
		p.named = append(p.named, paths.Relative(root, file))
	}
	for name := range j.Code.Digests {
		if git.IsSafePath(name) && !code.IsListing(name) {
			p.named = append(p.named, name)
		}
	}
	p.changesAny = j.MayChangeAnyFile()
	isMeantToWrite := j.Fixes || p.changesAny || len(p.writes) > 0
	p.mayWrite = isMeantToWrite || !j.Plan().HoldsFiles() || j.Policy.Grants.Allows(grants.Write, cache.Worktree(root))
	return p
}

func leadsTo(path, real string) bool {
	target, err := paths.Real(path)
	return err == nil && target == real
}

// commandIn returns its command as it stands in a checkout of the project.
func (p program) commandIn(root string) code.Command {
	j := p.job
	move := func(path string) string {
		if !paths.Within(path, p.Root) {
			return path
		}
		return filepath.Join(root, paths.Relative(p.Root, path))
	}
	command := code.Command{Root: root, Base: move(j.Base), Dir: move(j.Folder), Program: move(j.Executable), Set: j.Set}
	for _, word := range slices.Concat(j.Run, j.Args) {
		command.Argv = append(command.Argv, move(word))
	}
	for _, folder := range p.Path {
		command.Path = append(command.Path, move(folder))
	}
	return command
}

// askWhatIsIgnored completes the placements, with one question to git.
func (s *sharedSnapshot) askWhatIsIgnored(ctx context.Context) error {
	if s.checkout == nil {
		return nil
	}
	// git answers for no path behind a link, so it is asked about the link.
	questions := map[string]string{}
	var asked []string
	for _, j := range s.placed {
		for _, name := range slices.Concat(j.placement.writes, j.placement.named) {
			if _, isAsked := questions[name]; isAsked || name == "." {
				continue
			}
			questions[name] = s.questionAbout(name)
			asked = append(asked, questions[name])
		}
	}
	ignored, err := s.checkout.Ignored(ctx, asked)
	for _, j := range s.placed {
		for name, question := range questions {
			j.placement.ignored[name] = ignored[question]
		}
	}
	return err
}

// questionAbout returns the path to ask git about: the first link on the way, or else the
// path itself. One that does not exist yet may become a folder.
func (s *sharedSnapshot) questionAbout(name string) string {
	path := paths.Join(s.Root, name)
	var link string
	_, _ = paths.Trace(s.Root, name, func(passed string) { // how far it got is answer enough
		if link == "" {
			link = passed
		}
	})
	switch {
	case link != "":
		return paths.Relative(s.Root, link)
	case !paths.Exists(path):
		return name + "/"
	}
	return name
}

// generates reports whether the job may change files other than those that it is given.
func (j *job) generates() bool {
	p := j.placement
	return p != nil && slices.ContainsFunc(p.writes, func(name string) bool { return !p.ignored[name] })
}

// mayChange reports whether a write grant covers a file.
func (p *placement) mayChange(name string) bool {
	return slices.ContainsFunc(p.writes, func(grant string) bool { return grant == "." || paths.Within(name, grant) })
}

// loanFor returns the inputs that j gets beyond every hook's.
func (s *sharedSnapshot) loanFor(j *job) snapshot.Loan {
	p := j.placement
	loan := snapshot.Loan{Read: slices.Clone(p.reads), Write: p.writes}
	for _, name := range p.named {
		// To name a file takes no approval, so that must open no secret: not an ignored file, nor one in the home folder.
		isInProject := j.Policy.Grants.Allows(grants.Read, paths.Join(s.Root, name))
		isSecret := !isInProject || p.ignored[name] || credentials.AreAt(name)
		if !isSecret && !s.snapshot.Has(name) && !git.PassesForSubmodules(s.Root, name) {
			loan.Read = append(loan.Read, name)
		}
	}
	loan.Read = slices.DeleteFunc(loan.Read, s.snapshot.HasFile)
	isJudgedFile := func(name string) bool { return s.snapshot.HasFile(name) && !s.snapshot.IsInstalled(name) }
	loan.Write = slices.DeleteFunc(slices.Clone(loan.Write), isJudgedFile)
	return loan
}
