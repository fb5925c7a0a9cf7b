package hostmods

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"airsl/internal/lua"
	"airsl/internal/paths"
)

func pathProtected(c *Call) (lua.Value, error) {
	if c.Session.Protection == nil {
		return lua.Nil, errors.New("the protected files are known only on an agent's event, or to a script with a process of its own")
	}
	name, err := paths.Absolute(paths.Join(text(c.Arg(2)), cmp.Or(pathArgument(c, 1), ".")))
	if err != nil {
		return lua.Nil, err
	}
	why := c.Session.Protection.Why
	if c.Arg(3).Truthy() {
		why = c.Session.Protection.WhyWhole
	}
	// A tool may clean the path or follow it, and may replace a final link or write through it.
	for _, spelling := range slices.Compact([]string{name, path.Clean(name)}) {
		dir, base := path.Split(spelling)
		dir, _ = paths.FollowLinks(dir)
		entry := path.Join(dir, base)
		target, _ := paths.Trace(dir, base, func(string) {})
		if reason := cmp.Or(why(entry), why(target)); reason != "" {
			return lua.String(reason), nil
		}
	}
	return lua.Nil, nil
}
