package hostmods

var timeModule = Module{Name: "time"}
