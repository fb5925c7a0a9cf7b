package grants

import "strings"

// CheckEnv returns a *Denial unless s allows reading the variable.
func (s Set) CheckEnv(name string) error { return s.check(Env, name) }

// CheckSetEnv returns a *Denial unless s allows setting the variable for children.
// A loader variable injects code into every child, so `*` does not cover it.
func (s Set) CheckSetEnv(name string) error {
	if err := s.check(Env, name); err != nil || !IsLoaderVariable(name) {
		return err
	}
	policy := s.innermost(func(l *layer) bool {
		return l.label == "" && !l.unrestricted && !l.scopes[Env].has(name)
	})
	if policy == nil {
		return nil
	}
	d := Set{[]*layer{policy}}.deny(policy, Env, name)
	d.Reason = "makes programs load other code, so only a grant that names it may set it"
	return d
}

// IsLoaderVariable reports whether a variable makes programs load other code.
func IsLoaderVariable(name string) bool {
	return strings.HasPrefix(name, "LD_") || strings.HasPrefix(name, "DYLD_")
}
