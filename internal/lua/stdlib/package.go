package stdlib

import (
	"os"
	"strings"

	"airsl/internal/lua"
)

const defaultPath = "/usr/local/share/lua/5.4/?.lua;/usr/local/share/lua/5.4/?/init.lua;" +
	"/usr/local/lib/lua/5.4/?.lua;/usr/local/lib/lua/5.4/?/init.lua;" +
	"/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua;./?.lua;./?/init.lua"

// modules is the state of the package library.
type modules struct {
	*library
	table, preload *lua.Table
}

func (l *library) openPackage() {
	m := &modules{library: l, preload: lua.NewTable(0, 0)}
	m.table = l.module("package", []function{
		{"package.loadlib", packageLoadlib},
		l.unconfined("package.searchpath", packageSearchpath),
	})
	m.table.SetField("config", lua.String("/\n;\n?\n!\n-\n"))
	m.table.SetField("cpath", lua.String(""))
	m.table.SetField("loaded", l.loaded.Value())
	m.table.SetField("path", lua.String(l.searchPath()))
	m.table.SetField("preload", m.preload.Value())
	m.table.SetField("searchers", lua.NewList([]lua.Value{
		lua.NewFunction("?", m.searchPreload),
		lua.NewFunction("?", m.searchFiles),
	}).Value())
	define(l.realm.Globals, []function{{"require", m.require}})
}

func (l *library) searchPath() string {
	path, set := os.LookupEnv("LUA_PATH_5_4")
	if !set {
		if path, set = os.LookupEnv("LUA_PATH"); !set {
			path = defaultPath
		}
	}
	path = strings.Trim(strings.Replace(path, ";;", ";"+defaultPath+";", 1), ";")
	if l.ModuleDir != "" {
		path = l.ModuleDir + "/?.lua;" + l.ModuleDir + "/?/init.lua;" + path
	}
	return path
}

func packageLoadlib(c lua.Call) int {
	c.CheckString(1)
	c.CheckString(2)
	return c.Return(lua.Nil, lua.String("dynamic libraries not enabled; check your Lua installation"), lua.String("absent"))
}

// findFile returns the first readable file that path gives for name, or else what it tried.
func findFile(c lua.Call, name, path string) (found, tried lua.Value) {
	c.Reserve(len(path) + len(name)*strings.Count(path, "?"))
	misses := c.NewBuffer()
	for candidate := range strings.SplitSeq(strings.ReplaceAll(path, "?", name), ";") {
		if f, err := openFile(c, candidate, "r"); err == nil {
			f.owned.Close()
			return lua.String(candidate), lua.Nil
		}
		if misses.Len() > 0 {
			misses.Add("\n\t")
		}
		misses.Add("no file '" + candidate + "'")
	}
	return lua.Nil, misses.Value()
}

func packageSearchpath(c lua.Call) int {
	name, path := c.CheckString(1), c.CheckString(2)
	if separator, replacement := c.OptString(3, "."), c.OptString(4, "/"); separator != "" {
		c.Reserve(len(name) + len(replacement)*strings.Count(name, separator))
		name = strings.ReplaceAll(name, separator, replacement)
	}
	found, tried := findFile(c, name, path)
	if found.IsNil() {
		return c.Return(lua.Nil, tried)
	}
	return c.Return(found)
}

func (m *modules) searchPreload(c lua.Call) int {
	name := c.CheckString(1)
	if loader := c.Index(m.preload.Value(), lua.String(name)); !loader.IsNil() {
		return c.Return(loader, lua.String(":preload:"))
	}
	return c.Return(lua.String("no field package.preload['" + name + "']"))
}

func (m *modules) searchFiles(c lua.Call) int {
	m.need(c, Everything, "require")
	name := c.CheckString(1)
	path, ok := c.Index(m.table.Value(), lua.String("path")).ToText()
	if !ok {
		c.Errorf("'package.path' must be a string")
	}
	found, tried := findFile(c, strings.ReplaceAll(name, ".", "/"), path)
	if found.IsNil() {
		return c.Return(tried)
	}
	chunk, err := m.compileFile(c, found, "t", m.realm.Globals.Value())
	if err != nil {
		c.Errorf("error loading module '%s' from file '%s':\n\t%s", name, c.ToString(found), err)
	}
	return c.Return(chunk, found)
}

func (m *modules) require(c lua.Call) int {
	name, loaded := lua.String(c.CheckString(1)), m.loaded.Value()
	if module := c.Index(loaded, name); module.Truthy() {
		return c.Return(module)
	}
	loader, origin := m.findLoader(c, name)
	if module := c.Call1(loader, name, origin); !module.IsNil() {
		c.SetIndex(loaded, name, module)
	}
	if c.Index(loaded, name).IsNil() {
		c.SetIndex(loaded, name, lua.Bool(true))
	}
	return c.Return(c.Index(loaded, name), origin)
}

func (m *modules) findLoader(c lua.Call, name lua.Value) (loader, origin lua.Value) {
	searchers, ok := c.Index(m.table.Value(), lua.String("searchers")).AsTable()
	if !ok {
		c.Errorf("'package.searchers' must be a table")
	}
	misses := c.NewBuffer()
	for i := 1; !searchers.Item(i).IsNil(); i++ {
		var results [2]lua.Value
		copy(results[:], c.Call(searchers.Item(i), name))
		if results[0].Type() == lua.TypeFunction {
			return results[0], results[1]
		}
		if miss, ok := results[0].ToText(); ok {
			misses.Add("\n\t")
			misses.Add(miss)
		}
	}
	c.Errorf("module '%s' not found:%s", c.ToString(name), misses.String())
	return lua.Nil, lua.Nil
}
