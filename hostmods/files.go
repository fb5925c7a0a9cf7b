package hostmods

import (
	"errors"
	"strings"

	"airsl/internal/git"
	"airsl/internal/lib/editorconfig"
	"airsl/internal/lib/filetype"
	"airsl/internal/lua"
)

var (
	kindType = &Type{Shape: ShapeString, OneOf: []string{
		string(git.Regular), string(git.Executable), string(git.Symlink), string(git.Submodule),
	}}
	statusType = &Type{Shape: ShapeString, OneOf: []string{
		string(git.Added), string(git.Copied), string(git.Modified), string(git.Renamed),
		string(git.TypeChanged), string(git.Merged), string(git.Unchanged),
	}}
	pieceParams = []Param{
		{Name: "offset", Type: integerType, Optional: true, Doc: "the bytes to skip"},
		{Name: "length", Type: integerType, Optional: true, Doc: "the most bytes to return"},
	}
	fileList = &Type{Shape: ShapeList, Elem: &Type{Shape: ShapeModule, Name: "file"}}
)

// fileModule declares the tables that hook.files returns.
var fileModule = Module{
	Name: "file",
	Doc:  "One of `hook.files()`. In a commit its content is what is staged, in a push what is pushed, and otherwise what the work tree holds.",
	Values: []Value{
		{Name: "path", Type: stringType, Doc: "From the folder that the hook runs in."},
		{Name: "size", Type: integerType, Doc: "In bytes."},
		{Name: "kind", Type: kindType, Doc: "`file`, `executable`, `symlink` or `submodule`."},
		{Name: "previous_kind", Type: kindType, Doc: "Its kind before the change, or nil if it is new."},
		{Name: "status", Type: statusType, Doc: "`added`, `copied`, `modified`, `renamed` or `type_changed`; `merged` if a conflict was settled by taking one side; `unchanged` if it was chosen by name."},
		{Name: "commit", Type: stringType, Doc: "The commit that made this version, if the hook is given every new commit. Otherwise nil."},
		{Name: "attributes", Type: &Type{Shape: ShapeMap, Elem: anyType}, Doc: "Its git attributes: each a string, true or false."},
	},
	Funcs: []Func{
		{Name: "read", Doc: "Returns the content, or a piece of it. A symlink's content is its target.", Params: pieceParams, Result: stringType, Run: fileRead},
		{Name: "previous", Doc: "Is `read` for the content before the change. It returns nil if there is none.", Params: pieceParams, Result: stringType, MayBeNil: true, Run: filePrevious},
		{Name: "is_binary", Doc: "Tells whether there is a NUL in the first 8,000 bytes, as git does.", Result: booleanType, Run: fileIsBinary},
		{Name: "has_known_name", Doc: "Tells whether its name or extension gives it one of the `types` that a hook can choose.", Result: booleanType, Run: fileHasKnownName},
		{Name: "is_broken_link", Doc: "Tells whether it is a symlink that leads nowhere.", Result: booleanType, Run: fileIsBrokenLink},
		{Name: "editorconfig", Doc: "Returns the properties that the work tree's `.editorconfig` files give it, such as `end_of_line`.", Result: stringMap, Run: fileEditorConfig},
		{Name: "write", Doc: "Replaces the content. It needs `fix = true`.", Params: []Param{{Name: "content", Type: stringType}}, Run: fileWrite},
	},
}

// HookFile declares the items of hook.files, for the reference.
func HookFile() *Module { return &fileModule }

// A hookFile is one file of the session's Task.
type hookFile struct {
	Handle
	task   Task
	index  int
	record *lua.Table
}

func (f *hookFile) info() *git.File { return &f.task.Files()[f.index] }

func fileOf(c *Call) *hookFile { return c.Handle.Data.(*hookFile) }

// recordSize is about what the table of one file takes.
const recordSize = 512

