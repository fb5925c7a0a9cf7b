package jsonc

import (
	"strings"
	"testing"
	"time"
)

func TestALineOfSlashesIsReadOnce(t *testing.T) {
	for _, dialect := range []Dialect{{NonFinite: true}, {Comments: true}} {
		for _, piece := range []string{"/", "/* "} {
			started := time.Now()
			dialect.Standardize([]byte(strings.Repeat(piece, 4<<20)))
			if took := time.Since(started); took > 10*time.Second {
				t.Errorf("%+v took %v over a line of %q", dialect, took, piece)
			}
		}
	}
}
