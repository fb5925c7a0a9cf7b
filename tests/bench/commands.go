package main

import (
	"fmt"
	"io"
	"regexp"
	"strings"
)

// luaProject is n modules of 150 lines, each with a test and a hook entry, and
// a script that requires them all and is also an extension.
func luaProject(n int) input {
	return input{name: fmt.Sprint("lua-", n), staged: true, generate: func(s source) files {
		f := files{
			stdinFile:        "{}",
			"main.lua":       "airsstack.ext.on('ping', function() return 'pong' end)\n",
			"extension.toml": "[extension]\nname = 'sample'\nversion = '1.0.0'\nentry = 'main.lua'\napi = 1\n",
		}
		for i := range s.count(n) {
			name := fmt.Sprint("rules", i)
			f[name+".lua"] = luaDialect.module(i)
			f[name+"_test.lua"] = fmt.Sprintf("return { loads = function() assert(#require(%q) > 0) end }\n", name)
			f["main.lua"] += fmt.Sprintf("require(%q)\n", name)
			f["airsl.toml"] += fmt.Sprintf("[[hook]]\non = ['git:pre-commit', 'claude:Stop']\nscript = '%s.lua'\n", name)
		}
		return f
	}}
}

// timeCommands prints a table of the commands other than run, on projects of three sizes.
func (w *workspace) timeCommands(out io.Writer, filter *regexp.Regexp, shrink int) error {
	rounds, titled := max(9/shrink, 1), false
	for _, line := range []string{
		"check .", "test .", "caps main.lua", "bundle main.lua -o ../bundle.lua", "install", "uninstall",
		"install --check", "hook git:pre-commit", "doctor --config airsl.toml", "list", "exec true",
		"ext doctor .", "ext fire . ping --event ping", "doctor", "lua setup ..",
	} {
		if !filter.MatchString("airsl " + line) {
			continue
		}
		cells := []string{"`airsl " + line + "`"}
		for _, modules := range []int{1, 10, 100} {
			folder, err := w.materialize(luaProject(modules), shrink)
			if err != nil {
				return err
			}
			r := &runner{argv: append([]string{w.airsl}, strings.Fields(line)...)}
			if _, err := output(w.command(folder, w.airsl, "install")); err != nil {
				return err
			}
			for range rounds {
				if undo, ok := map[string]string{"install": "uninstall", "uninstall": "install"}[line]; ok {
					if _, err := output(w.command(folder, w.airsl, undo)); err != nil {
						return err
					}
				}
				got, spent, err := w.run(folder, r.argv)
				if err != nil {
					return err
				}
				if got.code != 0 {
					return fmt.Errorf("airsl %s: %v", line, got)
				}
				r.costs = append(r.costs, spent)
			}
			cells = append(cells, milliseconds(r))
		}
		if !titled {
			titled = true
			fmt.Fprint(out, "\n### Commands\n\nA module has 150 lines, a test and a hook entry.\n\n")
			printHeader(out, 1, "command", "1 module", "10 modules", "100 modules")
		}
		printRow(out, cells...)
	}
	return nil
}
