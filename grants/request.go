package grants

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"airsl/internal/paths"
	"airsl/internal/protected/survey"
	"airsl/internal/term"
)

// Wildcard is the exec, env or net value that grants that whole kind.
const Wildcard = "*"

// A Request is authority as a user wrote it. The tags give each grant's flag, config
// key and help. Lists have no separator, since a path may hold a comma.
type Request struct {
	Read         []string `name:"allow-read" key:"read" group:"Grants" sep:"none" placeholder:"PATH" help:"Read a file or folder."`
	Write        []string `name:"allow-write" key:"write" group:"Grants" sep:"none" placeholder:"PATH" help:"Write a file or folder. It does not imply reading."`
	Exec         []string `name:"allow-exec" key:"exec" group:"Grants" sep:"none" placeholder:"PROGRAM" help:"Start a program, or * for any."`
	Env          []string `name:"allow-env" key:"env" group:"Grants" sep:"none" placeholder:"NAME" help:"Read and set a variable, or * for any."`
	Net          []string `name:"allow-net" key:"net" group:"Grants" sep:"none" placeholder:"HOST[:PORT]" help:"Send HTTP and HTTPS requests to a host, or * for any."`
	Listen       bool     `name:"allow-listen" key:"listen" group:"Grants" help:"Let child processes listen on loopback, and connect to their own servers."`
	ChildSockets bool     `name:"allow-child-sockets" key:"child_sockets" group:"Grants" help:"Let child processes open sockets, to anywhere."`
	Verdicts     Verdicts `name:"allow-verdict" key:"verdicts" group:"Grants" placeholder:"NAME" help:"Answer an agent with allow, which skips its prompt, or with rewrite."`
	Access       Access   `name:"allow-access" key:"access" group:"Grants" placeholder:"NAME" help:"Under pure, use stdin, stdout, stderr, clock, cwd, require or zones."`
	Embed        []string `name:"embed" key:"embed" group:"Grants" sep:"none" placeholder:"PATH" help:"A file or folder, relative to the script, that embed may read."`
}

// Values returns the list in r that holds that kind, which must not be None.
func (r *Request) Values(kind Kind) *[]string {
	return [kindCount]*[]string{
		Read: &r.Read, Write: &r.Write, Exec: &r.Exec, Env: &r.Env, Net: &r.Net, Embed: &r.Embed,
	}[kind]
}

// Plus returns a Request for all that r or other asks for.
func (r Request) Plus(other Request) Request {
	for kind := range Kinds() {
		*r.Values(kind) = slices.Concat(*r.Values(kind), *other.Values(kind))
	}
	r.Access |= other.Access
	r.Verdicts |= other.Verdicts
	r.Listen = r.Listen || other.Listen
	r.ChildSockets = r.ChildSockets || other.ChildSockets
	return r
}

// Origin says where a Request's relative paths start. An empty or relative
// field is itself taken from the working folder.
type Origin struct {
	Dir       string // for read, write and programs
	Project   string // whose protected files are surveyed, if it is not Dir
	ScriptDir string // for embed
	// Path is the search path for programs, and nil for this process's PATH. A relative entry starts at Dir.
	Path []string
}

func (o Origin) searchPath() []string {
	dirs := slices.Clone(o.Path)
	for i, dir := range dirs {
		dirs[i] = paths.Join(o.Dir, dir)
	}
	return dirs
}

func (o Origin) of(kind Kind) string {
	if kind == Embed {
		return o.ScriptDir
	}
	return o.Dir
}

// A ValueError reports a value that can't be granted.
type ValueError struct {
	Kind  Kind
	Value string
	Err   error
}

func (e *ValueError) Error() string {
	return fmt.Sprintf("%s grant %s: %v", e.Kind, term.Show(e.Value), e.Err)
}

func (e *ValueError) Unwrap() error { return e.Err }

// Resolve turns a policy's Request into a Set: paths become real, programs are
// pinned, and the protected files around the write grants are found. Call it before
// the process is confined. A bad value gives a *ValueError.
func Resolve(req Request, origin Origin) (Set, error) {
	l, err := newLayer("", req, origin)
	if err != nil {
		return Set{}, err
	}
	for kind := range Kinds() {
		if kind.IsPath() && slices.ContainsFunc(l.scopes[kind].Names, inProcfs) {
			return Set{}, procfsGrant(kind, *req.Values(kind), origin)
		}
	}
	l.searchPath = origin.searchPath()
	l.pinPrograms(origin.Dir)
	if writable := l.scopes[Write].Names; len(writable) > 0 {
		l.protection = survey.Run(cmp.Or(origin.Project, origin.Dir), writable...)
	}
	return Set{[]*layer{l}}, nil
}

