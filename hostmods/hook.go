package hostmods

var hookModule = Module{Name: "hook"}

// HookIO is the host that called the script, and the standard streams.
type HookIO struct{}
