package hostmods

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"airsl/internal/git"
	"airsl/internal/hosts"
	"airsl/internal/lua"
	"airsl/internal/lua/luadata"
	"airsl/internal/term"
)

var testModule = Module{
	Name: "test",
	Doc:  "For the files that `airsl test` runs.",
	Funcs: []Func{{
		Name: "run", Doc: "Runs a whole hook on a made-up event, with the test's grants, and returns how it ended.",
		Params: []Param{
			{Name: "script", Type: stringType, Doc: "from the test's folder"},
			{Name: "event", Type: madeUpEventType, Optional: true},
		},
		Result: testResultType, Run: testRun,
	}},
}

var madeUpEventType = &Type{Shape: ShapeRecord, Name: "TestEvent", Fields: []Param{
	{Name: "host", Type: stringType, Optional: true, Doc: "as `--host` takes it"},
	{Name: "args", Type: stringList, Optional: true},
	{Name: "stdin", Type: stringType, Optional: true},
	{Name: "payload", Type: tableType, Optional: true, Doc: "given on stdin, as JSON"},
	{Name: "files", Optional: true, Doc: "what `hook.files` returns. The hook runs in a scratch folder that holds them, and may read and write it",
		Type: &Type{Shape: ShapeList, Elem: &Type{Shape: ShapeRecord, Name: "TestFile", Fields: []Param{
			{Name: "path", Type: stringType},
			{Name: "content", Type: stringType, Optional: true},
			{Name: "kind", Type: kindType, Optional: true, Doc: "`file` by default"},
			{Name: "status", Type: statusType, Optional: true, Doc: "by default `modified` with `previous`, and else `added`"},
			{Name: "previous", Type: stringType, Optional: true, Doc: "the content before the change"},
			{Name: "previous_kind", Type: kindType, Optional: true},
			{Name: "attributes", Type: &Type{Shape: ShapeMap, Elem: anyType}, Optional: true},
		}}}},
	{Name: "fix", Type: booleanType, Optional: true},
	{Name: "branch", Type: stringType, Optional: true, Doc: "what `git.branch` returns"},
	{Name: "merging", Type: booleanType, Optional: true},
	{Name: "tracked", Type: stringList, Optional: true, Doc: "what `git.tracked` returns besides the files"},
}}

var testResultType = &Type{Shape: ShapeRecord, Name: "TestResult", Fields: []Param{
	{Name: "verdict", Type: stringType, Doc: "`pass`, `error`, or the name of the `hook` function that ended it; problems give `deny`"},
	{Name: "reason", Type: stringType, Doc: "the verdict's text, or the error"},
	{Name: "code", Type: integerType, Doc: "the code given to `hook.exit`"},
	{Name: "stdout", Type: stringType},
	{Name: "stderr", Type: stringType},
	{Name: "problems", Type: &Type{Shape: ShapeList, Elem: &Type{Shape: ShapeRecord, Name: "Problem", Fields: problemFields}}},
	{Name: "files", Type: stringMap, Doc: "the new content of each file that the hook changed"},
}}

func testRun(c *Call) (lua.Value, error) {
	if c.Session.RunTest == nil || !c.isScriptsOwn() {
		return lua.Nil, errors.New("only a test file can run a hook; start it with airsl test")
	}
	run, err := newTestRun(c, c.Table(2))
	if err != nil {
		return lua.Nil, err
	}
	before := slices.Clone(run.Contents)
	result, err := c.Session.RunTest(c.Thread, run)
	if err != nil {
		return lua.Nil, err
	}

	verdict, reason := result.Verdict.Decision.String(), result.Verdict.Text
	if result.Err != nil {
		verdict, reason = "error", result.Err.Error()
	} else if result.Verdict.Decision == hosts.NoOpinion {
		verdict = "pass"
	}
	problems, changed := lua.NewTable(len(result.Problems), 0), tableFields{}
	for _, p := range result.Problems {
		record := lua.NewTable(0, len(problemFields))
		setIfAny(record, "path", p.Path)
		record.SetField("message", lua.String(p.Message))
		if p.Line != 0 {
			record.SetField("line", lua.Int(p.Line))
		}
		problems.Append(record.Value())
	}
	for i, content := range run.Contents {
		if content != before[i] {
			changed[run.files[i].Path] = lua.String(content)
		}
	}
	return tableFields{
		"verdict": lua.String(verdict), "reason": lua.String(reason), "code": lua.Int(result.Verdict.Code),
		"stdout": lua.String(result.Stdout), "stderr": lua.String(result.Stderr),
		"problems": keptArray(problems), "files": changed.value(),
	}.value(), nil
}

func newTestRun(c *Call, event *lua.Table) (*TestRun, error) {
	t := &TestRun{
		Script: c.String(1), Args: texts(event.Field("args")), Stdin: text(event.Field("stdin")),
		tracked: texts(event.Field("tracked")), branch: text(event.Field("branch")),
		fix: event.Field("fix").Truthy(), merging: event.Field("merging").Truthy(),
	}
	if host := text(event.Field("host")); host != "" {
		if err := t.Host.UnmarshalText([]byte(host)); err != nil {
			return nil, err
		}
	}
	if payload := event.Field("payload"); !payload.IsNil() {
		encoded, err := luadata.EncodeJSON(c.Thread, payload)
		if err != nil {
			return nil, err
		}
		t.Stdin = string(encoded)
	}
	if files, ok := event.Field("files").AsTable(); ok {
		for i := range files.Len() {
			record, _ := files.Item(i + 1).AsTable()
			if err := t.addFile(record); err != nil {
				return nil, err
			}
		}
	}
	return t, nil
}

func (t *TestRun) addFile(record *lua.Table) error {
	content, previous := text(record.Field("content")), record.Field("previous")
	file := git.File{
		Path: text(record.Field("path")), Size: int64(len(content)),
		Kind:         cmp.Or(git.Kind(text(record.Field("kind"))), git.Regular),
		PreviousKind: git.Kind(text(record.Field("previous_kind"))), Status: git.Status(text(record.Field("status"))),
	}
	if !fs.ValidPath(file.Path) {
		return fmt.Errorf("%s must be a plain path below the project", term.Quote(file.Path))
	}
	if !previous.IsNil() {
		file.PreviousKind, file.Status = cmp.Or(file.PreviousKind, file.Kind), cmp.Or(file.Status, git.Modified)
	}
	file.Status = cmp.Or(file.Status, git.Added)
	if attributes, ok := record.Field("attributes").AsTable(); ok {
		for name, value := range attributes.All() {
			attribute := git.Attribute{Name: text(name), Value: git.AttributeUnset}
			if value.Truthy() {
				attribute.Value = cmp.Or(text(value), git.AttributeSet)
			}
			file.Attributes = append(file.Attributes, attribute)
		}
	}
	t.files = append(t.files, file)
	t.Contents = append(t.Contents, content)
	t.previous = append(t.previous, previous)
	t.tracked = append(t.tracked, file.Path)
	return nil
}
