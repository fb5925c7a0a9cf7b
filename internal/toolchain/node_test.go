package toolchain

import "testing"

func TestAMovedNodePathStaysText(t *testing.T) {
	const script = "#!/bin/sh\n  export NODE_PATH=\"/a:/b:$NODE_PATH\"\nexec node /a\n"
	const want = "#!/bin/sh\n  export NODE_PATH=\"/\\$x\\\"/a:/\\$x\\\"/b:$NODE_PATH\"\nexec node /a\n"
	if got := MoveNodePath([]byte(script), func(folder string) string { return `/$x"` + folder }); string(got) != want {
		t.Errorf("got %q", got)
	}
}
