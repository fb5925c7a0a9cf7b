package hostmods

var hashModule = Module{Name: "hash"}
