package tomlfile

import (
	"strings"
	"testing"
)

func TestPastedCharactersAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"\u00a0use = 'a'":     "no-break space",
		"use\u00a0= 'a'":      "no-break space",
		"use =\u00a0'a'":      "no-break space",
		"use = 'é'\u00a0":     "no-break space",
		"use = 1\u00a0":       "no-break space",
		"use = true\u00a0":    "no-break space",
		"use = ['a',\u00a0]":  "no-break space",
		"[[hook]]\u00a0":      "no-break space",
		"use = “a”":           "curly quote (U+201C",
		"\u200buse = 'a'":     "invisible character (U+200B)",
		"clé = 'a'":           "U+00E9 'é'",
		"use = 'a\u00a0' 'b'": "expected",
		"use = ":              "",
	} {
		for _, end := range []string{"", "\r\n"} {
			_, err := Parse("a.toml", []byte("\ufeff# é\r\n"+line+end))
			if err == nil || !strings.HasPrefix(err.Error(), "a.toml:2: ") || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %q", line, err, want)
			}
		}
	}
}
