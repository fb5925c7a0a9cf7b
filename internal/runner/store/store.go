// Package store keeps the repositories that hooks come from, and the environments that they run
// in. All of a user's projects share it.
//
//   - A Source names a repository at a rev. A Repo is its checkout.
//   - A Spec says what a hook needs installed. An Environment is the result.
//   - An entry is the folder of one Repo or Environment. It is built under a file lock, and counts
//     only once its marker is written. Its contents are as untrusted as any checkout's.
//   - A Lock is a project's airsl.lock: the commit of each Source, and the versions for each Spec.
//
// Only the fetch runs unconfined. Finding an entry that exists reads a few small files.
package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/term"
	"airsl/internal/toolchain/language"
)

// The folders of a store.
const (
	reposFolder        = "repos"
	environmentsFolder = "environments"
	interpretersFolder = "interpreters"
	updatesFolder      = "updates"
	tagsFolder         = "tags"
)

// ErrMissing says that an entry has yet to be fetched or installed.
var ErrMissing = errors.New("it is not in the store")

// Options are what a Store is opened with.
type Options struct {
	// Project is the real folder that relative paths start from. No program in it or in its other checkouts is used.
	Project string
	Lock    *Lock // nil if the project has none
	// Path lists folders that are searched for interpreters and installers before PATH.
	Path []string
	// Progress gets a line for each fetch, install and warning, one call at a time. It may be nil.
	Progress func(line string)
}

// A Store serves one command, and remembers its answers. It is safe for concurrent use.
type Store struct {
	options Options
	dir     string // real
	tags    string // the real folder that remembers what each tag was
	path    language.SearchPath
	slots   chan struct{} // one for each fetch or install that is running
	mode    mode

	repos    memo[Repo]
	installs memo[struct{}]
	origins  memo[origin]

	mu   sync.Mutex
	used Lock
}

// Open returns the user's store. It makes no folder.
func Open(options Options) (*Store, error) {
	cache, err := cacheFolder()
	if err != nil {
		return nil, err
	}
	checkouts := append(git.CheckoutsAround(options.Project), options.Project)
	const minSlots = 8 // much of an install is waiting for the network
	return &Store{
		options: options, dir: cache + "/store", tags: cache + "/store/" + tagsFolder,
		path: language.NewSearchPath(checkouts, options.Path...), slots: make(chan struct{}, max(runtime.NumCPU(), minSlots)),
	}, nil
}

// cacheFolder returns the real path of airsl's.
func cacheFolder() (string, error) {
	dir, err := paths.CacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for hooks' repositories and packages: %w", err)
	}
	return paths.Real(dir)
}

func (s *Store) say(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.options.Progress != nil {
		s.options.Progress(term.Line(line))
	}
}

// keyOf returns a file name that stands for parts, whatever they hold.
func keyOf(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:12])
}

// A memo does the work for each key once. Callers that come meanwhile wait for it.
type memo[T any] struct{ answers sync.Map }

func (m *memo[T]) get(key string, work func() (T, error)) (T, error) {
	answer, _ := m.answers.LoadOrStore(key, sync.OnceValues(work))
	return answer.(func() (T, error))()
}
