package store

import (
	"context"
	"errors"
	"fmt"

	"airsl/ceilings"
	"airsl/internal/lib/disk"
)

// maxLockSize is as much as airsl reads of a TOML file.
const maxLockSize = ceilings.MiB

// A mode is what a Store does with its lock.
type mode int

const (
	obeying   mode = iota // it installs what the lock has, and warns of the rest
	extending             // the same with no warning, since its answers become the next lock
	updating              // as extending, but the lock counts only to tell that a tag has moved
)

// A Prepare function asks a Store for all the repositories and environments of a project.
type Prepare func(*Store) error

// WriteLock writes the project's lock, and returns it. What the old lock has and the project
// still uses stays as it is. With update, branches and packages are taken afresh.
func WriteLock(ctx context.Context, options Options, update bool, prepare Prepare) (*Lock, error) {
	s, err := Open(options)
	if err != nil {
		return nil, err
	}
	if update {
		err = s.prepareAfresh(ctx, prepare)
	} else {
		s.mode = extending
		err = prepare(s)
	}
	if err != nil {
		return nil, err
	}
	text, err := s.used.encode()
	if err != nil {
		return nil, err
	}
	if len(text) > int(maxLockSize) {
		return nil, fmt.Errorf("%s would be larger than %s", LockName, maxLockSize)
	}

	// An entry that was installed without the lock can't vouch for its own versions. Installing
	// again also shows that the lock works, before it replaces the old one.
	options.Lock = &s.used
	locked, err := Open(options)
	if err != nil {
		return nil, err
	}
	if err := prepare(locked); err != nil {
		return nil, err
	}
	return options.Lock, disk.Replace(options.Project+"/"+LockName, text, 0o644)
}

// prepareAfresh makes s an empty store inside itself, so that the entries in use stay as they are.
func (s *Store) prepareAfresh(ctx context.Context, prepare Prepare) error {
	e := s.entry(updatesFolder, keyOf(s.options.Project))
	unlock, err := e.waitForLock(ctx, func() { s.say("waiting for another airsl, which is updating this lock") })
	if err != nil {
		return err
	}
	defer unlock()
	if err := e.remove(); err != nil {
		return err
	}
	s.dir, s.mode = e.files(), updating
	return errors.Join(prepare(s), e.remove())
}

// obeyed returns the lock that chooses commits and versions, or nil.
func (s *Store) obeyed() *Lock {
	if s.mode == updating {
		return nil
	}
	return s.options.Lock
}

// record notes an answer of the store's, if a lock is being made.
func (s *Store) record(add func(used *Lock)) {
	if s.mode != obeying {
		s.mu.Lock()
		defer s.mu.Unlock()
		add(&s.used)
	}
}

// warnOfUnlocked lets an install go on, since a teammate may have changed the config with another tool.
func (s *Store) warnOfUnlocked(what string) {
	if s.options.Lock != nil && s.mode == obeying {
		s.say(fmt.Sprintf("warning: %s lacks %s; add it with airsl lock", LockName, what))
	}
}

// Size returns how many commits and packages l holds.
func (l *Lock) Size() (commits, packages int) {
	for _, e := range l.environments {
		packages += len(e.Pins)
	}
	return len(l.repos), packages
}
