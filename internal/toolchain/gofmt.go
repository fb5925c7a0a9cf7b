package toolchain

// gofmt stands apart from Go's other tools, since it reads no module and no setting.
var gofmt = ecosystem{tools: []tool{{names: []string{"gofmt"}}}}
