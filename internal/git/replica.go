package git

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// A Replica is what a git folder needs to answer as the real one does. It borrows the real
// objects, and has its own copy of all else, so nothing that is done to it reaches the repository.
// It holds no stash, no hook and no credential.
type Replica struct {
	// Objects are the object stores that it borrows.
	Objects []string

	files    map[string]string // their content, by name
	personal Settings
}

// Files that a replica takes as they are. Those of an operation belong to the index.
var (
	commonFiles    = [...]string{"shallow", "info/exclude", "info/attributes", "info/grafts"}
	operationFiles = [...]string{
		"MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "ORIG_HEAD",
		"rebase-merge/head-name", "rebase-merge/onto", "rebase-apply/head-name", "rebase-apply/onto",
	}
)

// Where a replica keeps what stands in for the user's own files.
const (
	userConfig     = "user/config"
	userIgnore     = "user/ignore"
	userAttributes = "user/attributes"
)

// objectStores returns the folders that hold the repository's objects.
func (r Repo) objectStores() []string {
	return append([]string{filepath.Join(r.CommonDir, "objects")}, r.alternates()...)
}

// Replicate describes the repository with a commit checked out, or with no commit, as it stands.
func (c *Checkout) Replicate(ctx context.Context, settings Settings, commit string) (*Replica, error) {
	r := &Replica{Objects: c.Repo.objectStores(), files: map[string]string{}, personal: settings.personal()}
	version := "0"
	if settings.last("extensions.objectformat") != "" {
		version = "1"
	}
	r.files["config"] = append(settings.descriptive(), Setting{"core.repositoryformatversion", version}).text()
	r.files["objects/info/alternates"] = r.Objects[0] + "\n"
	r.files[userIgnore] = settings.userList(c.Repo, "core.excludesfile", "ignore")
	r.files[userAttributes] = settings.userList(c.Repo, "core.attributesfile", "attributes")
	r.copyFiles(c.Repo.CommonDir, commonFiles[:])
	if commit == "" {
		r.copyFiles(c.Repo.GitDir, operationFiles[:])
	}
	return r, r.copyRefs(ctx, c, commit)
}

func (r *Replica) copyFiles(dir string, names []string) {
	for _, name := range names {
		if text := paths.ReadText(filepath.Join(dir, name)); text != "" {
			r.files[name] = text
		}
	}
}

// copyRefs asks git for the refs, which it may keep in any format, and sets HEAD.
func (r *Replica) copyRefs(ctx context.Context, c *Checkout, commit string) error {
	listing, err := c.refListing()
	if err != nil {
		return err
	}
	branch, known := c.Repo.Branch()
	if !known {
		if branch, err = c.Branch(ctx); err != nil {
			return err
		}
	}
	var packed strings.Builder
	var tip string
	for line := range strings.Lines(listing) {
		object, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		name, target, _ := strings.Cut(rest, " ")
		switch {
		case name == "refs/stash":
		case target != "":
			r.files[name] = "ref: " + target + "\n"
		default:
			packed.WriteString(object + " " + name + "\n")
		}
		if name == "refs/heads/"+branch {
			tip = object
		}
	}
	r.files["packed-refs"] = packed.String()
	switch {
	case branch != "" && (commit == "" || commit == tip):
		r.files["HEAD"] = "ref: refs/heads/" + branch + "\n"
	case commit != "":
		r.files["HEAD"] = commit + "\n"
	default:
		r.files["HEAD"], err = c.git.output(ctx, "", "rev-parse", "--verify", "HEAD")
	}
	return err
}

// Content returns what the replica holds in the git folder dir, but for its index: files by their
// paths, and the folders that git needs even when empty. git is also to ignore the paths in excluded.
func (r *Replica) Content(dir string, excluded []string) (files map[string]string, folders []string) {
	personal := append(slices.Clip(r.personal),
		Setting{"core.excludesfile", filepath.Join(dir, userIgnore)},
		Setting{"core.attributesfile", filepath.Join(dir, userAttributes)},
	)
	files = maps.Clone(r.files)
	files[userConfig] = personal.text()
	files["info/exclude"] += "\n" + patternsFor(excluded)
	return files, []string{"refs/heads", "refs/tags", "objects/pack"}
}

// patternsFor returns the lines of an ignore file that match those paths.
func patternsFor(paths []string) string {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")
	var lines strings.Builder
	for _, path := range paths {
		lines.WriteString("/" + escape.Replace(path) + "\n")
	}
	return lines.String()
}

// ReplicaVariables returns the variables with which git reads the stand-ins in the replica at
// dir, in place of the user's and the system's files. They tie git to no repository.
func ReplicaVariables(dir string) []string {
	return []string{"GIT_CONFIG_GLOBAL=" + filepath.Join(dir, userConfig), "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1"}
}
