package hostmods

var envModule = Module{Name: "env"}
