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

// SessionsDir returns the folder for what is remembered within an agent's session.
func SessionsDir() string { return StateDir() + "/sessions" }

// StateDir returns the folder for what airsl keeps outside any repository, such as the approvals of a project that has none.
func StateDir() string {
	if state := os.Getenv("XDG_STATE_HOME"); path.IsAbs(state) {
		return state + "/airsl"
	}
	return os.Getenv("HOME") + "/.local/state/airsl"
}
