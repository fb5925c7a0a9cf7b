package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"airsl/internal/format/tomlfile"
	"airsl/internal/term"
	"airsl/preset"
)

// A layer is a table of a hook's keys, to be laid over a hook that is defined elsewhere. Its
// values have been checked. Its paths start at that hook's home, like the hook's own.
type layer struct {
	keys map[string]any
	from *file
}

// An override is one [override.NAME] table.
type override struct {
	layer
	name string
	skip *bool // nil if not given
}

// sourceKeys say where a hook is defined, so that no layer changes them.
func sourceKeys() []string { return []string{"use", "script", "repo", "rev"} }

func (f *file) decodeOverrides(value any) error {
	tables, ok := value.(map[string]any)
	if !ok {
		return errors.New("want tables, each headed [override.NAME]")
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		o, err := f.decodeOverride(name, tables[name])
		if err != nil {
			return tomlfile.InKey(term.Line(name), err)
		}
		f.overrides = append(f.overrides, o)
	}
	return nil
}

func (f *file) decodeOverride(name string, table any) (override, error) {
	written, ok := table.(map[string]any)
	if !ok {
		return override{}, errors.New("want a table, headed [override.NAME]")
	}
	o := override{layer: layer{maps.Clone(written), f}, name: name}
	for _, key := range sourceKeys() {
		if written[key] != nil {
			return o, tomlfile.InKey(key, errors.New(`an override can't change it; give "run", or skip the hook and add a [[hook]]`))
		}
	}
	delete(o.keys, "skip")
	if err := refuseForeignKeys(o.keys); err != nil {
		return o, err
	}
	if err := tomlfile.Table(o.fields())(written); err != nil {
		return o, err
	}
	_, err := o.over(Hook{Name: name})
	return o, err
}

// fields returns a decoder for each key that an override takes. Only "skip" is stored.
func (o *override) fields() tomlfile.Fields {
	fields := new(entry).allFields(new(preset.Spec))
	for _, key := range sourceKeys() {
		delete(fields, key)
	}
	fields["skip"] = func(value any) error {
		o.skip = new(bool)
		return tomlfile.Plain(o.skip, "true or false")(value)
	}
	return fields
}

// over returns h with the layer's keys.
func (l layer) over(h Hook) (Hook, error) {
	e := entry{Hook: h}
	e.Set = maps.Clone(h.Set)
	spec, err := e.decode(l.keys)
	if err != nil {
		return h, err
	}
	e.Spec = spec.Over(h.Spec)
	if e.on != nil {
		if err := e.setEvents(l.from.Agents); err != nil {
			return h, err
		}
	}
	if l.keys["run"] != nil {
		e.runInstead()
	}
	if e.FollowsPreCommit() && l.keys["fix"] != nil { // It may change any file as it is.
		e.PreCommit.StagesFixes, e.Fix = e.Fix, false
	}
	return e.Hook, nil
}

// runInstead makes a plain Program of a hook whose Run has been replaced.
func (h *Hook) runInstead() {
	h.Kind = Program
	h.Use, h.Script, h.Get, h.Obstacle = "", "", "", ""
	h.ForAgents, h.Whole, h.Filtered = false, false, false
	h.Environment = Environment{}
	h.Repo.HoldsCode = false
}

// applyOverrides lays each override that names h over it, and reports whether they leave it in the config.
func (a *assembly) applyOverrides(h Hook) (overridden Hook, isKept bool, err error) {
	overridden, isKept = h, true
	for _, o := range a.overrides {
		hasLabel := h.FollowsPreCommit() && h.PreCommit.Label == o.name
		namesIt := hasLabel || h.AnswersTo(o.name)
		mayChangeIt := o.from.isPersonal || !h.IsPersonal // or else a pull could
		if !namesIt || !mayChangeIt {
			continue
		}
		a.overridden[o.name] = true
		if o.skip != nil {
			isKept = !*o.skip
		}
		if overridden, err = o.over(overridden); err != nil {
			return h, false, err
		}
	}
	return overridden, isKept, nil
}

// warnOfIdleOverrides only warns, since a teammate may have dropped the hook with another tool.
func (a *assembly) warnOfIdleOverrides(f *file) {
	for _, o := range f.overrides {
		if !a.overridden[o.name] {
			idle := tomlfile.InKey(term.Line(o.name), errors.New("no hook has this name, id or alias"))
			a.Warnings = append(a.Warnings, f.faultIn("override", idle).Error())
		}
	}
}

func overrideAdvice(name string) string {
	return fmt.Sprintf("\n  under %s, give it run = [\"PROGRAM\"] or skip = true", OverrideHeader(name))
}

// OverrideHeader returns the line that starts the override for a hook's name.
func OverrideHeader(name string) string {
	isBare := !strings.ContainsFunc(name, func(c rune) bool {
		return !strings.ContainsRune("-_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", c)
	})
	if isBare {
		return "[override." + name + "]"
	}
	return fmt.Sprintf("[override.%q]", name)
}
