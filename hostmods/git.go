package hostmods

import (
	"reflect"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/lua"
)

var gitModule = Module{
	Name: "git",
	Doc: "What a git hook asks about the repository that it runs in. Paths are relative to the top of the work tree. " +
		"All but `message` and `pushed` need `--allow-exec git`. Under `airsl hook`, `root`, `branch`, `tracked`, `merging` and `pending` need no grant.",
	Funcs: []Func{
		{Name: "root", Doc: "Returns the top of the work tree.", Result: stringType, Needs: needsGit, Run: gitRoot},
		{Name: "branch", Doc: "Returns the current branch, or nil if HEAD is detached.", Result: stringType, MayBeNil: true, Needs: needsGit, Run: gitBranch},
		{Name: "tracked", Doc: "Returns every path in the index.", Result: stringList, Needs: needsGit, Run: gitTracked},
		{Name: "merging", Doc: "Tells whether a merge, rebase, cherry-pick or revert is under way.", Result: booleanType, Needs: needsGit, Run: gitMerging},
		{Name: "pending", Doc: "Describes the next commit, whatever the hook's event and files are.", Result: pendingType, Needs: needsGit, Run: gitPending},
		{
			Name: "uncommitted", Doc: "Lists what no commit holds at or below some absolute paths or globs, with no grant. " +
				"Returns nil if one lies outside the project's repository, its submodules and its worktrees, or if the script is not under `airsl hook`.",
			Params: []Param{{Name: "paths", Type: stringList}},
			Result: &Type{Shape: ShapeList, Elem: uncommittedType}, MayBeNil: true, Run: gitUncommitted,
		},
		{Name: "staged", Doc: "Returns the paths that the next commit adds, copies, modifies or renames.", Result: stringList, Needs: needsGit, Run: gitStaged},
		{
			Name: "staged_content", Doc: "Returns a file's staged bytes, whatever the working copy holds. A submodule gives `Subproject commit ID`.",
			Params: []Param{{Name: "path", Type: stringType}},
			Result: stringType, Needs: needsGit, Run: gitStagedContent,
		},
		{
			Name: "pushed", Doc: "Returns the refs that a pre-push hook is asked about.",
			Result: &Type{Shape: ShapeList, Elem: pushType}, Access: grants.Stdin, Run: gitPushed,
		},
		{
			Name: "message", Doc: "Returns a commit message as git records it: without spare blanks and, unless it came from `-m` or `-F`, without comments and the `-v` diff. " +
				"Under `airsl hook`, or if git is granted, `commit.cleanup` and `core.commentChar` count. Otherwise git's remarks in the text give the comment character.",
			Params: []Param{{Name: "text", Type: stringType}},
			Result: stringType, Run: gitMessage,
		},
	},
}

var needsGit = []Need{{grants.Exec, "git"}}

var pendingType = &Type{Shape: ShapeRecord, Name: "Pending", Fields: []Param{
	{Name: "added", Type: stringList, Doc: "the paths that it adds; a renamed file is not one"},
	{Name: "operation", Type: stringType, Optional: true, Doc: "the `merge`, `rebase`, `cherry-pick` or `revert` that it is part of"},
	{Name: "has_message", Type: booleanType, Doc: "git has left a message for it, as it does on a conflict"},
}}

var uncommittedType = &Type{Shape: ShapeRecord, Name: "Uncommitted", Fields: []Param{
	{Name: "path", Type: stringType, Doc: "absolute; a file, or a whole folder"},
	{Name: "standing", Doc: "`foreign` is in another repository inside the project, which is not asked", Type: &Type{Shape: ShapeString, OneOf: []string{
		string(git.Unstaged), string(git.Staged), string(git.Untracked), string(git.Ignored), string(git.Foreign),
	}}},
}}

var pushType = &Type{Shape: ShapeRecord, Name: "Push", Fields: []Param{
	{Name: "local_ref", Type: stringType, Doc: "`(delete)` for a deletion"},
	{Name: "local_oid", Type: stringType, Doc: "all zeros for a deletion"},
	{Name: "remote_ref", Type: stringType},
	{Name: "remote_oid", Type: stringType, Doc: "all zeros for a new ref"},
}}

// gitState keeps one client, and so its git processes, across calls.
type gitState struct {
	client *git.Client
	held   grants.Set // the authority that the client's children have
}

// Close forgets all that is known of the index.
func (s *gitState) Close() error {
	if s.client != nil {
		s.client.Close()
	}
	s.client = nil
	return nil
}

