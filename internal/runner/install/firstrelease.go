package install

import (
	"airsl/internal/hosts"
	"airsl/internal/paths"
)

// The first release wrote one "airsl run" command for each hook. Those keep working.
// Install and uninstall must recognize them, to replace or remove them.

// firstTag returns the start of each command that it wrote for this config.
func (d Destination) firstTag(host hosts.Name) string {
	path := d.Absolute(d.name)
	inGitDir := d.Repo.CommonDir != "" && paths.Within(path, d.Repo.CommonDir)
	isInSharedHook := host == hosts.Git && d.sharesHooks()
	if path != d.name && !inGitDir && !isInSharedHook {
		path = "./" + d.name
	}
	return "AIRSL_INSTALLED_FROM=" + quote(path) + " "
}
