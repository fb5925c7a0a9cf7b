package applet

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"

	"airsl/internal/lib/filetype"
	"airsl/internal/runner/config/precommit"
	"airsl/internal/term"
)

// An outline is what the meta hooks know of a config.
type outline struct {
	Scope precommit.Scope
	Hooks []hookOutline
}

type hookOutline struct {
	ID    string
	Scope precommit.Scope
	Types filetype.Selector
	// NeedsNoFile says that the hook is of use even if no file suits it.
	NeedsNoFile bool
}

// Meta returns the command of a meta hook, in a config with that scope and these hooks.
func Meta(id string, scope precommit.Scope, hooks []precommit.Hook) []string {
	if id == precommit.Identity {
		return command(id, "")
	}
	o := outline{Scope: scope}
	for _, h := range hooks {
		o.Hooks = append(o.Hooks, hookOutline{h.ID, h.Scope, h.Types, h.AlwaysRun || h.Language == precommit.Fail})
	}
	text, _ := json.Marshal(o) // Each of its types can be encoded.
	return command(id, string(text))
}

// checkConfig runs one of the two meta hooks that hold a config against the tracked files.
func checkConfig(out io.Writer, id, setting string) (passes bool, err error) {
	var o outline
	if err := json.Unmarshal([]byte(setting), &o); err != nil {
		return false, err
	}
	files, err := trackedFiles()
	if err != nil {
		return false, err
	}
	var faults []string
	if id == precommit.CheckHooksApply {
		faults, err = o.idleHooks(files)
	} else {
		faults, err = o.idleExcludes(files)
	}
	for _, fault := range faults {
		fmt.Fprintln(out, fault)
	}
	return len(faults) == 0, err
}

func trackedFiles() (files []filetype.File, err error) {
	list := exec.Command("git", "ls-files", "-z")
	list.Stderr = os.Stderr
	names, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("git ls-files: %w", err)
	}
	for name := range strings.SplitSeq(string(names), "\x00") {
		if info, err := os.Lstat(name); err == nil {
			content := sync.OnceValues(func() ([]byte, error) { return filetype.ReadHead(name) })
			files = append(files, filetype.File{Path: name, Mode: info.Mode(), Content: content})
		}
	}
	return files, nil
}

func (o outline) idleHooks(files []filetype.File) (faults []string, err error) {
	for _, h := range o.Hooks {
		if h.NeedsNoFile {
			continue
		}
		applies, err := anyFile(files, h.Types, o.Scope, h.Scope)
		if err != nil {
			return nil, err
		}
		if !applies {
			faults = append(faults, h.ID+" does not apply to this repository")
		}
	}
	return faults, nil
}

func (o outline) idleExcludes(files []filetype.File) (faults []string, err error) {
	// check notes an "exclude" that matches none of the files that the rest would take.
	check := func(owner, exclude string, types filetype.Selector, rest ...precommit.Scope) error {
		if exclude == precommit.NoPath {
			return nil
		}
		hasEffect, err := anyFile(files, types, append(rest, only(exclude))...)
		if !hasEffect {
			faults = append(faults, fmt.Sprintf("The exclude pattern %s for %s does not match any files", term.Show(exclude), owner))
		}
		return err
	}
	if err := check("the whole config", o.Scope.Exclude, filetype.Selector{}); err != nil {
		return nil, err
	}
	for _, h := range o.Hooks {
		if err := check(h.ID, h.Scope.Exclude, h.Types, o.Scope, only(h.Scope.Files)); err != nil {
			return nil, err
		}
	}
	return faults, nil
}

func only(pattern string) precommit.Scope {
	return precommit.Scope{Files: pattern, Exclude: precommit.NoPath}
}

func anyFile(files []filetype.File, types filetype.Selector, scopes ...precommit.Scope) (bool, error) {
	for _, f := range files {
		if takes, err := precommit.Takes(f, types, scopes...); takes || err != nil {
			return takes, err
		}
	}
	return false, nil
}
