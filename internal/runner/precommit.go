package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"airsl/internal/git"
	"airsl/internal/lib/filetype"
	"airsl/internal/paths"
	"airsl/internal/runner/config"
	"airsl/internal/runner/files"
	"airsl/internal/term"
)

// This file gives pre-commit's hooks what pre-commit would give them, besides their files.

// preCommitVariables returns the variables in which pre-commit passes on git's arguments.
func (e *executor) preCommitVariables(ctx context.Context) ([]string, error) {
	values := map[string]string{}
	for i, name := range variablesForArguments(e.Event) {
		if i < len(e.Args) && name != "" {
			values[name] = e.Args[i]
		}
	}
	switch {
	case e.input.choice.From != "":
		values["FROM_REF"], values["TO_REF"] = e.input.choice.From, cmp.Or(e.input.choice.To, "HEAD")
	case e.input.stdin != "" && e.Event.Name == "pre-push":
		if err := e.describePush(ctx, values); err != nil {
			return nil, err
		}
	}
	values["ORIGIN"], values["SOURCE"] = values["FROM_REF"], values["TO_REF"] // their older names

	variables := []string{"PRE_COMMIT=1"}
	for name, value := range values {
		if value != "" {
			variables = append(variables, "PRE_COMMIT_"+name+"="+value)
		}
	}
	slices.Sort(variables)
	return variables, nil
}

// variablesForArguments names the variable for each of git's arguments, after "PRE_COMMIT_".
func variablesForArguments(event config.Event) []string {
	switch event.Name {
	case "prepare-commit-msg":
		return []string{"", "COMMIT_MSG_SOURCE", "COMMIT_OBJECT_NAME"}
	case "pre-push":
		return []string{"REMOTE_NAME", "REMOTE_URL"}
	case "pre-rebase":
		return []string{"PRE_REBASE_UPSTREAM", "PRE_REBASE_BRANCH"}
	case "post-checkout":
		return []string{"FROM_REF", "TO_REF", "CHECKOUT_TYPE"}
	case "post-merge":
		return []string{"IS_SQUASH_MERGE"}
	case "post-rewrite":
		return []string{"REWRITE_COMMAND"}
	}
	return nil
}

// describePush adds the values for the ref whose commit is being judged.
func (e *executor) describePush(ctx context.Context, values map[string]string) error {
	pushes, err := git.Pushes(e.input.stdin)
	if err != nil {
		return err
	}
	isJudged := func(push git.Push) bool {
		return slices.ContainsFunc(e.files.Tips, func(tip files.Tip) bool { return tip.Ref == push.LocalRef && tip.Commit == e.files.Commit })
	}
	at := slices.IndexFunc(pushes, isJudged)
	if at < 0 {
		return nil
	}
	push := pushes[at]
	values["LOCAL_BRANCH"], values["REMOTE_BRANCH"] = push.LocalRef, push.RemoteRef
	base, _, err := e.checkout.BaseOf(ctx, e.Args[0], push)
	if base != "" {
		values["FROM_REF"], values["TO_REF"] = base, push.LocalObject
	}
	return err
}

// skipOnIdlePush skips pre-commit's hooks, even those that always run, if a push brings the remote nothing to judge.
func (w workspace) skipOnIdlePush(ctx context.Context, in input, jobs []*job) error {
	if !w.servesPreCommit || w.Event.Name != "pre-push" || in.choice.isMade() {
		return nil
	}
	pushes, err := git.Pushes(in.stdin)
	if err != nil {
		return err
	}
	for _, push := range pushes {
		if _, moves, err := w.checkout.BaseOf(ctx, w.Args[0], push); moves || err != nil {
			return err
		}
	}
	for _, j := range pending(jobs) {
		if j.FollowsPreCommit() {
			j.skip("no new commits")
		}
	}
	return nil
}

// takeMessage gives j the commit's message as its one file, on an event that has no others.
func (j *job) takeMessage(args []string) (err error) {
	if j.Message == "" {
		return nil
	}
	content := func() ([]byte, error) { return filetype.ReadHead(j.Message) }
	j.getsMessage, err = j.Filter.Admits(filetype.File{Path: args[0], Content: content})
	return err
}

// runScriptOnMessage runs one of the catalogue's scripts with the commit's message as its one file.
func (e *executor) runScriptOnMessage(ctx context.Context, j *job) error {
	dir, name := filepath.Split(j.Message)
	listing := func(context.Context) ([]git.Change, error) { return []git.Change{unchanged(name)}, nil }
	set, err := files.FromDisk(ctx, filepath.Clean(dir), nil, listing)
	if err != nil {
		return err
	}
	defer set.Close()
	if err := set.Load(ctx, set.Files); err != nil {
		return err
	}
	onMessage := *e
	onMessage.files, j.files = set, set.Files
	if err := onMessage.runScript(ctx, j); err != nil || len(j.fixes) == 0 {
		return err
	}
	j.fixes = nil
	text, err := set.AppendContent(nil, set.Files[0])
	if err == nil {
		err = os.WriteFile(j.Message, text, 0o644)
	}
	if err == nil && !j.PreCommit.StagesFixes {
		err = errors.New("it changed the message")
	}
	return err
}

// writeLog adds a job's output to its log_file. That name was approved, so no link may lead it elsewhere.
func (e *executor) writeLog(j *job) error {
	output := strings.TrimSpace(j.result.Output)
	if j.PreCommit.LogFile == "" || output == "" {
		return nil
	}
	path := filepath.Clean(paths.Join(j.Base, j.PreCommit.LogFile))
	if paths.Within(path, e.Root) {
		if target, _ := paths.Real(path); target != path {
			return fmt.Errorf("log_file: %s leads through a link", term.Quote(path))
		}
		if why := e.protectedFrom(j)(paths.Relative(e.Root, path)); why != "" {
			return fmt.Errorf("log_file: %s %s", term.Quote(path), why)
		}
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o666)
	if err != nil {
		return fmt.Errorf("log_file: %w", err)
	}
	_, err = log.WriteString(output + "\n")
	return errors.Join(err, log.Close())
}

// adviseOverride says where the keys go that a job's output has suggested, if its own file can't hold them.
func (j *job) adviseOverride() {
	if j.FollowsPreCommit() && config.IsPreCommits(j.File) {
		j.say(fmt.Sprintf("such keys go under %s, in %s or .git/airsl/%s; then run airsl install",
			config.OverrideHeader(j.PreCommit.ID), config.DefaultName, config.PersonalName))
	}
}
