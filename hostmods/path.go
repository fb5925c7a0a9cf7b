package hostmods

import (
	"fmt"
	"path"
	"strings"

	"airsl/grants"
	"airsl/internal/lua"
	"airsl/internal/paths"
)

var pathText = Param{Name: "path", Type: stringType}

var pathModule = Module{
	Name: "path",
	Doc:  "Paths as text. Only `protected` touches the disk or follows a link, and a trailing slash is ignored.",
	Funcs: []Func{
		{Name: "join", Doc: "Joins parts with slashes and cleans nothing. An absolute part starts again.",
			Params: []Param{{Name: "...", Type: stringType}}, Result: stringType, Run: pathJoin},
		{Name: "dirname", Doc: "Returns all but the last name, uncleaned: `.` for a bare name, `/` for `/`.",
			Params: []Param{pathText}, Result: stringType, Run: pathDirname},
		{Name: "basename", Doc: "Returns the last name, or the path itself if it is `/` or ends in `..`.",
			Params: []Param{pathText}, Result: stringType, Run: pathBasename},
		{Name: "stem", Doc: "Returns the last name without its extension.", Params: []Param{pathText}, Result: stringType, Run: pathStem},
		{Name: "ext", Doc: "Returns the extension without its dot, or \"\". `.bashrc` has none.",
			Params: []Param{pathText}, Result: stringType, Run: pathExt},
		{Name: "normalize", Doc: "Removes `.`, `name/..` and extra slashes.", Params: []Param{pathText}, Result: stringType, Run: pathNormalize},
		{Name: "relative_to", Doc: "Returns a path as seen from a folder that holds it, or `.` if they are equal. Raises if it lies outside.",
			Params: []Param{pathText, {Name: "base", Type: stringType}}, Result: stringType, Run: pathRelativeTo},
		{Name: "is_absolute", Doc: "Tells whether a path starts at the root.", Params: []Param{pathText}, Result: booleanType, Run: pathIsAbsolute},
		{Name: "absolute", Doc: "Returns a path normalized, from the physical working folder.",
			Params: []Param{pathText}, Access: grants.Cwd, Result: stringType, Run: pathAbsolute},
		{Name: "protected", Doc: "Returns why a path is a [protected file](sandbox.md#protected-files), such as `decides what git runs`, or nil.",
			Params: []Param{
				pathText,
				{Name: "cwd", Type: stringType, Optional: true, Doc: "where a relative path starts"},
				{Name: "whole", Type: booleanType, Optional: true, Doc: "also ask about what lies below, as for moving or removing it"},
			},
			Access: grants.Cwd, Result: stringType, MayBeNil: true, Run: pathProtected},
	},
}

// pathArgument returns argument n, and charges for a pass over it.
func pathArgument(c *Call, n int) string {
	name := c.String(n)
	c.ChargeBytes(len(name))
	return name
}

func pathJoin(c *Call) (lua.Value, error) {
	first := 1
	for n := range len(c.Args) {
		if path.IsAbs(c.String(n + 1)) {
			first = n + 1
		}
	}
	joined := c.NewBuffer()
	for n := first; n <= len(c.Args); n++ {
		if joined.Len() > 0 && !strings.HasSuffix(joined.String(), "/") {
			joined.AddByte('/')
		}
		joined.Add(c.String(n))
	}
	return joined.Value(), nil
}

func pathDirname(c *Call) (lua.Value, error) {
	name := pathArgument(c, 1)
	dir, _ := path.Split(strings.TrimRight(name, "/"))
	switch dir = strings.TrimRight(dir, "/"); {
	case dir != "":
		return lua.String(dir), nil
	case path.IsAbs(name):
		return lua.String("/"), nil
	}
	return lua.String("."), nil
}

// splitLastName returns a path's last name, whole and in its two parts. A path
// that ends in no name stands for itself, and has no extension.
func splitLastName(name string) (base, stem, ext string) {
	_, base = path.Split(strings.TrimRight(name, "/"))
	if base == "" || base == ".." {
		return name, name, ""
	}
	if dot := strings.LastIndexByte(base, '.'); dot > 0 {
		return base, base[:dot], base[dot+1:]
	}
	return base, base, ""
}

func pathBasename(c *Call) (lua.Value, error) {
	base, _, _ := splitLastName(pathArgument(c, 1))
	return lua.String(base), nil
}

func pathStem(c *Call) (lua.Value, error) {
	_, stem, _ := splitLastName(pathArgument(c, 1))
	return lua.String(stem), nil
}

func pathExt(c *Call) (lua.Value, error) {
	_, _, ext := splitLastName(pathArgument(c, 1))
	return lua.String(ext), nil
}

func cleanPath(c *Call, name string) string {
	c.Reserve(2 * len(name)) // path.Clean's buffer, and its result
	return path.Clean(name)
}

func pathNormalize(c *Call) (lua.Value, error) { return lua.String(cleanPath(c, c.String(1))), nil }

func pathRelativeTo(c *Call) (lua.Value, error) {
	name, base := cleanPath(c, c.String(1)), cleanPath(c, c.String(2))
	rest, inside := name, !path.IsAbs(name)
	switch {
	case name == base:
		return lua.String("."), nil
	case base != ".":
		rest, inside = strings.CutPrefix(name, strings.TrimSuffix(base, "/")+"/")
	}
	if !inside || rest == ".." || strings.HasPrefix(rest, "../") {
		return lua.Nil, fmt.Errorf("%.300q is not under %.300q", name, base)
	}
	return lua.String(rest), nil
}

func pathIsAbsolute(c *Call) (lua.Value, error) { return lua.Bool(path.IsAbs(c.String(1))), nil }

func pathAbsolute(c *Call) (lua.Value, error) {
	name := c.String(1)
	if !path.IsAbs(name) {
		cwd, err := paths.Absolute(".")
		if err != nil {
			return lua.Nil, err
		}
		c.Reserve(len(cwd) + len(name))
		name = paths.Join(cwd, name)
	}
	return lua.String(cleanPath(c, name)), nil
}
