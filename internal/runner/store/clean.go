package store

import (
	"errors"
	"os"
	"strings"

	"airsl/internal/lib/disk"
)

// Folder returns the real path of the store, which need not exist.
func (s *Store) Folder() string { return s.dir }

// Clean removes every entry, and returns how many it left because they are being built.
func (s *Store) Clean() (busy int, err error) {
	failures := []error{disk.RemoveScratch(s.dir + "/" + interpretersFolder)}
	for _, folder := range [...]string{environmentsFolder, reposFolder, updatesFolder} {
		names, _ := os.ReadDir(s.dir + "/" + folder) // it is made at first use
		var keys []string
		for _, name := range names {
			keys = append(keys, strings.TrimSuffix(name.Name(), lockSuffix))
		}
		for _, key := range sortedSet(keys) {
			if err := s.entry(folder, key).removeUnlessBusy(); errors.Is(err, errBusy) {
				busy++
			} else {
				failures = append(failures, err)
			}
		}
	}
	return busy, errors.Join(failures...)
}

func (e entry) removeUnlessBusy() error {
	unlock, err := e.tryLock()
	if err != nil {
		return err
	}
	defer unlock()
	return e.remove()
}

// ForgetTags lets each tag be fetched as it is now. Clean alone does not.
func (s *Store) ForgetTags() error { return disk.RemoveScratch(s.tags) }
