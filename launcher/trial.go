package launcher

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"airsl/grants"
	"airsl/hostmods"
	"airsl/internal/hosts"
	"airsl/internal/lua"
	"airsl/internal/paths"
	"airsl/internal/term"
	"airsl/preset"
)

// A tryer runs a hook on a made-up event, for test.run.
type tryer func(t *lua.Thread, trial *hostmods.Trial) (hostmods.TrialResult, error)

// A stage is the scratch folder that holds a trial's made-up files. It exists only during a trial.
type stage string

func newStage() (stage, error) {
	dir, err := paths.Real(filepath.Join(os.TempDir(), "airsl-test-"+strconv.FormatUint(rand.Uint64(), 36)))
	return stage(dir), err
}

// open returns spec with grants on the stage.
func (s stage) open(spec preset.Spec) preset.Spec {
	spec.Request = spec.Plus(grants.Request{Read: []string{string(s)}, Write: []string{string(s)}})
	return spec
}

// tryer returns what runs hooks for one test file, each under policy.
func (s stage) tryer(test Launch, policy preset.Policy) tryer {
	return func(t *lua.Thread, trial *hostmods.Trial) (result hostmods.TrialResult, err error) {
		var stdout, stderr strings.Builder
		hook := test
		hook.Policy, hook.Args, hook.task = policy, trial.Args, trial
		hook.Exchange = hosts.NewExchange(trial.Host, strings.NewReader(trial.Stdin), &stdout, &stderr)
		if hook.Script.File, err = test.Script.Folder.Read(trial.Script, t); err != nil {
			return result, fmt.Errorf("%s: %w", term.Quote(trial.Script), err)
		}
		if trial.Dir, err = os.Getwd(); err != nil {
			return result, err
		}
		if len(trial.Contents) > 0 {
			defer s.leave(trial.Dir, t)
			if err := s.enter(trial); err != nil {
				return result, err
			}
		}

		given := slices.Clone(trial.Contents)
		outcome := hook.supervise((*run).script)
		if !outcome.RanToItsEnd() {
			result.Err = outcome.Err
		}
		if outcome.Ending == Finished || outcome.Verdict.Decision == hosts.Exit {
			hook.Exchange.Send(hook.Exchange.Answer(outcome.Verdict)) // under an agent, this releases what was written
		}
		s.collect(trial, given)
		result.Verdict, result.Problems, result.Stdout, result.Stderr = outcome.Verdict, outcome.Problems, stdout.String(), stderr.String()
		return result, nil
	}
}

// enter makes the stage, with the trial's regular files, and moves there.
func (s stage) enter(trial *hostmods.Trial) error {
	if err := os.Mkdir(string(s), 0o700); err != nil {
		return err
	}
	trial.Dir = string(s)
	for i, file := range trial.Files() {
		path := filepath.Join(trial.Dir, file.Path)
		if !file.Kind.IsFile() {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(trial.Contents[i]), 0o600)); err != nil {
			return err
		}
	}
	return os.Chdir(trial.Dir)
}

// collect notes the files that the hook changed on disk.
func (s stage) collect(trial *hostmods.Trial, given []string) {
	for i, file := range trial.Files() {
		if content, err := os.ReadFile(filepath.Join(string(s), file.Path)); err == nil && string(content) != given[i] {
			trial.Contents[i] = string(content)
		}
	}
}

func (s stage) leave(back string, t *lua.Thread) {
	if err := errors.Join(os.Chdir(back), os.RemoveAll(string(s))); err != nil {
		t.Fail(err)
	}
}
