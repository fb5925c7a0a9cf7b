package agents

import (
	"testing"

	"airsl/internal/hosts"
)

func TestProgramsWorkInsideCodexsSandbox(t *testing.T) {
	forAgent(t, hosts.Codex, func(t *testing.T, p *project) {
		p.sandboxed = true
		p.write("sub/a.go", "package   a\n")
		p.write("secret", "")
		r := p.turn("go",
			p.run("airsl exec --allow-read sub --allow-write sub --allow-exec gofmt sh -c 'gofmt -w sub/a.go; mkdir sub/made; cat secret || mkdir sub/refused'"),
			p.run("airsl doctor --allow-exec sh"),
		)
		r.wantFiles(true, "sub/made", "sub/refused")
		r.wantTold(true, "partial: Landlock", "no warden (process_vm_readv")
		if formatted := p.sh("cat sub/a.go"); formatted != "package a\n" {
			t.Errorf("gofmt left %q", formatted)
		}
	})
}
