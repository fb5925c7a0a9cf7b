package hostmods

var pathModule = Module{Name: "path"}
