package hostmods

var shellModule = Module{Name: "shell"}
