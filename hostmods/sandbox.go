package hostmods

var sandboxModule = Module{Name: "sandbox"}
