package install

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/config"
	"airsl/internal/runner/config/precommit"
)

// This file is about taking the place of pre-commit's own hook, or prek's. That hook
// is kept like any other, so that uninstall puts it back, but it is no longer run.

// legacySuffix ends the name of the hook that pre-commit found in its place, and that it runs.
const legacySuffix = ".legacy"

// stagesOfPreCommit lists the events on which pre-commit's hook is installed, or was before airsl's.
func (d Destination) stagesOfPreCommit() (stages []string) {
	if d.HooksDir == "" {
		return nil
	}
	isPreCommits := func(name string) bool {
		text, _ := readIfPresent(filepath.Join(d.HooksDir, name)) // One that can't be read can't be run.
		return ManagerOf(string(text)) == PreCommit
	}
	for _, stage := range precommit.GitStages() {
		if isPreCommits(stage) || isPreCommits(stage+KeptSuffix) {
			stages = append(stages, stage)
		}
	}
	return stages
}

// ConfigsOfPreCommit lists the configs that pre-commit would run here. If the project uses
// prek, those of the folders below count too, and come first.
func (d Destination) ConfigsOfPreCommit(ctx context.Context) ([]string, error) {
	top := config.Implied(d.Root)
	if top == "" {
		return nil, nil
	}
	if !d.usesPrek(top) || d.Repo.WorkTree == "" {
		return []string{top}, nil
	}
	checkout := git.OpenCheckout(d.Repo)
	defer checkout.Close()
	files, err := checkout.Unignored(ctx)
	var nested []string
	for _, file := range files {
		dir, name := path.Split(file)
		isPassedOver := strings.Contains("/"+dir, "/.") || strings.ContainsAny(dir, "*?[{") // hidden, or a template
		isNested := dir != "" && slices.Contains(precommit.ConfigNames(), name)
		if isNested && !isPassedOver && name == config.Implied(d.Absolute(dir)) {
			nested = append(nested, file)
		}
	}
	slices.SortStableFunc(nested, func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	return append(nested, top), err
}

func (d Destination) usesPrek(topConfig string) bool {
	hook := filepath.Join(d.HooksDir, "pre-commit")
	return topConfig == "prek.toml" || strings.Contains(paths.ReadText(hook)+paths.ReadText(hook+KeptSuffix), prekMarker)
}

// checkWorkspace refuses to take prek's place with only some of its configs, unless an airsl.toml says so.
func (d Destination) checkWorkspace(ctx context.Context, cfg config.Config) error {
	if paths.Exists(cfg.Path) {
		return nil
	}
	all, err := d.ConfigsOfPreCommit(ctx)
	missing := slices.DeleteFunc(all, func(name string) bool { return cfg.Inputs.Files[name] != nil })
	if err != nil || len(missing) == 0 {
		return err
	}
	return fmt.Errorf("prek also runs the configs of the folders below, and airsl only those that you name\n"+
		"  run airsl init, or put this line in .git/airsl/%s:\n  %s", config.PersonalName, config.IncludeLine(missing))
}

// displaces reports whether a hook file is pre-commit's, and runs a config that airsl runs.
func (w wiring) displaces(hook []byte) bool {
	if ManagerOf(string(hook)) != PreCommit {
		return false
	}
	configs := precommit.ConfigNames()
	if _, rest, namesOne := strings.Cut(string(hook), "--config="); namesOne {
		name := rest[:max(strings.IndexAny(rest, " )\n"), 0)]
		name = filepath.Clean(strings.Trim(name, `"'`))
		if !slices.Contains(configs, name) {
			configs = []string{name}
		}
	}
	return slices.ContainsFunc(configs, func(name string) bool { return slices.Contains(w.replaces, name) })
}

// takesPlaceOf reports whether a kept hook is pre-commit's, and no longer runs. Other repositories may need a shared one.
func (pl *plan) takesPlaceOf(kept []byte, want wiring) bool {
	return want.displaces(kept) && !pl.sharesHooks()
}

// keepLegacy plans to move the legacy hook out of the way, since the next "pre-commit install" would write ours over it.
func (pl *plan) keepLegacy(path string) error {
	text, _ := readIfPresent(path) // One that can't be read can't be run.
	if text == nil {
		return nil
	}
	older, _ := readIfPresent(path + KeptSuffix)
	return pl.keep(path, text, older)
}

// restoreLegacy plans to put the legacy hook back where pre-commit runs it.
func (pl *plan) restoreLegacy(path string) {
	if paths.Exists(path + KeptSuffix) {
		pl.changes = append(pl.changes, change{path: path + KeptSuffix, movesTo: path})
	}
}

// callLegacy returns the lines that run the legacy hook, as pre-commit did. Where prek was installed over
// pre-commit, or the other way round, that is the other tool's hook, and airsl takes its place too.
func (pl *plan) callLegacy(event string, want wiring, feed string) []string {
	path := filepath.Join(pl.HooksDir, event+legacySuffix)
	if want.displaces([]byte(paths.ReadText(path))) || want.displaces([]byte(paths.ReadText(path+KeptSuffix))) {
		return nil
	}
	legacy := `"${0%/*}/` + event + legacySuffix + KeptSuffix + `"`
	return []string{`[ ! -x ` + legacy + ` ] || ` + feed + legacy + ` "$@" || status=$?`}
}
