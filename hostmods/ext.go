package hostmods

var extModule = Module{Name: "ext"}

// Extension is the state of a script that runs as an extension.
type Extension struct{}
