package editorconfig

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func TestProperties(t *testing.T) {
	project := fstest.MapFS{
		".editorconfig":       {Data: []byte("[*]\na = top\nb = top\n[docs/*.md]\nb = docs\n")},
		"docs/.editorconfig":  {Data: []byte("[*.md]\na = unset\n[/deep/**]\nc = deep\n")},
		"other/.editorconfig": {Data: []byte("\uFEFFroot = true\r\n[*]\r\nInsert_Final_Newline = False\r\n")},
		"bad/.editorconfig":   {Data: []byte("[[a]\na = b\n")},
	}
	var m Matcher
	for file, want := range map[string]string{
		"é.md":            "map[a:top b:top]",
		"docs/a.md":       "map[b:docs]",
		"docs/deep/a.txt": "map[a:top b:top c:deep]",
		"other/a":         "map[insert_final_newline:false]",
		"bad/a":           "map[] bad/.editorconfig: a section has a bad pattern",
	} {
		sources, err := SourcesOf(project, file)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintln(m.Properties(sources)); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}
