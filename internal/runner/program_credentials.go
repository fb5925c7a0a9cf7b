package runner

import (
	"context"
	"os"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/child"
	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/credentials"
	"airsl/internal/runner/resolve"
	"airsl/internal/runner/undo"
)

// withholdCredentials takes the credentials out of what a program in the work tree reads by default.
func (p program) withholdCredentials(ctx context.Context, cmd *child.Command) error {
	if cmd.Grants.All(grants.Read) {
		return nil
	}
	withheld := slices.DeleteFunc(p.privateFiles(), p.job.isGranted)
	configs := slices.DeleteFunc(p.Repo.CredentialFiles(), p.job.isGranted)
	cmd.Grants = cmd.Grants.Withhold(slices.Concat(withheld, configs))
	if len(configs) == 0 || p.checkout == nil {
		return nil
	}
	dir, err := p.files.NewFolder()
	if err != nil {
		return err
	}
	variables, err := p.checkout.WithoutCredentials(ctx, dir, configs)
	cmd.Env = withoutGitConfig(cmd.Env)
	cmd.Set = append(variables, cmd.Set...)
	cmd.Readable = append(cmd.Readable, dir)
	return err
}

// privateFiles returns the project's files of credentials, and the journals that may have old copies of them.
func (p program) privateFiles() (places []string) {
	isBare := p.checkout != nil && p.Repo.WorkTree == ""
	for _, dir := range [...]string{p.Root, p.job.Base} {
		isReadable := paths.Within(dir, p.Root) && p.job.Policy.Grants.Allows(grants.Read, dir)
		if isReadable && !isBare && !p.job.InWorkTree { // that key asks for the whole work tree
			places = credentials.InFolder(dir)
			break
		}
	}
	if p.checkout == nil {
		return places
	}
	gitDirs := []string{p.Repo.CommonDir}
	linked, _ := os.ReadDir(p.Repo.CommonDir + "/worktrees") // most repositories have none
	for _, entry := range linked {
		gitDirs = append(gitDirs, p.Repo.CommonDir+"/worktrees/"+entry.Name())
	}
	for _, gitDir := range gitDirs {
		if journal := undo.FolderIn(gitDir); paths.Exists(journal) {
			places = append(places, journal)
		}
	}
	return places
}

// isGranted reports whether one of the entry's own read or write grants covers a real path.
func (j *job) isGranted(path string) bool {
	return slices.ContainsFunc(j.Targets, func(target resolve.Target) bool {
		isGrant := target.Is(grants.Read) || target.Is(grants.Write)
		return isGrant && target.Real != "" && paths.Within(path, target.Real)
	})
}

// withoutGitConfig drops the variables that give git settings, or files of them.
func withoutGitConfig(environ []string) []string {
	return slices.DeleteFunc(environ, func(entry string) bool { return strings.HasPrefix(entry, "GIT_CONFIG") })
}

// isGitConfig reports whether a real path is a config file of git's, of which a program gets a stand-in.
func (w workspace) isGitConfig(path string) bool {
	return slices.Contains(git.UserConfigFiles(), path) || path == "/etc/gitconfig" || path == w.Repo.CommonDir+"/config"
}
