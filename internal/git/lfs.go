package git

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"airsl/internal/paths"
)

// UsesLFS reports whether git-lfs keeps files in r.
func (r Repo) UsesLFS() bool { return r.GitDir != "" && paths.Exists(r.CommonDir+"/lfs") }

// followLFSPointer returns the real path of the content that a file points to, if git-lfs has
// that in r. Otherwise it returns the file.
func (r Repo) followLFSPointer(file string) string {
	const maxPointerSize = 1024
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxPointerSize {
		return file
	}
	var digest []byte
	if _, err := fmt.Sscanf(paths.ReadText(file), "version https://git-lfs.github.com/spec/v1\noid sha256:%x", &digest); err != nil || len(digest) != sha256.Size {
		return file
	}
	content := fmt.Sprintf("%s/lfs/objects/%x/%x/%x", r.CommonDir, digest[:1], digest[1:2], digest)
	if !paths.Resolves(content) {
		return file
	}
	return realPath(content)
}

// WithScratchLFS returns environ with git-lfs set to write below the folder scratch, and
// still to read what r holds. Even "git status" makes it store a copy of a changed file.
// It is only for a git that can't write r: what "git add" stored there would be lost.
func (r Repo) WithScratchLFS(environ []string, scratch string) []string {
	take := func(name string) (value string) {
		if at := slices.IndexFunc(environ, func(entry string) bool { return strings.HasPrefix(entry, name+"=") }); at >= 0 {
			value = environ[at][len(name)+1:]
			environ = slices.Delete(slices.Clone(environ), at, at+1)
		}
		return value
	}
	count, _ := strconv.Atoi(take("GIT_CONFIG_COUNT"))
	// git-lfs looks for its files beside each alternate object store.
	alternates := strings.TrimPrefix(take("GIT_ALTERNATE_OBJECT_DIRECTORIES")+":"+r.CommonDir+"/objects", ":")
	return append(environ,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES="+alternates,
		"GIT_CONFIG_COUNT="+strconv.Itoa(count+1),
		"GIT_CONFIG_KEY_"+strconv.Itoa(count)+"=lfs.storage",
		"GIT_CONFIG_VALUE_"+strconv.Itoa(count)+"="+scratch+"/git-lfs",
	)
}
