package credentials

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

// The guard's globs would take too long for every file of a project, so they are the oracle here.
func TestTheNamesAreThoseOfProtectFiles(t *testing.T) {
	source, err := os.ReadFile("../../../hooks/catalogue/lib/guard/credentials.lua")
	if err != nil {
		t.Fatal(err)
	}
	globOf := func(name string) string {
		text := regexp.MustCompile(`local ` + name + ` = ("[^"]*"(?:\s*\.\. "[^"]*")*)`).FindSubmatch(source)[1]
		return regexp.MustCompile(`"\s*\.\. "|"`).ReplaceAllString(string(text), "")
	}
	anywhere, public := globOf("ANYWHERE"), globOf("PUBLIC")

	// Each word of the globs is tried alone, and with each other.
	words := regexp.MustCompile(`[\w.-]+`).FindAllString(anywhere+","+public, -1)
	tried := 0
	for _, first := range append(words, "", "app") {
		for _, second := range append(words, "") {
			for _, name := range []string{first + second, first + "." + second} {
				isFolder := doublestar.MatchUnvalidated(anywhere, name+"/inner")
				want := doublestar.MatchUnvalidated(anywhere, name) && !doublestar.MatchUnvalidated(public, name)
				if tried++; strings.Trim(name, ".") != "" && isNamedSo(name, isFolder) != want {
					t.Fatalf("protect-files says %v of %q", want, name)
				}
			}
		}
	}
	if tried < 1000 {
		t.Errorf("only %d names were tried", tried)
	}
}
