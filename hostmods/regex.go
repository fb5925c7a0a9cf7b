package hostmods

var regexModule = Module{Name: "regex"}
