package approval

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/applet"
	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/internal/runner/supply"
	"airsl/internal/term"
	"airsl/preset"
)

// A permit is the approval of one entry, in one version of its config.
type permit struct {
	Project
	// base is the config's folder with any links left in, so that one that is put there is noticed.
	base    string
	entry   config.Hook
	version Version
	code    code.Code
}

// exceededBy lists, in the config's words, all that keeps p from covering h on an event.
func (p permit) exceededBy(h *resolve.Hook, event config.Event) []string {
	if h.LacksRepo() && h.Repo.URL == p.entry.Repo.URL && p.newHosts(h.Hook) == nil {
		return nil // Its fetch has failed, so it runs nothing, and says why.
	}
	wider := p.widenings(h)
	if !p.entry.RunsOn(event) {
		wider = append(wider, fmt.Sprintf("+ on = %q", event))
	}
	leavesSnapshot := p.entry.StaysInSnapshot(event) && !h.StaysInSnapshot(event)
	if leavesSnapshot && h.IsProgram() && !h.InWorkTree {
		wider = append(wider, "+ runs in the work tree, with your ignored files, when it has no files to judge")
	}
	if !h.ActsUnconfined() || len(wider) > 0 {
		return wider
	}
	wider = p.changedCode(h.Code)
	if !p.entry.Same(h.Hook) {
		wider = append(wider, "its entry has changed")
	}
	if len(wider) > 0 {
		wider = append(wider, "it can act outside the sandbox, so any change counts")
	}
	return wider
}

