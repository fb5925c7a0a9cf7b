package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// aside runs git somewhere else than in the user's work tree.
type aside struct {
	dir string
	env []string
	// lock stays open in git, so that a git which outlives airsl still holds it.
	lock *os.File
	// room is how much git is likely to print. To grow a buffer takes longer than to list an index.
	room int
}

// listing returns a with room for a listing of an index file.
func (a aside) listing(index string) aside {
	if info, err := os.Stat(index); err == nil {
		a.room = 2 * int(info.Size())
	}
	return a
}

// output returns what git prints, and makes an error of any status but 0.
func (a aside) output(ctx context.Context, stdin string, args ...string) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	var stdout strings.Builder
	stdout.Grow(a.room)
	var stderr stderrHead
	cmd := direct{dir: a.dir}.command(append([]string{"-c", "core.fsmonitor=false"}, args...))
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = a.env, strings.NewReader(stdin), &stdout, &stderr
	if a.lock != nil {
		cmd.ExtraFiles = []*os.File{a.lock}
	}
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = statusError{failure(args[0], &stderr), exit.ExitCode()}
	}
	return stdout.String(), err
}

type statusError struct {
	error
	status int
}

// A Copy is a second work tree of a repository, with an index of its own. git works on it from
// the real git folder, so it obeys no git folder that lies in the copy. It runs no filter.
type Copy struct {
	git     aside
	index   string
	filters []string
}

// NewCopy returns the Copy in dir. Each git that works on it holds lock open.
func (c *Checkout) NewCopy(settings Settings, dir, index string, lock *os.File) *Copy {
	overrides := Settings{
		{"core.hooksPath", os.DevNull}, {"core.splitIndex", "false"}, {"core.untrackedCache", "false"},
		{"core.sparseCheckout", "false"}, {"index.sparse", "false"}, {"core.ignoreStat", "false"},
		{"index.skipHash", "true"}, {"core.safecrlf", "false"}, {"checkout.workers", "0"}, {"core.bigFileThreshold", "16m"},
	}
	filters := settings.filters()
	overrides = append(overrides, withoutFilters(filters)...)
	env := append(os.Environ(), "GIT_DIR="+c.Repo.GitDir, "GIT_WORK_TREE="+dir, "GIT_INDEX_FILE="+index, "GIT_FLUSH=0", "GIT_LITERAL_PATHSPECS=0")
	return &Copy{git: aside{dir: dir, env: append(env, overrides.variables()...), lock: lock}, index: index, filters: filters}
}

// withoutFilters returns the settings that turn those drivers off.
func withoutFilters(drivers []string) (off Settings) {
	for _, driver := range drivers {
		key := "filter." + driver
		off = append(off, Setting{key + ".clean", ""}, Setting{key + ".smudge", ""}, Setting{key + ".process", ""}, Setting{key + ".required", "false"})
	}
	return off
}

