package files

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"airsl/internal/kernel"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// A scratch is the private folder of one event. Its name is the same at each event in a
// project, since tools key their caches by path. The next event also clears what a killed one left.
type scratch struct {
	project string

	once sync.Once
	temp disk.Temp
	err  error
}

func (s *scratch) path() (string, error) {
	s.once.Do(func() { s.temp, s.err = claimTemp(s.project) })
	return s.temp.Path, s.err
}

// claimTemp returns the project's folder, empty. If another event holds that, or another user made it, it makes a new one.
func claimTemp(project string) (disk.Temp, error) {
	parent, err := paths.Real(cmp.Or(kernel.TempParent(), os.TempDir()))
	if err != nil {
		return disk.Temp{}, err
	}
	sum := sha256.Sum256([]byte(project))
	dir := filepath.Join(parent, fmt.Sprintf("%s%d-%x", disk.TempPrefix, os.Getuid(), sum[:6]))
	_ = os.Mkdir(dir, 0o700) // holding it tells
	if temp, isHeld := disk.HoldTemp(dir); isHeld {
		if temp.Empty() == nil {
			return temp, nil
		}
		temp.Release()
	}
	return disk.MakeTemp(parent)
}
