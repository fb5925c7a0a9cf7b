package toolchain

import (
	"slices"

	"airsl/internal/paths"
)

// SystemFolders hold programs and libraries. /usr and /usr/local are not taken
// whole, because people keep projects and secrets in their src and etc.
var SystemFolders = [...]string{
	"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/usr/include",
	"/usr/local/bin", "/usr/local/sbin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec",
	"/usr/local/share", "/usr/local/include", "/nix/store",
}

// UnmergedFolders are links into /usr on most systems.
var UnmergedFolders = [...]string{"/bin", "/sbin", "/lib", "/lib64"}

func inSystemFolder(path string) bool {
	holdsIt := func(folder string) bool { return paths.Within(path, folder) }
	return slices.ContainsFunc(SystemFolders[:], holdsIt) || slices.ContainsFunc(UnmergedFolders[:], holdsIt)
}

// SystemSettings returns the files that Linux distributions move from a runtime to /etc.
func SystemSettings() []string { return append(javaSettings(), pythonSettings()...) }

// system is the programs that no project installs, and that need nothing.
var system = ecosystem{
	tools: []tool{
		{names: []string{"sh", "bash", "dash", "zsh", "ksh", "fish"}, role: shell},
		{names: []string{"env", "xargs", "timeout", "nice", "time", "find", "nohup", "mise", "asdf"}, role: wrapper},
		{names: []string{"make", "gmake"}, role: taskRunner},
		{names: []string{
			"git", "git-lfs", "airsl", "awk", "gawk", "sed", "grep", "egrep", "fgrep", "diff", "cmp", "patch", "jq",
			"cat", "echo", "printf", "true", "false", "test", "[", "sleep", "date", "printenv", "pwd", "id", "uname",
			"ls", "cp", "mv", "rm", "ln", "mkdir", "rmdir", "touch", "chmod", "stat", "file", "mktemp", "du", "dd",
			"head", "tail", "sort", "uniq", "cut", "tr", "wc", "tee", "basename", "dirname", "realpath", "readlink",
			"sha256sum", "tar", "gzip", "curl", "wget", "ssh", "gpg", "openssl", "sudo", "docker", "podman",
			"cc", "gcc", "g++", "clang", "ld", "perl", "ruby", "php", "lua",
		}},
	},
	caches: []string{"XDG_CACHE_HOME=$CACHE", "GIT_OPTIONAL_LOCKS=0"},
	habits: systemHabits,
}

func systemHabits() habits {
	credentials := below(home(), ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".git-credentials", ".pgpass", ".vault-token")
	return habits{
		// A git that obeys this file may read it. Other tools look there for a list of ignored files.
		probes:      []string{"/etc/gitconfig"},
		credentials: append(credentials, below(configHome(), "git/credentials", "gh/hosts.yml", "gcloud")...),
		logins:      below(home(), ".netrc", ".docker/config.json"),
	}
}
