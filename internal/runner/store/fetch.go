package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"airsl/internal/git"
)

// fetchedRef is where a fetch puts its rev.
const fetchedRef = "refs/airsl/rev"

// A bareRepo is worked on by unconfined git, with the user's settings and credentials. It has
// no work tree, so nothing that is fetched can become a hook, a filter or a setting.
type bareRepo struct {
	program, dir string
	// variables come on top of the user's.
	variables []string
}

// fetch makes the repository and brings rev from location, with the tags on it: a build may ask git for its version.
func (b bareRepo) fetch(ctx context.Context, location, rev string) (revision, error) {
	if _, err := b.git(ctx, "init", "--bare", "--template="); err != nil {
		return revision{}, err
	}
	fetch := []string{"fetch", "--quiet", "--no-recurse-submodules"}
	fetched := fetchedRef
	_, err := b.git(ctx, append(fetch, "--depth=1", "--", location, rev+":"+fetchedRef)...)
	if err != nil && isHash(rev) { // a server may not give out a commit by its name, and never by a short one
		fetched = rev
		_, err = b.git(ctx, append(fetch, "--tags", "--", location, "refs/heads/*:refs/heads/*")...)
	}
	if err != nil {
		return revision{}, err
	}
	commit, err := b.git(ctx, "rev-parse", "--verify", "--quiet", fetched+"^{commit}")
	if err != nil {
		return revision{}, errors.Join(fmt.Errorf("it has no commit %s", rev), context.Cause(ctx))
	}
	_, err = b.git(ctx, "show-ref", "--verify", "refs/tags/"+strings.TrimPrefix(rev, "refs/tags/"))
	isTag := err == nil
	found := revision{Commit: strings.TrimSpace(commit), IsFixed: isTag || isHash(rev)}
	return found, errors.Join(context.Cause(ctx), os.RemoveAll(b.dir+"/FETCH_HEAD")) // that repeats the URL
}

// git keeps airsl's terminal, on which it may ask for a password.
func (b bareRepo) git(ctx context.Context, args ...string) (string, error) {
	options := []string{"--git-dir=" + b.dir, "-c", "core.hooksPath=" + os.DevNull, "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	cmd := exec.CommandContext(ctx, b.program, append(options, args...)...)
	cmd.Dir = b.dir
	// Under a hook these name the project's index and objects.
	cmd.Env = git.WithoutRepoVariables(cmd.Environ())
	// A local repository's own settings could name a command to fetch a missing object with.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1")
	cmd.Env = append(cmd.Env, b.variables...)
	var stdout, stderr tail
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second // ssh may leave a master connection, which holds the pipes

	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", &failure{summary: fmt.Sprintf("git %s failed (%v)", args[0], err), output: stderr.String()}
	}
	return stdout.String(), nil
}
