package hostmods

var yamlModule = Module{Name: "yaml"}