// widenings lists what h could reach and p's entry could not.
func (p permit) widenings(h *resolve.Hook) (wider []string) {
	for _, target := range h.Targets {
		if h.IsInRepo(target) { // The repository is part of the subject.
			continue
		}
		if difference := p.checkTarget(target); difference != "" {
			wider = append(wider, difference)
		}
	}
	for _, name := range p.newUntracked(h) {
		wider = append(wider, "+ gets your untracked file "+term.Quote(name))
	}
	if p.entry.Same(h.Hook) {
		return wider
	}
	if p.entry.IsPersonal && !h.IsPersonal {
		wider = append(wider, "it was approved as a hook of your "+config.PersonalName)
	}
	if now, was := subjectOf(h.Hook), subjectOf(p.entry); now != was {
		wider = append(wider, fmt.Sprintf("runs %s (was %s)", now, was))
	}
	for _, tool := range h.StartsBeyond(p.entry) {
		wider = append(wider, "+ starts "+term.Line(tool))
	}
	if h.Fix && !p.entry.Fix {
		wider = append(wider, "+ fix = true")
	}
	if h.InWorkTree && !p.entry.InWorkTree {
		wider = append(wider, "+ snapshot = false")
	}
	wider = append(wider, p.beyondPreCommit(h.Hook)...)
	for _, host := range p.newHosts(h.Hook) {
		wider = append(wider, fmt.Sprintf("+ install_net = %q", host))
	}
	for _, registry := range supply.Registries(h.Hook) {
		if !slices.Contains(supply.Registries(p.entry), registry) {
			wider = append(wider, "+ installs with "+term.Line(registry))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(h.Set)) {
		if was, ok := p.entry.Set[name]; !ok || was != h.Set[name] {
			wider = append(wider, fmt.Sprintf("+ set.%s = %q", term.Line(name), h.Set[name]))
		}
	}
	return append(wider, specFromTop(h.Hook).Beyond(specFromTop(p.entry))...)
}

// specFromTop returns an entry's policy with the paths of its programs starting at the config's folder.
// In another included file, the same words name another program.
func specFromTop(entry config.Hook) preset.Spec {
	spec := entry.Spec
	spec.Exec = slices.Clone(spec.Exec)
	for i, name := range spec.Exec {
		isRelative := strings.Contains(name, "/") && !filepath.IsAbs(name) && !paths.IsHomeRelative(name)
		if isRelative && entry.Home != "" {
			spec.Exec[i] = entry.Home + "/" + name
		}
	}
	return spec
}

// newUntracked lists the untracked files that h's command names and p's entry does not. The snapshot
// holds those, and a pull can make one of any ignored file by changing .gitignore.
func (p permit) newUntracked(h *resolve.Hook) []string {
	if p.Repo.WorkTree == "" {
		return nil
	}
	if !h.IsProgram() {
		return p.newUntrackedScript(h)
	}
	dir := p.approvedTarget(cmp.Or(p.entry.Dir, "."))
	if p.entry.Same(h.Hook) && h.Target(resolve.DirKey) == dir {
		return nil
	}
	var approved []string
	if p.entry.IsProgram() { // A script gets no file by its name, and a new rev may bring a program in its place.
		approved = code.Command{
			Root: p.Root, Base: p.base, Dir: dir,
			Program: h.Executable, Argv: slices.Concat(p.entry.Run, p.entry.Args), Set: p.entry.Set,
		}.Named()
	}
	var added []string
	for _, file := range h.Named {
		folder, _ := paths.Real(filepath.Dir(file))
		isBehindLink := folder != filepath.Dir(file) // The snapshot copies no such file.
		if !isBehindLink && !slices.Contains(approved, file) {
			added = append(added, p.Relative(file))
		}
	}
	if len(added) == 0 {
		return nil
	}
	return git.UntrackedAmong(p.Root, added)
}

// newUntrackedScript lists h's script if that is another than p's, and git does not track it.
// It could be any file of the user's, and an error would quote it.
func (p permit) newUntrackedScript(h *resolve.Hook) []string {
	script := h.Target(resolve.ScriptKey)
	isProjectsFile := !h.Repo.HoldsCode && p.holds(script) && paths.IsFile(script)
	if !isProjectsFile || script == p.approvedTarget(p.entry.Script) {
		return nil
	}
	name := p.Relative(script)
	if git.SurelyTracks(p.Root, name) {
		return nil
	}
	return []string{name}
}

// beyondPreCommit lists what h may do as one of pre-commit's hooks, and p's entry could not.
func (p permit) beyondPreCommit(h config.Hook) (wider []string) {
	now, was := h.PreCommit, p.entry.PreCommit
	if h.FollowsPreCommit() && !p.entry.FollowsPreCommit() {
		wider = append(wider, "it may change any tracked file")
	}
	if now.StagesFixes && !was.StagesFixes {
		wider = append(wider, "+ stage_fixes = true")
	}
	if now.LogFile != "" && (now.LogFile != was.LogFile || h.Home != p.entry.Home) {
		wider = append(wider, fmt.Sprintf("+ log_file = %q", now.LogFile))
	}
	return wider
}

// subjectOf names whom an entry's authority is given to. Trust in the catalogue's code is no trust in
// the project's, and trust in one repository none in another.
func subjectOf(entry config.Hook) string {
	subject := codeOf(entry)
	if entry.Repo.URL != "" {
		subject += " of " + supply.Origin(entry)
	}
	return subject
}

func codeOf(entry config.Hook) string {
	switch {
	case entry.Kind == config.Script:
		return "a Lua script"
	case entry.Kind == config.Unavailable:
		return "a hook"
	case entry.Kind == config.Applet:
		return "pre-commit's " + applet.Name(entry.Run)
	case entry.PreCommit.StandsFor != "": // A new rev may bring the real program in its place.
		return "the python program " + term.Quote(entry.PreCommit.StandsFor)
	case entry.Installs():
		return "the " + entry.Environment.Language + " program " + programOf(entry)
	case entry.Kind == config.Program:
		return "the program " + programOf(entry)
	}
	return "the catalogue's " + entry.Use
}

func programOf(entry config.Hook) string {
	name := entry.Run[0]
	startsAtHome := strings.Contains(name, "/") && !filepath.IsAbs(name) && !entry.Repo.HoldsCode
	if entry.Home != "" && startsAtHome {
		name = entry.Home + "/" + name
	}
	if entry.Repo.HoldsCode {
		return term.Quote(name) + " in the files"
	}
	return term.Quote(name)
}

// checkTarget says how a path goes beyond p, or returns "".
func (p permit) checkTarget(t resolve.Target) string {
	switch t.Key {
	case resolve.DirKey:
		return p.checkPlace(t, cmp.Or(p.entry.Dir, "."))
	case resolve.ScriptKey:
		return p.checkPlace(t, p.entry.Script)
	case grants.Write.String():
		return p.checkGrant(t, p.entry.Spec.Write, p.coversWrite)
	case grants.Embed.String():
		return p.checkGrant(t, p.entry.Spec.Embed, paths.Within)
	}
	return p.checkGrant(t, p.entry.Spec.Read, coversRead)
}

// coversRead is like coversWrite. The snapshot has no real git folder, with its tokens, unless a grant names one.
func coversRead(path, grant string) bool {
	return paths.Within(path, grant) && !git.EntersDotGit(paths.Relative(grant, path))
}

// checkPlace refuses a folder or script that is out of the checkout, and not where it was approved.
func (p permit) checkPlace(t resolve.Target, approved string) string {
	isUnchanged := t.Name == approved && p.isUsersOwn(t)
	if isUnchanged || p.holds(t.Real) || t.Real == p.approvedTarget(approved) {
		return ""
	}
	return p.leadsTo(t)
}

func (p permit) checkGrant(t resolve.Target, approved []string, covers func(path, grant string) bool) string {
	wasGranted := slices.Contains(approved, t.Name)
	isBeyondPulls := t.Real == "" || p.isUsersOwn(t)
	isCovered := func(grant string) bool { return t.Real != "" && covers(t.Real, p.approvedTarget(grant)) }
	switch {
	case wasGranted && isBeyondPulls, slices.ContainsFunc(approved, isCovered):
		return ""
	case wasGranted:
		return p.leadsTo(t)
	}
	return fmt.Sprintf("+ %s = %q", t.Key, t.Name)
}

// coversWrite reports whether a write grant on one real path already gives all that a grant on path would.
// It does not cover the protected files below it, since naming one opens it.
func (p permit) coversWrite(path, grant string) bool {
	if path == grant || !paths.Within(path, grant) {
		return path == grant
	}
	policy, err := preset.Spec{Request: grants.Request{Write: []string{grant}}}.ResolveFrom(grants.Origin{Dir: grant, Project: p.Root})
	if err != nil {
		return false
	}
	return policy.Grants.CoversWriteGrant(path)
}

func (p permit) leadsTo(t resolve.Target) string {
	return fmt.Sprintf("%s = %q now leads to %s", t.Key, t.Name, term.Quote(p.Relative(t.Real)))
}

// lexical returns where a path of the config in base would lead if there were no links.
func lexical(base, name string) string { return filepath.Clean(paths.Anchor(base, name)) }

// approvedTarget returns where a path led when p was given.
func (p permit) approvedTarget(name string) string {
	written := p.Relative(lexical(p.base, name))
	return p.Absolute(cmp.Or(p.version.Links[written], written))
}

// isUsersOwn reports whether only the user's own links decide where a path leads. One that is written
// as if it lay outside may still pass through this checkout, or through another that a pull changes.
func (p permit) isUsersOwn(t resolve.Target) bool {
	isAnchored := filepath.IsAbs(t.Name) || paths.IsHomeRelative(t.Name)
	if !isAnchored || paths.Within(lexical(p.base, t.Name), p.Root) {
		return false
	}
	passesCheckout := false
	target, err := paths.Trace("/", paths.Anchor(p.base, t.Name), func(link string) {
		isInCheckout := paths.Within(link, p.Root) || git.Enclosing(filepath.Dir(link)).GitDir != ""
		passesCheckout = passesCheckout || isInCheckout
	})
	return err == nil && target == t.Real && !passesCheckout
}

// changedCode names the files that are not as they were approved.
func (p permit) changedCode(now code.Code) []string {
	return append(p.changedFiles(now), p.changedPrograms(now)...)
}

// changedPrograms is changedCode for only the programs that a script starts.
func (p permit) changedPrograms(now code.Code) []string {
	p.code = code.Code{Digests: p.code.Started}
	return p.changedFiles(code.Code{Digests: now.Started})
}

func (p permit) changedFiles(now code.Code) (changes []string) {
	changed := p.editedFiles(now)
	if now.Script != p.code.Script && now.Script != "" {
		changed = append(changed, now.Script)
	}
	for name, digest := range now.Digests {
		if !p.approvesFile(name, digest) {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	for _, name := range slices.Compact(changed) {
		changes = append(changes, term.Quote(name)+" has changed")
	}
	return changes
}

// editedFiles lists the approved files that have changed or gone, of those that known leaves out.
func (p permit) editedFiles(known code.Code) (edited []string) {
	for name, was := range p.code.Digests {
		_, isKnown := known.Digests[name]
		if !isKnown && code.Digest(p.Root, name) != was && !p.isInstalledOnlyElsewhere(name) {
			edited = append(edited, name)
		}
	}
	return edited
}

func (p permit) approvesFile(name, digest string) bool {
	if was, isListed := p.code.Digests[name]; isListed {
		return was == digest
	}
	return p.approvesUnlisted(name, digest) || p.isApprovedElsewhere(name, digest)
}
