package config

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/hosts"
	"airsl/internal/runner/config/precommit"
	"airsl/preset"
)

// An included is one of pre-commit's or prek's configs, in its place in the project.
type included struct {
	*precommit.Config
	name, home string
	spec       preset.Spec // the top level of the file that includes it
	isPersonal bool
}

// addIncluded adds the hooks of the files that these include.
func (a *assembly) addIncluded(includers ...*file) error {
	var names []string
	includerOf := map[string]*file{}
	if a.named != "" {
		names = append(names, a.named)
		includerOf[a.named] = new(file)
	}
	for _, f := range includers {
		more, err := a.readIncluded(f)
		if err != nil {
			return err
		}
		for _, name := range more {
			names = append(names, name)
			includerOf[name] = f
		}
	}

	// All of pre-commit's configs are parsed first, since they share their stages and their files.
	configs := map[string]included{}
	for _, name := range slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !IsPreCommits(name) }) {
		parsed, err := precommit.ParseConfig(name, a.Inputs.Files[name])
		if err != nil {
			return err
		}
		home, includer := a.homeOf(name), includerOf[name]
		configs[name] = included{parsed, name, home, seenFrom(home, includer.Spec), includer.isPersonal}
		a.Warnings = append(a.Warnings, parsed.Warnings...)
		a.addStages(slices.Concat(parsed.Stages, a.Inputs.Stages))
	}
	for _, name := range names {
		var err error
		if in, isParsed := configs[name]; isParsed {
			err = a.addPreCommits(in, orphansBelow(in.home, configs))
		} else {
			err = a.addNested(name, includerOf[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// homeOf returns the folder that an included file's hooks work in. A file with a usual
// name belongs to its own folder. One such as ci/hooks.yaml is only kept there.
func (a *assembly) homeOf(name string) string {
	dir, base := path.Split(name)
	hasUsualName := base == DefaultName || slices.Contains(precommit.ConfigNames(), base)
	if !hasUsualName || name == a.named {
		return ""
	}
	return strings.TrimSuffix(dir, "/")
}

// seenFrom returns a top level with its relative paths starting at a folder below it.
func seenFrom(home string, spec preset.Spec) preset.Spec {
	up, _ := filepath.Rel(cmp.Or(home, "."), ".") // It fails only for a path that is not local.
	return spec.MapRelativePaths(func(_ grants.Kind, name string) string {
		if home == "" {
			return name
		}
		return up + "/" + name
	})
}

func (a *assembly) addStages(stages []string) {
	for _, stage := range stages {
		if event := (Event{hosts.Git, stage}); !slices.Contains(a.Stages, event) {
			a.Stages = append(a.Stages, event)
		}
	}
}

// orphansBelow returns the homes of the orphans below a home, as seen from there.
func orphansBelow(home string, configs map[string]included) (orphans []string) {
	prefix := strings.TrimPrefix(home+"/", "/")
	for _, other := range configs {
		below, isBelow := strings.CutPrefix(other.home+"/", prefix)
		if other.Orphan && isBelow && other.home != home {
			orphans = append(orphans, below)
		}
	}
	slices.Sort(orphans)
	return orphans
}

// addNested adds the hooks of an included file in airsl's own format. Its top level is its own.
func (a *assembly) addNested(name string, includer *file) error {
	nested, err := parseFile(name, a.Inputs.Files[name])
	if err != nil {
		return err
	}
	if err := nested.checkIncludable(); err != nil {
		return err
	}
	nested.isPersonal = includer.isPersonal
	return a.addOwn(nested, name, a.homeOf(name))
}

// addPreCommits adds the hooks of one of pre-commit's configs.
func (a *assembly) addPreCommits(in included, orphans []string) error {
	var all []definedHook
	for _, e := range in.Entries {
		place := Hook{File: in.name, Line: e.Line, IsPersonal: in.isPersonal, Home: in.home, Spec: in.spec, Filter: Filter{Orphans: orphans}}
		d, err := a.define(request{config: in.Config, entry: e, place: place, events: a.activeAmong})
		if err != nil {
			return err
		}
		all = append(all, d)
	}
	for _, d := range all {
		if d.isMeta {
			d.Hook = metaHook(d.Hook, in.Scope, all)
		}
		if d.isKept {
			a.Hooks = append(a.Hooks, d.Hook)
		}
	}
	return nil
}

// activeAmong returns the events of the stages that are not dormant.
func (a *assembly) activeAmong(stages []string) (events []Event) {
	for _, event := range append(slices.Clone(a.Stages), Manual()) {
		if slices.Contains(stages, event.Name) {
			events = append(events, event)
		}
	}
	return events
}

// addFromManifest adds the hook of a [[hook]] that has "repo" and "use".
func (a *assembly) addFromManifest(h Hook, table layer) error {
	place := Hook{File: h.File, Line: h.Line, IsPersonal: h.IsPersonal, Home: h.Home, Spec: table.from.Spec}
	config, entry := precommit.Single(h.Repo.URL, h.Repo.Rev, h.PreCommit.ID)
	d, err := a.define(request{config: config, entry: entry, place: place, events: usualAmong, table: &table})
	if err == nil && d.isKept {
		a.Hooks = append(a.Hooks, d.Hook)
	}
	return err
}

// usualAmong returns the events of a [[hook]] without "on": a commit if its manifest allows that, and else its stages.
func usualAmong(stages []string) (events []Event) {
	if slices.Contains(stages, "pre-commit") {
		return []Event{{hosts.Git, "pre-commit"}}
	}
	for _, stage := range stages {
		events = append(events, Event{hosts.Git, stage})
	}
	return events
}
