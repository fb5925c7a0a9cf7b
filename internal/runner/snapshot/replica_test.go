package snapshot

import "testing"

func TestTheGitFolderHasTheRulesOfHooks(t *testing.T) {
	p := newProject(t, `git config hooks.allownonascii true; git config hooks.chatToken SECRET
		git config secrets.patterns one; git config --global secrets.patterns two`)
	p.event(Content{})
	p.expect("git config hooks.allownonascii; git config --get-all secrets.patterns; ! grep -r SECRET .git", "true two one")
}

func TestAPartialCloneFetchesOnce(t *testing.T) {
	p := newProject(t, "git config uploadpack.allowFilter true; for n in 1 2 3 4; do echo $n >$n; done")
	p.sh("git clone -q --no-checkout --filter=blob:none file://$PWD ../partial")
	p.root += "/../partial"
	p.root = p.sh("pwd -P")
	p.event(Content{Commit: p.sh("git rev-parse HEAD")})
	p.expect("cat 1 2 3 4", "1 2 3 4")
	if packs := p.sh("ls .git/objects/pack | grep -c promisor"); packs != "2" {
		t.Errorf("the clone and its fetches left %s packs, want 2", packs)
	}
}

func TestNothingLastsInTheGitFolder(t *testing.T) {
	const state = "find .git -type f ! -name index -links 1 -perm -u+r ! -perm -u+x | sort | xargs cksum; find .git ! -type f -printf '%p %y %m\\n' | sort"
	for _, tampering := range []string{
		"sed -i s/true/TRUE/ .git/config", "echo x >.git/packed-refs", "mkdir .git/hooks; touch .git/hooks/pre-commit",
		"ln .git/config ../held", "chmod 0 .git/HEAD .git/refs", "chmod 500 .git", "mv .git/config ../moved; ln -s ../../moved .git/config",
		"mv .git/info ../moved; ln -s ../../moved .git/info", "mv .git ../moved; ln -s ../moved .git", "rm .git/HEAD; mkdir .git/HEAD",
	} {
		p := newProject(t, "echo text >a")
		s := p.event(Content{})
		want := p.inside(state)
		p.inside(tampering)
		p.must(s.Restore(t.Context()))
		if got := p.inside(state); got != want {
			t.Errorf("after %s\n got: %s\nwant: %s", tampering, got, want)
		}
	}
}
