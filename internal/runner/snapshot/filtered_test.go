package snapshot

import (
	"testing"

	"airsl/internal/need"
)

func TestAFilteredFileIsAsStagedOrCommitted(t *testing.T) {
	p := newProject(t, `git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'
		echo 'secret* filter=rot' >.gitattributes; echo first >secret; echo removed >secret2`)
	first := p.sh("git rev-parse HEAD")
	p.sh("echo staged >secret; git add secret; echo unstaged >secret; rm secret2")
	p.event(Content{})
	p.expect("cat secret secret2", "staged removed")
	p.event(Content{Commit: first})
	p.expect("cat secret secret2", "first removed")
	p.event(Content{OnDisk: true})
	p.expect("cat secret*", "unstaged")
}

func TestAnLFSFileIsAsStagedAndIsNeverDownloaded(t *testing.T) {
	need.Program(t, "git-lfs")
	p := newProject(t, `git lfs install --skip-repo; git lfs track '*.bin'; echo first >a.bin`)
	first := p.sh("git rev-parse HEAD")
	p.sh("rm -r .git/lfs/objects; echo staged >a.bin; git add a.bin; echo unstaged >a.bin")
	p.event(Content{})
	p.expect("cat a.bin", "staged")
	p.event(Content{Commit: first})
	p.expect("tail -1 a.bin", "size 6")
}

func TestASubmoduleIsAtTheCommitThatIsStaged(t *testing.T) {
	p := newProject(t, `git config --global protocol.file.allow always
		commit() { echo $1 >version; git add .; git commit -qm $1; }
		git init -q ../inner; (cd ../inner; commit inner)
		git init -q ../lib; (cd ../lib; git submodule add -q "$PWD/../inner"; touch old; commit one; rm old; touch new; commit two)
		git submodule add -q "$PWD/../lib"; git submodule update -q --init --recursive`)
	p.sh("cd lib; git checkout -q HEAD~; echo edited >inner/version")
	const show = "cat lib/version lib/inner/version; ls lib"
	p.event(Content{})
	p.expect(show, "two inner inner new version")
	p.event(Content{OnDisk: true})
	p.expect(show, "one edited inner old version")

	// A commit that was never fetched leaves only the working files to go by.
	p.sh("git update-index --cacheinfo 160000,$(git rev-parse HEAD),lib")
	p.event(Content{})
	p.expect(show, "one edited inner old version")
}
