package preset

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"airsl/grants"
	"airsl/internal/kernel"
)

// Beyond lists, in a config file's words, what s allows and other does not. It goes through
// every Key, so a new one counts from the day that it is declared. It leaves out the paths,
// since only the disk knows where those lead. The programs of both must start at one folder.
func (s Spec) Beyond(other Spec) (wider []string) {
	s, other = s.withDefaults(), other.withDefaults()
	for _, key := range Keys() {
		switch {
		case key.grantsPaths():
		case key.Group == GrantKeys:
			wider = append(wider, key.added(s, other)...)
		case key.isLooser(s, other):
			wider = append(wider, fmt.Sprintf("%s = %q (was %q)", key.Name, key.Values(s)[0], key.Values(other)[0]))
		}
	}
	return wider
}

// withDefaults returns s with what its preset gives spelled out.
func (s Spec) withDefaults() Spec {
	policy, access := s.Preset.defaults()
	limits := s.Limits()
	s.Preset, s.Sandbox = policy.Name, cmp.Or(s.Sandbox, kernel.Auto)
	s.Access |= access
	s.Memory, s.Instructions = &limits.Memory, &limits.Instructions
	s.Timeout, s.ChildMemory = &limits.Timeout, &limits.ChildMemory
	return s
}

func (k Key) grantsPaths() bool {
	for kind := range grants.Kinds() {
		if kind.String() == k.Name {
			return kind.IsPath()
		}
	}
	return false
}

// added lists the values of a grant that s has and other lacks.
func (k Key) added(s, other Spec) (added []string) {
	held := k.Values(other)
	_, isSwitch := k.In(&s).(*bool)
	for _, value := range k.Values(s) {
		switch {
		case slices.Contains(held, value):
		case slices.Contains(held, grants.Wildcard) && !k.opensMoreByName(value):
		case isSwitch:
			added = append(added, fmt.Sprintf("+ %s = %s", k.Name, value))
		default:
			added = append(added, fmt.Sprintf("+ %s = %q", k.Name, value))
		}
	}
	return added
}

// opensMoreByName reports whether a value of a grant gives what the wildcard does not. A program
// that is named brings its installation, and a known tool its settings.
func (k Key) opensMoreByName(value string) bool {
	return k.Name == grants.Exec.String() || k.Name == grants.Env.String() && grants.IsLoaderVariable(value)
}

// isLooser compares a key that has one value. Where its values have no order, any change counts.
func (k Key) isLooser(s, other Spec) bool {
	switch k.In(&s).(type) {
	case *Name:
		return slices.Index(Names(), s.Preset) < slices.Index(Names(), other.Preset)
	case *kernel.Sandbox:
		loosestFirst := []kernel.Sandbox{kernel.Off, kernel.Auto, kernel.Required}
		return slices.Index(loosestFirst, s.Sandbox) < slices.Index(loosestFirst, other.Sandbox)
	}
	if k.Group != CeilingKeys {
		return !slices.Equal(k.Values(s), k.Values(other))
	}
	const none = 0
	now, was := k.ceiling(s), k.ceiling(other)
	return was != none && (now == none || now > was)
}

func (k Key) ceiling(s Spec) int64 { return reflect.ValueOf(s).FieldByIndex(k.index).Elem().Int() }
