package kernel

import (
	"os"
	"testing"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/toolchain"
)

// withRepositories adds the files that make each of dirs a git folder.
func withRepositories(files map[string]string, dirs ...string) map[string]string {
	for _, dir := range dirs {
		files[dir+"/HEAD"], files[dir+"/objects/pack/x"], files[dir+"/objects/info/x"] = "", "", ""
	}
	return files
}

func TestACheckoutsOwnGitFilesOpenNothingOutside(t *testing.T) {
	const settings = "[init]\ntemplateDir = ~/private\n[core]\nexcludesFile = ~/private/key\n[include]\npath = ~/private/key\n"
	const alternates = "$DIR/home/private/.git/objects\n"
	for name, c := range map[string]struct {
		dir    string
		files  map[string]string
		isOpen bool
	}{
		"a committed config":    {"repo/bare", map[string]string{"repo/bare/config": settings}, false},
		"committed alternates":  {"repo/bare", map[string]string{"repo/bare/objects/info/alternates": alternates}, false},
		"a committed commondir": {"repo/bare", map[string]string{"repo/bare/commondir": "$DIR/home/private/.git\n"}, false},
		"a nested config":       {"repo/nested", map[string]string{"repo/nested/.git/config": settings}, false},
		"a gitdir file":         {"repo/package", map[string]string{"repo/package/.git": "gitdir: $DIR/home/private/.git\n"}, false},
		"a checked-out include": {"repo", map[string]string{"repo/.git/config": "[include]\npath = ../shared\n", "repo/shared": settings}, false},
		"an include of a link":  {"repo", map[string]string{"repo/.git/config": "[include]\npath = ../link\n"}, false},
		"the repository's own":  {"repo", map[string]string{"repo/.git/config": settings}, true},
		"its own alternates":    {"repo", map[string]string{"repo/.git/objects/info/alternates": alternates}, true},
		"a submodule's":         {"repo/module", map[string]string{"repo/module/.git": "gitdir: ../.git/modules/m\n", "repo/.git/modules/m/config": settings}, true},
		"another repository's worktree": {"repo/tree", map[string]string{
			"repo/tree/.git":                       "gitdir: $DIR/home/private/.git/worktrees/t\n",
			"home/private/.git/worktrees/t/HEAD":   "",
			"home/private/.git/worktrees/t/gitdir": "$DIR/repo/tree/.git\n", "home/private/.git/worktrees/t/commondir": "../..\n",
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["home/private/key"] = ""
			dir := scratch(t, withRepositories(c.files, "repo/.git", "repo/.git/modules/m", "repo/bare", "repo/nested/.git", "home/private/.git"))
			if err := os.Symlink(dir+"/home/private/key", dir+"/repo/link"); err != nil {
				t.Fatal(err)
			}
			t.Chdir(dir + "/" + c.dir)
			t.Setenv("HOME", dir+"/home")
			layer := planFor(t, grants.Request{Exec: []string{"git"}}).Child(true)
			rights := rightsOn(layer, dir+"/home/private/key") | rightsOn(layer, dir+"/home/private/.git/objects/pack/x")
			if (rights != 0) != c.isOpen {
				t.Errorf("git may %q in the home folder", rights.Names())
			}
		})
	}
}

func TestGitsRulesComeFromTheRepositoryGiven(t *testing.T) {
	dir := scratch(t, withRepositories(map[string]string{}, "repo/.git", "other/.git"))
	set := resolve(t, grants.Request{Exec: []string{"git"}})
	surveyor := NewSurveyor(toolchain.Location{Dir: dir + "/repo"}, git.At(dir+"/repo")).In(toolchain.Location{Dir: dir + "/other"})
	layer := NewPlan(set, Auto, current, surveyor.Survey(set)).Child(true)
	if rightsOn(layer, dir+"/repo/.git/HEAD") == 0 || rightsOn(layer, dir+"/other/.git/HEAD") != 0 {
		t.Errorf("got %v", layer.Rules)
	}
}

func TestAProgramOfTheCheckoutIsNotTakenForGit(t *testing.T) {
	dir := scratch(t, withRepositories(map[string]string{
		"repo/tools/bin/git": "", "repo/tools/etc/gitconfig": "[init]\ntemplateDir = ~/private\n", "repo/.env": "", "home/private/key": "",
	}, "repo/.git"))
	t.Chdir(dir + "/repo")
	t.Setenv("HOME", dir+"/home")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "")
	layer := planFor(t, grants.Request{Exec: []string{"./tools/bin/git"}}).Child(true)
	for _, name := range []string{"home/private/key", "repo/.env"} {
		if rights := rightsOn(layer, dir+"/"+name); rights != 0 {
			t.Errorf("it may %q %s", rights.Names(), name)
		}
	}
}
