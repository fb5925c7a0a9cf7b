package runner

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strconv"

	"airsl/internal/git"
	"airsl/internal/hosts"
	"airsl/internal/paths"
	"airsl/internal/runner/config"
)

// A session is the id of one of an agent's sessions, or "" if a payload has none. Its methods keep what the runner remembers of it.
type session string

// The runner's own states, which stand beside those of the scripts.
const (
	noticesState = "airsl's notices"
	turnsState   = "airsl's turns"
)

// open returns one of the session's states. The caller must close it.
func (s session) open(ctx context.Context, name string) (*hosts.State, error) {
	dir := paths.SessionsDir()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return hosts.OpenState(ctx, dir, name, string(s))
}

// unheard returns the notices that the session has not been given yet, and remembers them.
// Where it can't remember, the user hears them again.
func (s session) unheard(ctx context.Context, notices []string) []string {
	if len(notices) == 0 {
		return nil
	}
	for i, notice := range notices {
		notices[i] = "airsl: " + notice
	}
	if s == "" {
		return notices
	}
	state, err := s.open(ctx, noticesState)
	if err != nil {
		return notices
	}
	defer state.Close()
	return slices.DeleteFunc(notices, func(notice string) bool {
		wasHeard := state.Get(notice) != nil
		_ = state.Set(notice, []byte("true"))
		return wasHeard
	})
}

func startKey(checkout *git.Checkout) string { return "start in " + checkout.Repo.WorkTree }

// noteStart remembers how the session found a work tree. One that is resumed keeps its first note.
func (s session) noteStart(ctx context.Context, checkout *git.Checkout) error {
	state, err := s.open(ctx, turnsState)
	if err != nil {
		return err
	}
	defer state.Close()
	if state.Get(startKey(checkout)) != nil {
		return nil
	}
	now, err := checkout.Now(ctx)
	if err != nil {
		return err
	}
	note, err := json.Marshal(now)
	if err != nil {
		return err
	}
	return state.Set(startKey(checkout), note)
}

// start returns what noteStart noted, or else the zero Moment.
func (s session) start(ctx context.Context, checkout *git.Checkout) (start git.Moment) {
	state, err := s.open(ctx, turnsState)
	if err != nil {
		return git.Moment{}
	}
	defer state.Close()
	if json.Unmarshal(state.Get(startKey(checkout)), &start) != nil {
		return git.Moment{}
	}
	return start
}

func sentBackKey(event config.Event) string { return "sent back on " + event.String() }

// countSendingBack notes that a turn is to be sent back, and returns how many times in a row that makes.
func (s session) countSendingBack(ctx context.Context, event config.Event) (int, error) {
	state, err := s.open(ctx, turnsState)
	if err != nil {
		return 0, err
	}
	defer state.Close()
	before, _ := strconv.Atoi(string(state.Get(sentBackKey(event)))) // With no value it is 0.
	return before + 1, state.Set(sentBackKey(event), []byte(strconv.Itoa(before+1)))
}

// endTurn starts that count anew. If it can't, the next turn only has fewer tries.
func (s session) endTurn(ctx context.Context, event config.Event) {
	if state, err := s.open(ctx, turnsState); err == nil {
		defer state.Close()
		_ = state.Set(sentBackKey(event), nil)
	}
}
