package hostmods

var jsonModule = Module{Name: "json"}
