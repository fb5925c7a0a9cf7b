package approval

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/internal/term"
)

// protectors returns the event's guards and redactors, as the latest install approved them.
func (j *judge) protectors(r *resolve.Resolver) (hooks []*resolve.Hook, err error) {
	if !j.event.FromAgent() || !serves(j.latest.Subscriptions, j.event) {
		return nil, nil
	}
	approved, err := j.configOf(j.latest)
	if err != nil {
		return nil, recordError{fmt.Errorf("the installed copy of %s can't be read: %w\n  run %s", term.Quote(j.in.Name), err, installCommand(j.in.Name))}
	}
	for i, entry := range approved.Hooks {
		if entry.Protects(j.event) {
			hooks = append(hooks, j.protector(r, approved.Dir, j.permit(j.latest, i, entry)))
		}
	}
	return hooks, nil
}

// protector resolves a permit's own entry. A script runs from its copy. A program finds its files
// itself, so it runs in place, and only while its code is as it was approved.
func (j *judge) protector(r *resolve.Resolver, base string, p permit) *resolve.Hook {
	script := p.copyOf(p.code.Script)
	isCopied := p.entry.Kind == config.Script && paths.IsFile(script)
	if isCopied {
		p.entry.Script, p.entry.Repo.HoldsCode = script, false
		p.entry.Spec.Embed = slices.Clone(p.entry.Spec.Embed)
		for i, name := range p.entry.Spec.Embed {
			p.entry.Spec.Embed[i] = p.copyOf(p.Relative(p.approvedTarget(name)))
		}
	}
	h := r.ResolveAmong(base, p.entry, func(program string) bool {
		name := p.Relative(program)
		return p.approvesFile(name, code.Digest(p.Root, name))
	})
	differences := p.widenings(h)
	if isCopied {
		differences = append(differences, p.changedPrograms(h.Code)...)
	} else {
		differences = append(differences, p.changedCode(h.Code)...)
	}
	if len(differences) == 0 {
		return h
	}
	wider := j.newWiderError()
	wider.add(h.Name, differences)
	return h.Refused(wider)
}

// copyOf returns where install copied a file, given by its name in a record.
func (p permit) copyOf(name string) string { return filepath.Join(p.Copies(p.version), copyName(name)) }

// withoutProtectors leaves out each entry for which an installed protector runs.
// An entry of its name counts as it even if an edit has made it fail open, unless another one still protects.
func (j *judge) withoutProtectors(entries []config.Hook) []config.Hook {
	if !j.event.FromAgent() {
		return entries
	}
	installed := map[string]int{}
	for _, entry := range j.installedHooks() {
		if entry.Protects(j.event) {
			installed[entry.Name]++
		}
	}
	for _, mustProtect := range [...]bool{true, false} {
		entries = slices.DeleteFunc(entries, func(entry config.Hook) bool {
			if installed[entry.Name] == 0 || mustProtect && !entry.Protects(j.event) {
				return false
			}
			installed[entry.Name]--
			return true
		})
	}
	return entries
}

// notice tells of the installed protectors that the config has changed or dropped, or is "".
func (j *judge) notice() string {
	if !j.latest.servesAgents() {
		return ""
	}
	cfg, broken := j.current()
	if broken != nil { // That error says more.
		return ""
	}
	var names []string
	for _, p := range j.permitsOf(j.latest) {
		if !slices.ContainsFunc(p.entry.On, p.entry.Protects) {
			continue
		}
		// A changed program speaks for itself, by denying.
		isEdited := p.entry.Kind == config.Script && len(p.editedFiles(code.Code{})) > 0
		if isEdited || !slices.ContainsFunc(cfg.Hooks, p.entry.Same) {
			names = append(names, term.Line(p.entry.Name))
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("%s changes or drops %s. What you installed still protects your agents; if you agree, run %s",
		term.Quote(j.in.Name), strings.Join(names, ", "), installCommand(j.in.Name))
}
