// Package credentials finds the files in a work tree that a program gets only by a grant of its own.
package credentials

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/lib/secrets"
	"airsl/internal/paths"
	"airsl/internal/toolchain"
)

// InFolder returns the real paths of the files and folders below dir that hold credentials, by
// their names, and that git does not track. What is committed is no secret from a hook.
func InFolder(dir string) []string {
	var found []string
	_ = filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error { // what can't be listed has no name to go by
		switch {
		case err != nil || file == dir:
		case entry.IsDir() && isPassedOver(file):
			return fs.SkipDir
		case secrets.IsCredentialName(strings.ToLower(entry.Name()), entry.IsDir()) || !entry.IsDir() && mayHoldLogin(strings.ToLower(file)):
			if real, _ := paths.Real(file); paths.Within(real, dir) && real != dir {
				found = append(found, real)
			}
			if entry.IsDir() {
				return fs.SkipDir
			}
		}
		return nil
	})
	if len(found) == 0 {
		return nil
	}
	tracked := git.TrackedBelow(dir, found)
	return slices.DeleteFunc(found, func(file string) bool { return slices.Contains(tracked, paths.Relative(dir, file)) })
}

// AreAt reports whether the file at a path from the top of a project holds credentials, by its name or a folder's.
func AreAt(file string) bool {
	return secrets.IsCredentialPath(file) || mayHoldLogin("/"+strings.ToLower(file))
}

// isPassedOver reports whether a folder is git's, holds packages, or holds samples for tests.
func isPassedOver(dir string) bool {
	name := filepath.Base(dir)
	isCache := paths.Exists(dir + "/CACHEDIR.TAG")
	isPackages := toolchain.IsDependencyFolder(dir) && name != ".terraform" // which has a copy of the state
	return slices.Contains([]string{".git", "testdata", "fixtures"}, name) || isCache || isPackages
}

// loginSettings are how the paths of settings end in which tools keep a token or a password. Projects often commit
// them without one, so protect-files lets an agent read them. One that is left out of git is left out for its login.
var loginSettings = [...]string{
	"/.npmrc", "/.yarnrc", "/.yarnrc.yml", "/.bunfig.toml", "/bunfig.toml", "/.pypirc", "/pip.conf", "/auth.toml", "/auth.json",
	"/.cargo/credentials", "/credentials.toml", "/.bundle/config", "/.gem/credentials", "/nuget.config",
	"/gradle.properties", "/local.properties", "/key.properties", "/keystore.properties", "/.m2/settings.xml", "/.mvn/settings.xml",
	"/.docker/config.json", "/.dockercfg", "/kubeconfig", ".kubeconfig",
	"/.terraformrc", ".tfvars", ".tfvars.json", ".tfstate.backup", "/.vault-token", "/.vault_pass", "/.vault_password",
	"/.my.cnf", "/.s3cfg", "/.boto", "/rclone.conf", "/.htpasswd", "/.sentryclirc", "/sentry.properties", "/.secrets",
	"/.mcp.json", "/mcp.json", "/settings.local.json", "/local.settings.json", "/mise.local.toml", "/.mise.local.toml",
	"/config/database.yml", "/local_settings.py", "/wp-config.php", "/appsettings.development.json", "/appsettings.local.json",
}

// mayHoldLogin takes a path in lower case.
func mayHoldLogin(file string) bool {
	return slices.ContainsFunc(loginSettings[:], func(ending string) bool { return strings.HasSuffix(file, ending) })
}
