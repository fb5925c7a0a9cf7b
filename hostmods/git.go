package hostmods

var gitModule = Module{Name: "git"}