// procfsGrant blames the value that leads into procfs, as it was written.
func procfsGrant(kind Kind, values []string, origin Origin) error {
	at := slices.IndexFunc(values, func(value string) bool {
		path, _ := grantedPathsFrom(origin.of(kind))(value)
		return inProcfs(path)
	})
	value, reason := values[max(at, 0)], "it "+procfsReason
	if strings.HasPrefix(value, "/dev/") {
		reason = "it leads to a pipe, which is no file to grant; use the stdio module"
	}
	return &ValueError{kind, value, errors.New(reason)}
}

// Narrow returns what s and req both allow; a kind that req leaves out is not
// granted. Denials name the label, such as "the sandbox.run block".
func (s Set) Narrow(label string, req Request, origin Origin) (Set, error) {
	for kind := range Kinds() {
		if kind.IsPath() && s.emptyLayer(kind) != nil {
			*req.Values(kind) = nil // they would grant nothing, so leave the disk alone
		}
	}
	l, err := newLayer(label, req, origin)
	if err != nil {
		return Set{}, err
	}
	if writable := l.scopes[Write].Names; len(writable) > 0 && s.All(Write) { // no policy below it protects anything
		l.protection = survey.Run(cmp.Or(origin.Project, origin.Dir), writable...)
	}
	return s.push(l)
}

// Only is Narrow for a single kind: every other kind stays as it is in s.
// Paths are literal, as in CheckPath, with no `~` and no check for globs.
func (s Set) Only(label string, kind Kind, values ...string) (Set, error) {
	l := everything
	l.label, l.unrestricted = label, false
	l.scopes[kind] = Scope{}
	if !kind.IsPath() || s.emptyLayer(kind) == nil {
		var err error
		if l.scopes[kind], err = newScope(kind, values, paths.Real); err != nil {
			return Set{}, err
		}
	}
	return s.push(&l)
}

// maxLayers bounds the cost of a check, which visits every layer.
const maxLayers = 1000

func (s Set) push(l *layer) (Set, error) {
	if len(s.layers) >= maxLayers {
		return Set{}, errors.New("too many handles and blocks inside one another")
	}
	return s.Intersect(Set{[]*layer{l}}), nil
}

// Validate returns a *ValueError for a value that is wrong on any machine. It
// touches no disk.
func Validate(kind Kind, values []string) error {
	_, err := newScope(kind, values, func(path string) (string, error) { return path, nil })
	return err
}

func newLayer(label string, req Request, origin Origin) (*layer, error) {
	l := &layer{label: label, access: req.Access, verdicts: req.Verdicts, listen: req.Listen, childSockets: req.ChildSockets}
	for kind := range Kinds() {
		var err error
		if l.scopes[kind], err = newScope(kind, *req.Values(kind), grantedPathsFrom(origin.of(kind))); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func newScope(kind Kind, values []string, realPath func(string) (string, error)) (Scope, error) {
	var sc Scope
	for _, value := range values {
		var err error
		names := []string{value}
		switch {
		case value == "":
			err = errors.New("the value is empty (is a variable unset?)")
		case strings.ContainsRune(value, 0):
			err = errors.New("the value holds a NUL byte")
		case kind.IsPath():
			names[0], err = realPath(value)
		case value == Wildcard:
			sc.All, names = true, nil
		case strings.Contains(value, Wildcard):
			err = errors.New("patterns are not supported; give each name, or * alone for all")
		case kind == Net:
			names, err = parseEndpoints(value)
		case kind == Env && strings.Contains(value, "="):
			err = errors.New("give the variable's name alone, without a value")
		}
		if err != nil {
			return Scope{}, &ValueError{kind, value, err}
		}
		sc.Names = append(sc.Names, names...)
	}
	slices.Sort(sc.Names)
	sc.Names = slices.Compact(sc.Names)
	return sc, nil
}

// grantedPathsFrom returns the resolver for paths that a user wrote in dir.
func grantedPathsFrom(dir string) func(string) (string, error) {
	return func(value string) (string, error) {
		path := value
		if paths.IsHomeRelative(value) {
			home, err := os.UserHomeDir()
			if err != nil {
				return "", err
			}
			path = home + value[1:]
		}
		path = paths.Join(dir, path)
		if looksLikeGlob(value) {
			if _, err := os.Lstat(path); err != nil {
				return "", errors.New("a grant is a file or a folder, not a glob; name the folder that holds the files")
			}
		}
		return paths.Real(path)
	}
}

// looksLikeGlob leaves out brackets, which are common in real folder names.
func looksLikeGlob(value string) bool {
	_, braced, _ := strings.Cut(value, "{")
	alternatives, _, closed := strings.Cut(braced, "}")
	return strings.ContainsAny(value, "*?") || closed && strings.Contains(alternatives, ",")
}

// FlagFor returns the command-line flag for a grant's config key.
func FlagFor(key string) string {
	for field := range reflect.TypeFor[Request]().Fields() {
		if field.Tag.Get("key") == key {
			return "--" + field.Tag.Get("name")
		}
	}
	return ""
}
