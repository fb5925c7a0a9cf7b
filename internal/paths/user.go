package paths

import (
	"os"
	"path"
)

// CacheDir returns airsl's folder among the user's caches.
func CacheDir() (string, error) {
	caches, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return caches + "/airsl", nil
}

// StateDir returns the folder of airsl's approvals for projects that are no repository.
func StateDir() string {
	if state := os.Getenv("XDG_STATE_HOME"); path.IsAbs(state) {
		return state + "/airsl"
	}
	return os.Getenv("HOME") + "/.local/state/airsl"
}
