package hostmods

import (
	"fmt"

	"airsl/internal/hosts"
	"airsl/internal/lua"
)

var hookModule = Module{Name: "hook"}

// HookIO is the host that called the script, and the standard streams.
type HookIO struct {
	Exchange *hosts.Exchange
}

// Verdict is the reason with which a verdict halts the script.
type Verdict struct{ hosts.Verdict }

// Error describes the verdict as the call that gave it.
func (v *Verdict) Error() string {
	if v.Decision == hosts.Exit {
		return fmt.Sprintf("hook.exit(%d)", v.Code)
	}
	return fmt.Sprintf("hook.%s(%q)", v.Decision, v.Text)
}

// setIfAny leaves a field nil in place of an empty string.
func setIfAny(record *lua.Table, name, value string) {
	if value != "" {
		record.SetField(name, lua.String(value))
	}
}
