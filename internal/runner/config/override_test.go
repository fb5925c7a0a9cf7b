package config

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestAnOverrideSuggestsOnlyItsOwnKeys(t *testing.T) {
	messageFor := func(key string) string {
		_, err := loadProject(t, map[string]string{DefaultName: "[override.a]\n" + key + " = true"})
		return fmt.Sprint(err)
	}
	if message := messageFor("skpi"); !strings.Contains(message, "skip") {
		t.Error(message)
	}
	forbidden := regexp.MustCompile(`\b(script|repo|rev)\b`)
	for _, key := range []string{"zzzzzz", "scrpt"} {
		if message := messageFor(key); forbidden.MatchString(message) || !strings.Contains(message, key) {
			t.Error(message)
		}
	}
}