func hookFiles(c *Call) (lua.Value, error) {
	task, err := c.task()
	if err != nil {
		return lua.Nil, err
	}
	infos := task.Files()
	c.Reserve(len(infos) * recordSize)
	c.Charge(len(infos))

	// A hook uses few of a file's fields, so most are made only when asked for.
	byRecord, session := make(map[lua.Value]*hookFile, len(infos)), c.Session
	lazy := lua.NewTable(0, 1)
	lazy.SetField("__index", lua.NewFunction("file", func(index lua.Call) int {
		name, _ := index.Arg(2).AsString()
		if file := byRecord[index.Arg(1)]; file != nil {
			return index.Return(file.field(session, name))
		}
		return 0
	}))
	files, records := make([]hookFile, len(infos)), make([]lua.Value, len(infos))
	for i, info := range infos {
		record := lua.NewTable(0, 4)
		record.SetField("path", lua.String(info.Path))
		record.SetField("size", lua.Int(info.Size))
		record.SetField("kind", lua.String(string(info.Kind)))
		record.SetField("status", lua.String(string(info.Status)))
		record.SetMetatable(lazy)
		files[i] = hookFile{Handle{c.Handle.Held, &files[i]}, task, i, record}
		records[i] = record.Value()
		byRecord[records[i]] = &files[i]
	}
	return lua.NewList(records).Value(), nil
}

func (f *hookFile) field(session *Session, name string) lua.Value {
	for i := range fileModule.Funcs {
		if fileModule.Funcs[i].Name == name {
			return lua.NewFunction(name, (&binding{session, &fileModule, &fileModule.Funcs[i], &f.Handle}).dispatch)
		}
	}
	switch info := f.info(); {
	case name == "previous_kind" && info.PreviousKind != "":
		return lua.String(string(info.PreviousKind))
	case name == "commit" && info.Commit != "":
		return lua.String(info.Commit)
	case name == "attributes":
		return attributeTable(info.Attributes)
	}
	return lua.Nil
}

func attributeTable(attributes []git.Attribute) lua.Value {
	table := lua.NewTable(0, len(attributes))
	for _, a := range attributes {
		if a.Value == git.AttributeSet || a.Value == git.AttributeUnset {
			table.SetField(a.Name, lua.Bool(a.Value == git.AttributeSet))
		} else {
			table.SetField(a.Name, lua.String(a.Value))
		}
	}
	return table.Value()
}

func fileRead(c *Call) (lua.Value, error) { return readPiece(c, false, fileOf(c).info().Size) }

func filePrevious(c *Call) (lua.Value, error) {
	size, err := fileOf(c).task.PreviousSize(fileOf(c).index)
	if err != nil || size < 0 {
		return lua.Nil, err
	}
	return readPiece(c, true, size)
}

func readPiece(c *Call, previous bool, size int64) (lua.Value, error) {
	offset, length := int64(c.Int(1)), size
	if !c.Arg(2).IsNil() {
		length = int64(c.Int(2))
	}
	if offset < 0 || length < 0 {
		return lua.Nil, errors.New("the offset and the length can't be negative")
	}
	length = max(min(length, size-offset), 0)
	c.Reserve(int(length))
	return stringResult(fileOf(c).task.Read(fileOf(c).index, Piece{previous, offset, length}))
}

func fileIsBinary(c *Call) (lua.Value, error) {
	const examined = 8000
	head, err := fileOf(c).task.Read(fileOf(c).index, Piece{Length: examined})
	return lua.Bool(strings.IndexByte(head, 0) >= 0), err
}

func fileHasKnownName(c *Call) (lua.Value, error) {
	return lua.Bool(filetype.IsKnownName(fileOf(c).info().Path)), nil
}

func fileIsBrokenLink(c *Call) (lua.Value, error) {
	file := fileOf(c)
	if file.info().Kind != git.Symlink {
		return lua.Bool(false), nil
	}
	broken, err := file.task.IsBrokenLink(file.index)
	return lua.Bool(broken), err
}

// editorConfigState keeps compiled patterns across calls.
type editorConfigState struct{ editorconfig.Matcher }

func fileEditorConfig(c *Call) (lua.Value, error) {
	sources, err := fileOf(c).task.EditorConfigs(fileOf(c).index)
	if err != nil {
		return lua.Nil, err
	}
	for _, source := range sources {
		c.ChargeBytes(len(source.Text))
	}
	properties, err := stateOf[editorConfigState](c.Session).Properties(sources)
	fields := tableFields{}
	for name, value := range properties {
		fields[name] = lua.String(value)
	}
	return fields.value(), err
}

func fileWrite(c *Call) (lua.Value, error) {
	file, content := fileOf(c), c.String(1)
	if kind := file.info().Kind; !kind.IsFile() {
		return lua.Nil, errors.New("a " + string(kind) + " can't be rewritten")
	}
	c.ChargeBytes(len(content))
	if err := file.task.Write(file.index, content); err != nil {
		return lua.Nil, err
	}
	file.info().Size = int64(len(content))
	file.record.SetField("size", lua.Int(len(content)))
	return lua.Nil, nil
}
