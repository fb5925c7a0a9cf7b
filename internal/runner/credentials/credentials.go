// Package credentials finds the files in a work tree that a program gets only by a grant of its own.
package credentials

import (
	"io/fs"
	"os"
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
func InFolder(dir string) (private []string) {
	for folders := []string{dir}; len(folders) > 0; {
		var found, markers []string
		for _, folder := range folders {
			moreFound, moreMarkers := search(dir, folder)
			found, markers = append(found, moreFound...), append(markers, moreMarkers...)
		}
		if len(found)+len(markers) == 0 {
			break
		}
		tracked, err := git.TrackedBelow(dir, slices.Concat(found, markers))
		for _, name := range PassingForTracked(dir, tracked) {
			private = append(private, paths.Join(dir, name))
		}
		isTracked := func(file string) bool { // A folder is listed only as a submodule, which says nothing of its files.
			return slices.Contains(tracked, paths.Relative(dir, file)) && !paths.IsFolder(file)
		}
		private = append(private, slices.DeleteFunc(found, isTracked)...)
		folders = nil
		nested, nestedErr := git.TrackedByNested(dir, markers)
		pulled, isUnknown := slices.Concat(tracked, nested), err != nil || nestedErr != nil
		for _, marker := range markers {
			if isUnknown || slices.Contains(pulled, paths.Relative(dir, marker)) { // A pull can put one in any folder.
				folders = append(folders, filepath.Dir(marker))
			}
		}
	}
	return private
}

// search returns the credentials in a folder at or below dir, and the markers of the folders that it passed over.
func search(dir, folder string) (found, markers []string) {
	_ = filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error { // what can't be listed has no name to go by
		switch {
		case err != nil || file == folder:
		case entry.IsDir() && isPassedOver(entry.Name()):
			return fs.SkipDir
		case secrets.IsCredentialName(strings.ToLower(entry.Name()), entry.IsDir()) || !entry.IsDir() && mayHoldLogin(strings.ToLower(file)):
			if real, _ := paths.Real(file); paths.Within(real, dir) && real != dir {
				found = append(found, real)
			}
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
			if marker := markerOf(file); marker != "" {
				markers = append(markers, marker)
				return fs.SkipDir
			}
		}
		return nil
	})
	return found, markers
}

// AreAt reports whether the file at a path from the top of a project holds credentials, by its name or a folder's.
func AreAt(file string) bool {
	return secrets.IsCredentialPath(file) || mayHoldLogin("/"+strings.ToLower(file))
}

// PassingForTracked returns those of the tracked files, by their paths from dir, that may hold the user's
// own credentials. In a sparse checkout a pull can make git track such a file, so only what is staged is no secret.
func PassingForTracked(dir string, tracked []string) []string {
	if len(tracked) == 0 || !git.IsSparse(dir) {
		return nil
	}
	suspects := slices.DeleteFunc(slices.Clone(tracked), func(name string) bool { return !AreAt(name) })
	return git.UnstagedAmong(dir, suspects)
}

// isPassedOver reports whether a folder of that name is git's, holds packages, or holds samples for tests.
func isPassedOver(name string) bool {
	return slices.Contains([]string{".git", "node_modules", "testdata", "fixtures"}, name)
}

// markerOf returns the regular file that marks a folder as a cache or a virtual environment, or "".
func markerOf(dir string) string {
	for _, name := range toolchain.FolderMarkers {
		marker := dir + "/" + name
		if info, err := os.Lstat(marker); err == nil && info.Mode().IsRegular() {
			return marker
		}
	}
	return ""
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
