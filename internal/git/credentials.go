package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// isCredential reports whether a setting may be one, or hold one.
func (s Setting) isCredential() bool {
	_, subsection, name := s.parts()
	hasLogin := withoutCredentials(subsection) != subsection || withoutCredentials(s.Value) != s.Value
	isNamedSo := slices.ContainsFunc([]string{"token", "pass", "secret", "apikey", "api-key", "oauth", "extraheader"}, func(word string) bool {
		return strings.Contains(name, word)
	})
	isInlineHelper := name == "helper" && strings.Contains(s.Value, "password")
	isProxyLogin := name == "proxy" && strings.Contains(s.Value, "@")
	valueSaysSo := hasLogin || isInlineHelper || isProxyLogin
	return isNamedSo || name == "auth" || valueSaysSo
}

// CredentialFiles returns the real paths of the config files that hold a credential: those that
// git reads in r, and those of its submodules.
func (r Repo) CredentialFiles() (files []string) {
	for _, file := range append(LoadConfig(r).Sources, configsBelow(r.CommonDir+"/modules")...) {
		for key, value := range parse(paths.ReadText(file)) {
			if (Setting{key, value}).isCredential() {
				files = append(files, realPath(file))
				break
			}
		}
	}
	return files
}

// configsBelow returns the config files of the git folders in a folder of submodules.
func configsBelow(modules string) (files []string) {
	_ = filepath.WalkDir(modules, func(dir string, entry fs.DirEntry, err error) error { // most repositories have none
		if err != nil || !entry.IsDir() || !isGitDir(dir) {
			return nil
		}
		files = append(append(files, dir+"/config"), configsBelow(dir+"/modules")...)
		return fs.SkipDir
	})
	return files
}

// WithoutCredentials writes in the empty folder dir what git needs in order to work while it
// can't read the withheld config files. It returns the variables that lead git there.
func (c *Checkout) WithoutCredentials(ctx context.Context, dir string, withheld []string) ([]string, error) {
	listing, err := c.git.output(ctx, "", "config", "--list", "-z", "--show-scope", "--show-origin")
	if err != nil {
		return nil, err
	}
	var personal, local Settings
	isLocalWithheld := false
	for fields := splitNUL(listing); len(fields) >= 3; fields = fields[3:] {
		scope, origin, setting := fields[0], strings.TrimPrefix(fields[1], "file:"), parseSetting(fields[2])
		isLocal := scope == "local" || scope == "worktree"
		if isLocal && !isLocalWithheld {
			isLocalWithheld = slices.Contains(withheld, realPath(paths.Join(c.git.dir, origin)))
		}
		if strings.HasSuffix(setting.Key, "url") {
			setting.Value = withoutCredentials(setting.Value)
		}
		leadsToAFile := strings.HasPrefix(setting.Key, "include") || setting.Key == "extensions.worktreeconfig"
		switch {
		case setting.isCredential() || leadsToAFile:
		case isLocal:
			local = append(local, setting)
		default:
			personal = append(personal, setting)
		}
	}
	variables := []string{"GIT_CONFIG_GLOBAL=" + dir + "/personal", "GIT_CONFIG_NOSYSTEM=1"}
	errs := []error{os.WriteFile(dir+"/personal", []byte(personal.text()), 0o600)}
	if isLocalWithheld { // No variable moves that one file, so all else that is beside it gets a link.
		common := dir + "/common"
		variables = append(variables, "GIT_COMMON_DIR="+common)
		entries, err := os.ReadDir(c.Repo.CommonDir)
		errs = append(errs, err, os.Mkdir(common, 0o700), os.WriteFile(common+"/config", []byte(local.text()), 0o600))
		for _, entry := range entries {
			if name := entry.Name(); name != "config" {
				errs = append(errs, os.Symlink(c.Repo.CommonDir+"/"+name, common+"/"+name))
			}
		}
	}
	return variables, errors.Join(errs...)
}
