package hostmods

import (
	"syscall"

	"airsl/grants"
	"airsl/internal/hosts"
	"airsl/internal/lua"
	"airsl/internal/lua/luadata"
)

var hookEventType = &Type{Shape: ShapeRecord, Name: "Event", Fields: []Param{
	{Name: "host", Type: stringType, Optional: true, Doc: "`git`, or the agent that sent the event; without `--host`, a guess from the payload"},
	{Name: "name", Type: stringType, Optional: true, Doc: "the host's own name for the event"},
	{Name: "kind", Type: &Type{Shape: ShapeString, OneOf: []string{
		string(hosts.BeforeTool), string(hosts.AfterTool), string(hosts.Prompt), string(hosts.Stop),
		string(hosts.SessionStart), string(hosts.GitHook), string(hosts.Other),
	}}},
	{Name: "session", Type: stringType, Optional: true, Doc: "the id of the agent's session"},
	{Name: "project", Type: stringType, Optional: true, Doc: "the project's root"},
	{Name: "cwd", Type: stringType, Optional: true, Doc: "the folder that the command runs in, or else the host's working folder"},
	{Name: "prompt", Type: stringType, Optional: true},
	{Name: "tool", Type: stringType, Optional: true, Doc: "the host's own name for the tool"},
	{Name: "action", Optional: true, Doc: "what the tool does, if airsl knows it", Type: &Type{Shape: ShapeString, OneOf: []string{
		string(hosts.Shell), string(hosts.Read), string(hosts.Write), string(hosts.Search),
	}}},
	{Name: "command", Type: stringType, Optional: true, Doc: "a shell tool's text, or the `command` of a tool that airsl does not know"},
	{Name: "paths", Type: stringList, Doc: "the files that the tool touches, absolute and sorted"},
	{Name: "globs", Type: stringList, Doc: "a search tool's file patterns, as written"},
	{Name: "output", Type: stringType, Optional: true, Doc: "after a tool, the text of its result"},
	{Name: "failed", Type: booleanType, Optional: true, Doc: "after a tool, whether the agent reports a failure"},
	{Name: "raw", Type: tableType, Doc: "the whole payload; empty under git. Over 1 MiB it is decoded on first use, and `pairs` sees it only then"},
}}

// largePayload is the size from which raw waits for its first use. Such a payload holds a file's content, which few hooks read.
const largePayload = 1 << 20

func hookPayload(c *Call) (lua.Value, error) {
	payload, err := readInput(c, c.Session.Exchange.Payload)
	if err != nil {
		return lua.Nil, err
	}
	return decodePayload(c.Thread, payload)
}

func decodePayload(t *lua.Thread, payload string) (lua.Value, error) {
	if payload == "" {
		return lua.NewTable(0, 0).Value(), nil
	}
	return luadata.DecodeJSON(t, payload)
}

// readPayload returns the payload of the event. What git gives on stdin is none.
func readPayload(c *Call) (string, error) {
	if c.Session.Exchange.Host().Name == hosts.Git {
		return "", nil
	}
	return readInput(c, c.Session.Exchange.Payload)
}

func readEvent(c *Call) (hosts.Event, error) {
	if _, err := readPayload(c); err != nil {
		return hosts.Event{}, err
	}
	return c.Session.Exchange.Event(c.Context(), 0) // The payload is now read, within the ceilings.
}

func hookEvent(c *Call) (lua.Value, error) {
	record := lua.NewTable(0, len(hookEventType.Fields))
	if err := setRaw(c, record); err != nil {
		return lua.Nil, err
	}
	event, err := readEvent(c)
	if err != nil {
		return lua.Nil, err
	}
	if c.Grants().CheckAccess(grants.Cwd) != nil {
		event.Project = "" // It is not from the payload.
	} else if event.Cwd == "" {
		if event.Cwd, err = syscall.Getwd(); err != nil {
			return lua.Nil, err
		}
	}
	setIfAny(record, "host", string(event.Host))
	setIfAny(record, "name", event.Name)
	setIfAny(record, "kind", string(event.Kind))
	setIfAny(record, "session", event.Session)
	setIfAny(record, "project", event.Project)
	setIfAny(record, "cwd", event.Cwd)
	setIfAny(record, "prompt", event.Prompt)
	setIfAny(record, "tool", event.Tool)
	setIfAny(record, "action", string(event.Action))
	setIfAny(record, "command", event.Command)
	record.SetField("paths", stringArray(event.Paths))
	record.SetField("globs", stringArray(event.Globs))
	if event.Kind == hosts.AfterTool {
		record.SetField("output", lua.String(event.Output()))
		record.SetField("failed", lua.Bool(event.Failed))
	}
	return record.Value(), nil
}

// setRaw gives an event's record its raw field, at once or on first use.
func setRaw(c *Call, record *lua.Table) error {
	payload, err := readPayload(c)
	if err != nil {
		return err
	}
	decode := func(t *lua.Thread) error {
		raw, err := decodePayload(t, payload)
		record.SetField("raw", raw)
		return err
	}
	if len(payload) <= largePayload {
		return decode(c.Thread)
	}
	metatable := lua.NewTable(0, 1)
	metatable.SetField("__index", lua.NewFunction("event.raw", func(index lua.Call) int {
		if text(index.Arg(2)) != "raw" {
			return 0
		}
		if err := decode(index.Thread); err != nil {
			index.Fail(Blame("event.raw", err))
		}
		return index.Return(record.Field("raw"))
	}))
	record.SetMetatable(metatable)
	return nil
}
