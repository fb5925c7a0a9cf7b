package config

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"airsl/grants"
	"airsl/internal/paths"
	"airsl/internal/term"
	"airsl/preset"
)

// Check looks for the mistakes that Load lets through: those that depend on this machine's files.
func (c Config) Check() error {
	for _, h := range c.Hooks {
		if err := c.CheckHook(h); err != nil {
			return c.Fault(h, err)
		}
	}
	return nil
}

// CheckHook is Check for one hook.
func (c Config) CheckHook(h Hook) error {
	if h.Kind == Script {
		if err := checkScript(paths.Join(c.CodeFolder(h), h.Script)); err != nil {
			return err
		}
	}
	if dir := paths.Join(c.HomeOf(h), h.Dir); h.Dir != "" && !paths.IsFolder(dir) {
		return fmt.Errorf("dir: %s is not a folder", term.Quote(dir))
	}
	_, err := c.Policy(h)
	return err
}

// Policy resolves the policy that a hook's own keys describe. A run adds what every hook holds.
func (c Config) Policy(h Hook) (preset.Policy, error) {
	if h.Kind == Tool { // A run spells out a tool's own places, such as $GOROOT.
		h.Spec.Read = slices.DeleteFunc(slices.Clone(h.Spec.Read), func(path string) bool { return strings.HasPrefix(path, "$") })
	}
	return h.Spec.ResolveFrom(grants.Origin{Dir: c.HomeOf(h), ScriptDir: c.HomeOf(h)})
}

func checkScript(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("script %s: %w", term.Quote(path), errors.Unwrap(err))
	}
	defer file.Close()
	firstLine, err := bufio.NewReader(file).ReadSlice('\n')
	if errors.Is(err, syscall.EISDIR) {
		return fmt.Errorf("script %s is a folder", term.Quote(path))
	}
	shebang, hasShebang := strings.CutPrefix(string(firstLine), "#!")
	namesAnother := hasShebang && !strings.Contains(shebang, "airsl") && !strings.Contains(shebang, "lua")
	ext := filepath.Ext(path)
	if ext != ".lua" && (namesAnother || slices.Contains([]string{".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl"}, ext)) {
		return fmt.Errorf(`script %s is not Lua; start any other program with "run"`, term.Quote(path))
	}
	return nil
}

// Warnings lists what is allowed in a hook, but is likely a mistake.
func (h Hook) Warnings() (warnings []string) {
	switch {
	case h.Obstacle == ErrNotFetched.Error():
		warnings = append(warnings, "its repository has not been fetched yet, so its command and files can't be shown")
	case h.Kind == Unavailable:
		warnings = append(warnings, "it fails whenever it should run: "+strings.ReplaceAll(h.Obstacle, "\n ", ";"))
	}
	if len(h.On) == 0 && !h.FollowsPreCommit() {
		warnings = append(warnings, "it runs on no event")
	}
	for _, event := range h.On {
		if !event.isKnown() {
			warnings = append(warnings, fmt.Sprintf(`%q is not an event that airsl knows, so its kind is "other"%s`, event, term.DidYouMean(event.Name, event.Host.Events())))
		}
	}
	return warnings
}
