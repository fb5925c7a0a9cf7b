package hostmods

var procModule = Module{Name: "proc"}

// ProcSupport is what starting a child takes.
type ProcSupport struct{}
