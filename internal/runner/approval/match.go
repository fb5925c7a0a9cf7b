package approval

import (
	"maps"
	"slices"

	"airsl/ceilings"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
)

// match finds each hook a permit of its own, and returns how each is wider than any that it could have.
//
// A permit of the latest version covers one hook, which may have been edited or renamed since. A
// permit of an older version covers only the very entry that it was given for, and only for git:
// that lets branches differ, and keeps a grant that an install dropped from serving anything new.
func (j *judge) match(hooks []*resolve.Hook) [][]string {
	latest := newPool(slices.DeleteFunc(j.permitsOf(j.latest), j.isTakenByProtector))
	wider := make([][]string, len(hooks))
	var open []int // the hooks that have no permit yet
	for i := range hooks {
		open = append(open, i)
	}
	// settle goes through the open hooks, so that each rule has served all before the next serves any.
	settle := func(covers func(i int, h *resolve.Hook) bool) {
		open = slices.DeleteFunc(open, func(i int) bool {
			if !covers(i, hooks[i]) {
				return false
			}
			wider[i] = nil
			return true
		})
	}

	// An entry keeps its permit even if its links or code have changed, so that no other hook gets it.
	twins := countTwins(hooks)
	settle(func(i int, h *resolve.Hook) bool {
		own, found := latest.take(h.Name, func(p permit) bool { return p.entry.Same(h.Hook) })
		if found {
			wider[i] = own.exceededBy(h, j.event)
		}
		return found && len(wider[i]) == 0
	})
	for _, v := range j.olderVersions() {
		if len(open) > 0 {
			older := newPool(j.permitsOf(v))
			settle(func(i int, h *resolve.Hook) bool { return older.coversTwin(h, twins[i], j.event) })
		}
	}
	settle(func(i int, h *resolve.Hook) bool {
		_, found := latest.take(h.Name, func(p permit) bool {
			differences := p.exceededBy(h, j.event)
			if wider[i] == nil || len(differences) < len(wider[i]) {
				wider[i] = differences
			}
			return len(differences) == 0
		})
		return found
	})
	settle(func(_ int, h *resolve.Hook) bool { return j.isHarmless(h) })
	cfg, _ := j.current()
	settle(func(_ int, h *resolve.Hook) bool { return latest.takeRenamed(h, cfg, j.event) })

	for _, i := range open {
		if wider[i] == nil {
			wider[i] = j.describeNew(hooks[i])
		}
	}
	return wider
}

// isTakenByProtector reports whether p is that of a protector which the config still names.
func (j *judge) isTakenByProtector(p permit) bool {
	cfg, _ := j.current()
	hasItsName := func(entry config.Hook) bool { return entry.Name == p.entry.Name }
	return p.entry.Protects(j.event) && slices.ContainsFunc(cfg.On(j.event), hasItsName)
}

// olderVersions returns the versions that count besides the latest, the newest first.
func (j *judge) olderVersions() []Version {
	if j.event.FromAgent() {
		return nil
	}
	older := slices.DeleteFunc(slices.Clone(j.in.Versions), func(v Version) bool { return v.ID == j.latest.ID })
	slices.Reverse(older)
	return older
}

// countTwins returns, for each hook, how many before it have the very same entry.
func countTwins(hooks []*resolve.Hook) []int {
	twins := make([]int, len(hooks))
	seen := map[string]int{}
	for i, h := range hooks {
		identity := h.Identity()
		twins[i] = seen[identity]
		seen[identity]++
	}
	return twins
}

// A pool holds the permits that no hook has taken, by name.
type pool map[string][]permit

func newPool(permits []permit) pool {
	p := pool{}
	for _, each := range permits {
		p[each.entry.Name] = append(p[each.entry.Name], each)
	}
	return p
}

// take removes the first permit of that name that suits, and returns it.
func (p pool) take(name string, suits func(permit) bool) (permit, bool) {
	at := slices.IndexFunc(p[name], suits)
	if at < 0 {
		return permit{}, false
	}
	taken := p[name][at]
	p[name] = slices.Delete(p[name], at, at+1)
	return taken, true
}

// coversTwin reports whether p has a permit for h's very entry, after one for each of its earlier twins.
func (p pool) coversTwin(h *resolve.Hook, twins int, event config.Event) bool {
	same := slices.DeleteFunc(slices.Clone(p[h.Name]), func(each permit) bool { return !each.entry.Same(h.Hook) })
	return twins < len(same) && len(same[twins].exceededBy(h, event)) == 0
}

// takeRenamed takes a permit that covers h and whose name has left the config.
func (p pool) takeRenamed(h *resolve.Hook, cfg config.Config, event config.Event) bool {
	covers := func(each permit) bool { return len(each.exceededBy(h, event)) == 0 }
	for _, name := range slices.Sorted(maps.Keys(p)) {
		isNamed := func(entry config.Hook) bool { return entry.Name == name }
		if len(p[name]) == 0 || slices.ContainsFunc(cfg.Hooks, isNamed) {
			continue
		}
		if _, found := p.take(name, covers); found {
			return true
		}
	}
	return false
}

// isHarmless reports whether h is a script of the catalogue that holds no more than the config's approved top level.
func (j *judge) isHarmless(h *resolve.Hook) bool {
	if h.Kind != config.Builtin || h.ActsUnconfined() {
		return false
	}
	approved, err := j.configOf(j.latest)
	if err != nil {
		return false
	}
	entry, err := approved.Default(h.Use)
	entry.Spec.Request = approved.Spec.Request
	return err == nil && len(j.permit(j.latest, noPlace, entry).widenings(h)) == 0
}

// noPlace stands for an entry that is in no config.
const noPlace = -1

// describeNew lists the authority of a hook that has no permit.
func (j *judge) describeNew(h *resolve.Hook) []string {
	bare := config.Hook{
		Kind: h.Kind, Use: h.Use, Run: h.Run, Home: h.Home, Repo: h.Repo, Environment: config.Environment{Language: h.Hook.Environment.Language},
		PreCommit: config.PreCommit{ID: h.PreCommit.ID, StandsFor: h.PreCommit.StandsFor},
	}
	if h.PreCommit.StandsFor != "" {
		bare.Spec = config.SubstituteCeilings()
	}
	if h.FollowsPreCommit() {
		bare.Spec.Timeout = new(ceilings.Duration) // It has none by default.
	}
	return slices.Concat([]string{"it is new, and runs " + subjectOf(h.Hook)}, j.permit(Version{}, noPlace, bare).widenings(h))
}
