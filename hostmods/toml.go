package hostmods

var tomlModule = Module{Name: "toml"}
