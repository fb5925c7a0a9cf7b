package config

import (
	"fmt"
	"slices"

	"airsl/ceilings"
	"airsl/internal/runner/applet"
	"airsl/internal/runner/config/precommit"
	"airsl/internal/runner/store"
	"airsl/internal/term"
	"airsl/preset"
)

// This file makes a Hook of one of pre-commit's entries and the definition that it names.

// A request is an entry, with all that its hook gets from where it stands.
type request struct {
	config *precommit.Config
	entry  precommit.Entry
	place  Hook
	events func(stages []string) []Event
	table  *layer // the [[hook]] that the entry was made of, if any
}

// A definedHook is a Hook, with pre-commit's own view of it.
type definedHook struct {
	Hook
	original precommit.Hook
	// isKept says that no override skips it.
	isKept bool
	// isMeta says that its command must yet be made, from all of the config's hooks.
	isMeta bool
	// lacksManifest says that original has only the entry's own keys.
	lacksManifest bool
}

func (a *assembly) define(r request) (definedHook, error) {
	switch r.entry.Repo {
	case precommit.Local:
		return a.defineBy(r, precommit.Definition{})
	case precommit.Meta:
		return a.defineMeta(r)
	}
	if d, isServed, err := a.serveFromCatalogue(r); isServed || err != nil {
		return d, err
	}

	// Until the manifest is known, the hook might run on any file.
	d, err := a.overlay(r, precommit.Definition{})
	d.lacksManifest = true
	if err != nil {
		return d, err
	}
	if r.entry.Repo == precommit.Builtin {
		if d.Run == nil {
			d.makeUnavailable("airsl does not have this hook of prek's, with these arguments" + overrideAdvice(d.Name))
		}
		return d, nil
	}
	if !d.isKept {
		return d, nil
	}
	fetched, err := a.fetched(d.Hook)
	if err != nil {
		d.makeUnavailable(err.Error())
		d.PreCommit.AlwaysRun = true
		return d, nil
	}
	definition, err := a.findDefinition(d.Repo, fetched, r.entry.ID)
	if err != nil {
		return d, a.Fault(r.place, err)
	}
	r.place.Repo = Repo{Commit: fetched.Commit, Dir: fetched.Dir}
	return a.defineBy(r, definition)
}

func (a *assembly) findDefinition(repo Repo, fetched Fetched, id string) (precommit.Definition, error) {
	url := term.WithoutLogins(repo.URL)
	where := term.Line(url) + " at " + term.Line(repo.Rev)
	if len(fetched.Manifest) == 0 {
		return precommit.Definition{}, fmt.Errorf("%s has no %s", where, precommit.ManifestName)
	}
	manifest, isParsed := a.manifests[repoKey(repo)]
	if !isParsed {
		var err error
		if manifest, err = precommit.ParseManifest(url+"@"+repo.Rev+"/"+precommit.ManifestName, fetched.Manifest); err != nil {
			return precommit.Definition{}, err
		}
		a.manifests[repoKey(repo)] = manifest
	}
	definition, err := manifest.Find(id)
	if err != nil {
		return definition, fmt.Errorf("%s: %w", where, err)
	}
	return definition, nil
}

func (a *assembly) defineMeta(r request) (definedHook, error) {
	definition, err := precommit.MetaManifest().Find(r.entry.ID)
	if err != nil {
		return definedHook{}, a.Fault(r.place, fmt.Errorf("repo: meta: %w", err))
	}
	d, err := a.overlay(r, definition)
	d.isMeta = d.Run == nil
	return d, err
}

// metaHook gives a meta hook its command.
func metaHook(h Hook, scope precommit.Scope, all []definedHook) Hook {
	var originals []precommit.Hook
	for _, d := range all {
		if !d.lacksManifest { // It is skipped, or else fails by itself.
			originals = append(originals, d.original)
		}
	}
	h.Kind, h.Run = Applet, applet.Meta(h.PreCommit.ID, scope, originals)
	return h
}

// defineBy returns the hook of an entry and its definition.
func (a *assembly) defineBy(r request, definition precommit.Definition) (definedHook, error) {
	d, err := a.overlay(r, definition)
	if err != nil || d.Run != nil {
		return d, err
	}
	if err := d.setCommand(); err != nil {
		return d, a.Fault(r.place, fmt.Errorf("%s: %w", term.Line(d.Name), err))
	}
	hasManifestsPackages := r.entry.IsRemote() && !r.entry.Has("additional_dependencies")
	if hasManifestsPackages && d.Installs() {
		d.refuseManifestsHosts()
	}
	return d, nil
}

// refuseManifestsHosts makes the hook Unavailable if its manifest's packages name a host that the user has not.
func (d *definedHook) refuseManifestsHosts() {
	all := store.Spec{Language: d.Environment.Language, Packages: d.Environment.Packages, Net: d.InstallNet}
	users := all
	users.Packages = all.Packages[len(d.original.Packages):] // Layers only append.
	allowed := users.Hosts()
	added := slices.DeleteFunc(all.Hosts(), func(host string) bool { return slices.Contains(allowed, host) })
	if len(added) > 0 {
		d.makeUnavailable(fmt.Sprintf("its manifest asks for packages from another host\n  to allow that, put install_net = [%s] under %s",
			quoteList(slices.Concat(d.InstallNet, added)), OverrideHeader(d.Name)))
	}
}

// overlay lays the entry, and then airsl's own keys, over a definition. The result has a Run only if those give one.
func (a *assembly) overlay(r request, definition precommit.Definition) (d definedHook, err error) {
	if d.original, err = r.config.Hook(r.entry, definition); err != nil {
		return d, err
	}
	o := d.original
	h := r.place
	h.Name, h.Aliases = o.ID, aliasesOf(o)
	h.On = r.events(o.Stages)
	if r.entry.IsRemote() {
		h.Repo.URL, h.Repo.Rev = r.entry.Repo, r.entry.Rev
	}
	h.Environment = Environment{Language: o.Language, Version: o.Version, Packages: o.Packages}
	h.Args, h.Set = o.Args, o.Env
	h.Filter.Types, h.Filter.Scopes = o.Types, []precommit.Scope{r.config.Scope, o.Scope}
	h.PassFiles, h.Serial, h.FailFast, h.Verbose = o.PassFiles, o.Serial, o.FailFast, o.Verbose
	h.PreCommit = PreCommit{ID: o.ID, Label: o.Name, AlwaysRun: o.AlwaysRun, BatchSize: o.BatchSize, StagesFixes: a.stageFixes, LogFile: o.LogFile}
	h.Spec = h.Spec.Over(preset.Spec{Timeout: new(ceilings.Duration)}) // pre-commit has no timeout.
	if r.table != nil {
		if h, err = r.table.over(h); err != nil {
			return d, err
		}
	}
	d.Hook, d.isKept, err = a.applyOverrides(h)
	return d, err
}

func aliasesOf(o precommit.Hook) []string {
	return slices.DeleteFunc([]string{o.ID, o.Alias}, func(name string) bool { return name == "" })
}