// gitClient returns a client with this call's authority, and no other's.
func gitClient(c *Call) (*git.Client, error) {
	state, held := stateOf[gitState](c.Session), c.Grants()
	if state.client == nil || !reflect.DeepEqual(state.held, held) {
		command, err := newCommand(c, "git")
		if err != nil {
			return nil, err
		}
		state.Close()
		state.client, state.held = c.Session.Spawner.Git(command), held
	}
	return state.client, nil
}

func gitRoot(c *Call) (lua.Value, error) {
	client, err := c.repository()
	if err != nil {
		return lua.Nil, err
	}
	root, err := client.Root(c.Context())
	return lua.String(root), err
}

func gitBranch(c *Call) (lua.Value, error) {
	client, err := c.repository()
	if err != nil {
		return lua.Nil, err
	}
	branch, err := client.Branch(c.Context())
	if branch == "" {
		return lua.Nil, err
	}
	return lua.String(branch), err
}

func gitStaged(c *Call) (lua.Value, error) {
	client, err := gitClient(c)
	if err != nil {
		return lua.Nil, err
	}
	listing := c.NewBuffer()
	paths, err := client.Staged(c.Context(), &listing)
	return lua.NewStringList(paths).Value(), err
}

func gitStagedContent(c *Call) (lua.Value, error) {
	client, err := gitClient(c)
	if err != nil {
		return lua.Nil, err
	}
	content := c.NewBuffer()
	err = client.StagedContent(c.Context(), c.String(1), &content)
	return content.Value(), err
}

func gitPushed(c *Call) (lua.Value, error) {
	input, err := readInput(c, c.Session.Exchange.Payload)
	if err != nil {
		return lua.Nil, err
	}
	pushes, err := git.Pushes(input)
	list := lua.NewTable(len(pushes), 0)
	for _, push := range pushes {
		c.Charge(len(pushType.Fields))
		record := lua.NewTable(0, len(pushType.Fields))
		record.SetField("local_ref", lua.String(push.LocalRef))
		record.SetField("local_oid", lua.String(push.LocalObject))
		record.SetField("remote_ref", lua.String(push.RemoteRef))
		record.SetField("remote_oid", lua.String(push.RemoteObject))
		list.Append(record.Value())
	}
	return list.Value(), err
}

func gitMessage(c *Call) (lua.Value, error) {
	style := git.StyleOfHook()
	// Under the runner, git is asked only about a message that may hold comments. Starting it
	// is much of a hook's time, and in any other message its settings change only whitespace.
	if _, err := c.task(); err != nil || git.MayHoldComments(c.String(1)) {
		if repository, err := c.repository(); err == nil {
			if style, err = repository.Style(c.Context()); err != nil {
				return lua.Nil, err
			}
		}
	}
	c.Reserve(len(c.String(1)))
	return lua.String(git.Message(c.String(1), style)), nil
}

func gitTracked(c *Call) (lua.Value, error) {
	repository, err := c.repository()
	if err != nil {
		return lua.Nil, err
	}
	paths, err := repository.Tracked(c.Context())
	c.Reserve(len(paths) * 2 * lua.ValueSize)
	return lua.NewStringList(paths).Value(), err
}

func gitMerging(c *Call) (lua.Value, error) {
	repository, err := c.repository()
	if err != nil {
		return lua.Nil, err
	}
	merging, err := repository.Merging(c.Context())
	return lua.Bool(merging), err
}

func gitPending(c *Call) (lua.Value, error) {
	repository, err := c.repository()
	if err != nil {
		return lua.Nil, err
	}
	pending, err := repository.Pending(c.Context())
	c.Reserve(len(pending.Added) * 2 * lua.ValueSize)
	fields := tableFields{"added": lua.NewStringList(pending.Added).Value(), "has_message": lua.Bool(pending.HasMessage)}
	if pending.Operation != "" {
		fields["operation"] = lua.String(string(pending.Operation))
	}
	return fields.value(), err
}

func gitUncommitted(c *Call) (lua.Value, error) {
	if c.Session.Task == nil {
		return lua.Nil, nil
	}
	task, err := c.task()
	if err != nil {
		return lua.Nil, err
	}
	found, isKnown, err := task.Uncommitted(c.Context(), texts(c.Arg(1)))
	if !isKnown {
		return lua.Nil, err
	}
	c.Reserve(len(found) * recordSize)
	list := lua.NewTable(len(found), 0)
	for _, entry := range found {
		list.Append(tableFields{"path": lua.String(entry.Path), "standing": lua.String(string(entry.Standing))}.value())
	}
	return list.Value(), err
}

// repository returns the Task if the call has one, and otherwise git under the call's grants.
func (c *Call) repository() (Repository, error) {
	if task, err := c.task(); err == nil {
		return task, nil
	}
	client, err := gitClient(c)
	if err != nil {
		return nil, err
	}
	return client, nil
}
