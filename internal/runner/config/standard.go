package config

import (
	"slices"

	"airsl/ceilings"
	"airsl/hooks/catalogue"
	"airsl/internal/runner/config/precommit"
	"airsl/preset"
)

// serveFromCatalogue returns a hook of pre-commit-hooks or of prek as the catalogue's script, if that gives the same results.
func (a *assembly) serveFromCatalogue(r request) (d definedHook, isServed bool, err error) {
	isPreks := r.entry.Repo == precommit.Builtin
	isStandard := precommit.IsStandardRepo(r.entry.Repo) && !r.entry.Has("language")
	isChanged := slices.ContainsFunc([]string{"entry", "shell", "env"}, r.entry.Has)
	if isChanged || !isPreks && !isStandard {
		return d, false, nil
	}
	definition, unknown := precommit.StandardManifest().Find(r.entry.ID)
	if unknown != nil {
		return d, false, nil
	}
	if d, err = a.overlay(r, definition); err != nil || d.Run != nil {
		return d, false, err
	}
	substitute, isServed := catalogue.ForPreCommitHooks(r.entry.ID, r.entry.Rev, d.Args)
	if isPreks {
		substitute, isServed = catalogue.ForPrekBuiltin(r.entry.ID, d.Args)
	}
	if !isServed {
		return d, false, nil
	}
	script, err := new(Config).fromCatalogue(substitute.Use, substitute.Args)
	d.Kind, d.Use, d.Args = Builtin, substitute.Use, substitute.Args
	d.Whole, d.Fix, d.Filtered = script.Whole, script.Fix, script.Filtered
	d.PreCommit.StandsFor = d.original.Entry
	d.Environment = Environment{}
	d.Spec.Preset = "" // The catalogue's scripts are written for confined.
	d.Spec = d.Spec.Over(SubstituteCeilings().Over(script.Spec))
	return d, true, err
}

// SubstituteCeilings are those of a script that stands for a program, which takes files of any size.
func SubstituteCeilings() preset.Spec {
	return preset.Spec{Memory: new(2 * ceilings.GiB), Instructions: new(ceilings.Count)}
}
