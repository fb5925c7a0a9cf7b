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

// A testRunner runs a hook on a made-up event, for test.run.
type testRunner func(t *lua.Thread, testRun *hostmods.TestRun) (hostmods.TestResult, error)

// A stage is the scratch folder that holds a test run's made-up files. It exists only during a test run.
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

// testRunner returns what runs hooks for one test file, each under policy.
func (s stage) testRunner(test Launch, policy preset.Policy) testRunner {
	return func(t *lua.Thread, testRun *hostmods.TestRun) (result hostmods.TestResult, err error) {
		var stdout, stderr strings.Builder
		hook := test
		hook.Policy, hook.Args, hook.task = policy, testRun.Args, testRun
		hook.Exchange = hosts.NewExchange(testRun.Host, strings.NewReader(testRun.Stdin), &stdout, &stderr)
		if hook.Script.File, err = test.Script.Folder.Read(testRun.Script, t); err != nil {
			return result, fmt.Errorf("%s: %w", term.Quote(testRun.Script), err)
		}
		if testRun.Dir, err = os.Getwd(); err != nil {
			return result, err
		}
		if len(testRun.Contents) > 0 {
			defer s.leave(testRun.Dir, t)
			if err := s.enter(testRun); err != nil {
				return result, err
			}
		}

		given := slices.Clone(testRun.Contents)
		outcome := hook.supervise((*run).script)
		if !outcome.RanToItsEnd() {
			result.Err = outcome.Err
		}
		if outcome.Ending == Finished || outcome.Verdict.Decision == hosts.Exit {
			hook.Exchange.Send(hook.Exchange.Answer(outcome.Verdict)) // under an agent, this releases what was written
		}
		s.collect(testRun, given)
		result.Verdict, result.Problems, result.Stdout, result.Stderr = outcome.Verdict, outcome.Problems, stdout.String(), stderr.String()
		return result, nil
	}
}

// enter makes the stage, with the test run's regular files, and moves there.
func (s stage) enter(testRun *hostmods.TestRun) error {
	if err := os.Mkdir(string(s), 0o700); err != nil {
		return err
	}
	testRun.Dir = string(s)
	for i, file := range testRun.Files() {
		path := filepath.Join(testRun.Dir, file.Path)
		if !file.Kind.IsFile() {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(testRun.Contents[i]), 0o600)); err != nil {
			return err
		}
	}
	return os.Chdir(testRun.Dir)
}

// collect notes the files that the hook changed on disk.
func (s stage) collect(testRun *hostmods.TestRun, given []string) {
	for i, file := range testRun.Files() {
		if content, err := os.ReadFile(filepath.Join(string(s), file.Path)); err == nil && string(content) != given[i] {
			testRun.Contents[i] = string(content)
		}
	}
}

func (s stage) leave(back string, t *lua.Thread) {
	if err := errors.Join(os.Chdir(back), os.RemoveAll(string(s))); err != nil {
		t.Fail(err)
	}
}
