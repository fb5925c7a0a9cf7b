package store

import (
	"strings"
	"testing"
)

func TestNoMessageHasAPassword(t *testing.T) {
	const index = "https://me:sesame=@example.com/simple"
	for _, message := range []string{
		Source{URL: "ssh://me:sesame@example.com/r", Rev: "v1"}.String(),
		Spec{Language: "python", Packages: []string{"--index-url " + index}}.Check().Error(),
		(&failure{output: "tried https://example.org/a and " + index}).Error(),
	} {
		if strings.Contains(message, "sesame") || !strings.Contains(message, "example.com") {
			t.Error(message)
		}
	}
}
