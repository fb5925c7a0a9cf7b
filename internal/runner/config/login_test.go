package config

import (
	"strings"
	"testing"
)

func TestAnErrorAboutAManifestHasNoPassword(t *testing.T) {
	for _, scheme := range []string{"https", "ssh"} {
		for _, id := range []string{"absent", "typo"} {
			text := strings.Replace(remote("v1", "id: "+id), "https://", scheme+"://me:sesame@", 1)
			_, err := loadProject(t, map[string]string{preCommitsName: text})
			if err == nil || strings.Contains(err.Error(), "sesame") || !strings.Contains(err.Error(), "example.com/r") {
				t.Errorf("%s over %s: %v", id, scheme, err)
			}
		}
	}
}
