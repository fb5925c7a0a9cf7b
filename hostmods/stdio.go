package hostmods

var stdioModule = Module{Name: "stdio"}
