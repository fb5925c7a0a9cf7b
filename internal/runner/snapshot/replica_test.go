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