// variables returns the variables that add the settings to those that airsl was started with.
func (s Settings) variables() (env []string) {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, setting := range s {
		n := strconv.Itoa(count)
		env = append(env, "GIT_CONFIG_KEY_"+n+"="+setting.Key, "GIT_CONFIG_VALUE_"+n+"="+setting.Value)
		count++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}

// Entries lists the copy's index.
func (c *Copy) Entries(ctx context.Context) ([]Entry, error) {
	listing, err := c.git.listing(c.index).output(ctx, "", "ls-files", "--stage", "-t", "-z")
	records := splitNUL(listing)
	entries := make([]Entry, len(records))
	for i, record := range records {
		header, path, _ := strings.Cut(record, "\t") // "tag mode object stage"
		tag, header, _ := strings.Cut(header, " ")
		mode, header, _ := strings.Cut(header, " ")
		object, _, _ := strings.Cut(header, " ")
		entries[i] = Entry{Path: path, Kind: kindOf(mode), Object: object, Skipped: tag == "S"}
	}
	return entries, err
}

// SetEntries takes some entries out of the index, and then puts others in.
func (c *Copy) SetEntries(ctx context.Context, removed, added []Entry) error {
	var records strings.Builder
	var skipped []string
	for _, entry := range removed {
		records.WriteString("0 " + entry.Object + "\t" + entry.Path + "\x00")
	}
	for _, entry := range added {
		records.WriteString(entry.Kind.mode() + " " + entry.Object + "\t" + entry.Path + "\x00")
		if entry.Skipped {
			skipped = append(skipped, entry.Path)
		}
	}
	if records.Len() == 0 {
		return nil
	}
	if _, err := c.git.output(ctx, records.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	_, err := c.withPaths(ctx, skipped, "update-index", "--skip-worktree")
	return err
}

// AssumeUnchanged keeps git from comparing those files with their entries.
func (c *Copy) AssumeUnchanged(ctx context.Context, paths []string) error {
	_, err := c.withPaths(ctx, paths, "update-index", "--assume-unchanged")
	return err
}

// CheckOut writes the files of entries.
func (c *Copy) CheckOut(ctx context.Context, paths []string) error {
	_, err := c.withPaths(ctx, paths, "checkout-index", "--force", "--index")
	return err
}

// CheckOutBelow writes the files of entries below another folder.
func (c *Copy) CheckOutBelow(ctx context.Context, dir string, paths []string) error {
	_, err := c.withPaths(ctx, paths, "checkout-index", "--force", "--prefix="+dir+"/")
	return err
}

// Stage makes the index hold what the copy has at those paths, and lack the removed ones, which may now lie behind a link.
func (c *Copy) Stage(ctx context.Context, paths, removed []string) error {
	if _, err := c.withPaths(ctx, removed, "update-index", "--force-remove"); err != nil {
		return err
	}
	_, err := c.withPaths(ctx, paths, "update-index", "--add", "--remove", "--replace", "--ignore-skip-worktree-entries")
	return err
}

// Refresh notes in the index which files hold their entry's content, so that git need not read them again.
func (c *Copy) Refresh(ctx context.Context) error {
	_, err := c.git.output(ctx, "", "update-index", "-q", "--ignore-submodules", "--refresh")
	return err
}

// Filtered returns those of the paths for which git would run a filter.
func (c *Copy) Filtered(ctx context.Context, paths []string) (filtered []string, err error) {
	if len(c.filters) == 0 {
		return nil, nil
	}
	listing, err := c.withPaths(ctx, paths, "check-attr", "--cached", "filter")
	for fields := splitNUL(listing); len(fields) >= 3; fields = fields[3:] {
		if slices.Contains(c.filters, fields[2]) {
			filtered = append(filtered, fields[0])
		}
	}
	return filtered, err
}

// Ignored returns those of the paths that the copy's ignore rules match.
func (c *Copy) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	return c.git.ignored(ctx, paths)
}

// Ignored returns those of the paths that the work tree's ignore rules match, tracked or not.
// A path that ends in a slash is taken for a folder. None may lie behind a link.
func (c *Checkout) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	return c.readOnly().ignored(ctx, paths)
}

func (a aside) ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	const here = "./" // or a colon would start a pathspec's magic
	listing, err := a.output(ctx, here+strings.Join(paths, "\x00"+here)+"\x00", "check-ignore", "--no-index", "-z", "--stdin")
	if failed, ok := errors.AsType[statusError](err); ok && failed.status == 1 {
		return nil, nil // none is
	}
	ignored := map[string]bool{}
	for _, path := range splitNUL(listing) {
		ignored[strings.TrimPrefix(path, here)] = true
	}
	return ignored, err
}

// withPaths runs a subcommand on paths, unless there are none.
func (c *Copy) withPaths(ctx context.Context, paths []string, args ...string) (string, error) {
	if len(paths) == 0 {
		return "", nil
	}
	return c.git.output(ctx, strings.Join(paths, "\x00")+"\x00", append(args, "-z", "--stdin")...)
}
