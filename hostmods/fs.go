package hostmods

var fsModule = Module{Name: "fs"}
