package hostmods

var globModule = Module{Name: "glob"}
