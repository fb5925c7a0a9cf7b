package hostmods

var embedModule = Module{Name: "embed"}

// EmbedSource is where embedded files come from.
type EmbedSource struct{}
