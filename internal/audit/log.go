// Package audit appends what scripts, programs and hooks did to a file, as JSON lines.
//
// A run is one script, program or hook, from its start line to its end line. A log
// may hold any number of runs, of this process and of others, with their lines mixed.
// No line holds text that a run chose, other than the names of what it asked to reach.
package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// A Log is an open audit log. It is safe for concurrent use, and a nil Log records nothing.
type Log struct {
	file           *os.File
	name, realPath string

	lock      sync.Mutex
	lastStart int64 // in microseconds, and different for each run
	err       error // the first failed write
}

// Open opens the log at path. It refuses a file that one of the held sets could alter.
func Open(path string, held ...grants.Set) (*Log, error) {
	realPath, err := paths.Real(path)
	if err != nil {
		return nil, fmt.Errorf("--audit %s: %w", term.Quote(path), err)
	}
	l := &Log{name: path, realPath: realPath}
	for _, set := range held {
		if err := l.CheckOutOfReach(set); err != nil {
			return nil, err
		}
	}
	if l.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err != nil {
		return nil, fmt.Errorf("--audit: %w", err)
	}
	return l, nil
}

// CheckOutOfReach returns an error if held could alter the log. Nothing keeps it from what is unrestricted.
func (l *Log) CheckOutOfReach(held grants.Set) error {
	if held.IsUnrestricted() || !held.Allows(grants.Write, l.realPath) {
		return nil
	}
	return fmt.Errorf("--audit %s is under a write grant, where what runs could alter it; choose another place", term.Quote(l.name))
}

// Close closes the log, and reports any line that was lost.
func (l *Log) Close() error {
	if l == nil {
		return nil
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	return errors.Join(l.err, l.file.Close())
}

func (l *Log) newRunID() string {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.lastStart = max(time.Now().UnixMicro(), l.lastStart+1)
	return strconv.FormatInt(l.lastStart, 36) + "-" + strconv.Itoa(os.Getpid())
}

// write appends a line, and returns the first failure of this or an earlier write.
func (l *Log) write(line any) error {
	l.lock.Lock()
	defer l.lock.Unlock()
	text, err := json.Marshal(line)
	if err == nil {
		err = appendLine(l.file, text)
	}
	if err != nil && l.err == nil {
		l.err = fmt.Errorf("--audit: %w", err)
	}
	return l.err
}

// appendLine adds a whole line or nothing: on a full disk, half of one would spoil the next run's first.
func appendLine(file *os.File, line []byte) error {
	// The lock keeps another process from appending to the half that is about to go.
	if unix.Flock(int(file.Fd()), unix.LOCK_EX) == nil {
		defer unix.Flock(int(file.Fd()), unix.LOCK_UN) //nolint:errcheck // closing the file unlocks it too
	}
	written, err := file.Write(append(line, '\n'))
	if err == nil || written == 0 {
		return err
	}
	end, undoErr := file.Seek(0, io.SeekCurrent)
	if undoErr == nil {
		undoErr = file.Truncate(end - int64(written))
	}
	return errors.Join(err, undoErr)
}
