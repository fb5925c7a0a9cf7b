package bundle

import (
	"math/rand/v2"
	"strings"
	"testing"

	"airsl/internal/lua/source"
	"airsl/internal/term"
)

func TestAnyBytesSurviveAndStayVisible(t *testing.T) {
	pieces := []string{"]", "=", "]=]", "]==", "[[", "\n", "\r", "\r\n", " ", "\t", `"`, `\`, "\x00", "\x1b", "\xff", "é", "\u202e", "\ufffd", "1", strings.Repeat("a", 97)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var content string
		for range random.IntN(8) {
			content += pieces[random.IntN(len(pieces))]
		}
		b, name := New(source.File{Path: "hook.lua"}), "a"+content
		b.Files[name] = content
		text := b.String()
		if term.Text(text) != text {
			t.Fatalf("%q is written with characters that a terminal would act on", content)
		}
		for _, saved := range []string{text, byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n")} {
			parsed, err := Parse(source.File{Path: "b.lua", Text: saved})
			if err != nil || !Is(saved) || parsed.Files[name] != content {
				t.Fatalf("%q did not survive (%v):\n%s", content, err, saved)
			}
		}
	}
}

func TestOnlyDeclarationsAreAccepted(t *testing.T) {
	const start, end = "airsl_bundle(1)\nscript 'a.lua' ''\n", "\nend_of_bundle()"
	for text, want := range map[string]string{
		"airsl_bundle(2)" + end:           "only format 1",
		"airsl_bundle(1)":                 "cut short",
		start:                             "cut short",
		"airsl_bundle(1)" + end:           "holds no script",
		start + "script 'b.lua' ''" + end: "b.lua:3: bad bundle: script b.lua repeats",
		start + "module 'm' '' module 'm' ''" + end:       "repeats",
		start + "folder 'm' file 'm' ''" + end:            "repeats",
		start + "module './m' ''" + end:                   "not a clean, relative path",
		start + "module 'm' ('a' .. 'b')" + end:           "want a script",
		start + "module 'm' '' ''" + end:                  "want a script",
		start + "local grants = { read = { '/' } }" + end: "want a script",
	} {
		if _, err := Parse(source.File{Path: "b.lua", Text: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
