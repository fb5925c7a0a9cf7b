package hostmods

var httpModule = Module{Name: "http"}
