package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const goodManifest = "[extension]\nname = \"a-1\"\nversion = \"1\"\nentry = \"main.lua\"\napi = 1\n"

func fireManifest(t *testing.T, manifest string) result {
	t.Helper()
	const ran = `airsstack.stdio.error("ran")`
	dir := scratch(t, map[string]string{"ext/extension.toml": manifest, "ext/main.lua": ran, "outside.lua": ran})
	if err := os.Symlink("../outside.lua", filepath.Join(dir, "ext", "link.lua")); err != nil {
		t.Fatal(err)
	}
	return airslIn(t, dir, "", "ext", "fire", "ext", "go", "--policy", "trusted", "--var", "UP=/a/..", "--var", "EMPTY=")
}

func TestBadManifestsNameTheKeyAndRunNothing(t *testing.T) {
	changed := func(from, to string) string { return strings.Replace(goodManifest, from, to, 1) }
	asking := func(line string) string { return goodManifest + "[capabilities]\n" + line }
	for manifest, want := range map[string]string{
		"":                                           `extension.toml:1: "extension" is missing`,
		"[extension\n":                               "extension.toml:1: ",
		"\xff\xfe[\x00":                              "UTF-16",
		goodManifest + strings.Repeat("#", 2e6):      "larger than 1MiB",
		goodManifest + "author = 'x'":                `extension.toml:6: extension: unknown key "author"`,
		goodManifest + "[limit]":                     `:6: unknown key "limit"; did you mean "limits"?`,
		goodManifest + "[limits]\nmemory = 8":        "limits.memory: want a string",
		goodManifest + "[limits]\nmemory = 'x'":      "limits.memory: ",
		goodManifest + "[limits]\ninstructions = -1": "limits.instructions: ",
		changed("api = 1", ""):                       `:1: extension: "api" is missing`,
		changed("api = 1", "api = 2"):                "extension.api: want the number 1",
		changed("api = 1", "api = [1]"):              "extension.api: want the number 1",
		changed(`"1"`, "1"):                          "extension.version: want a string",
		changed("a-1", "a--1"):                       "extension.name: ",
		changed("a-1", "aXb"):                        "extension.name: ",
		changed("main.lua", "../outside.lua"):        "extension.entry: ../outside.lua is outside",
		changed("main.lua", "/main.lua"):             "extension.entry: /main.lua is outside",
		changed("main.lua", "link.lua"):              "extension.entry: link.lua is outside",
		changed("main.lua", "gone.lua"):              ":4: extension.entry: gone.lua is not a file",
		asking("fs.reed = []"):                       `:7: capabilities.fs: unknown key "reed"`,
		asking("regex = 'yes'"):                      "capabilities.regex: want true or false",
		asking("fs.read = '/a'"):                     "capabilities.fs.read: want a list of strings",
		asking("proc.run = ['git', 1]"):              "capabilities.proc.run: want a list of strings",
		asking("env.read = ['']"):                    "capabilities.env.read: ",
		asking("fs.read = ['$HOME/a']"):              "capabilities.fs.read: $HOME has no value",
		asking("fs.read = ['$EMPTY/']"):              "capabilities.fs.read: $EMPTY has no value",
		asking("fs.read = ['/${A']"):                 "capabilities.fs.read: '/${A' has a ${",
		asking("fs.write = ['a']"):                   "capabilities.fs.write: a must be an absolute path",
		asking("optional.fs.read = ['$UP/b']"):       ":7: capabilities.optional.fs.read: /a/../b must be an absolute path",
		asking("teleport = true"):                    "requires module teleport",
	} {
		got := fireManifest(t, manifest)
		if got.code != 1 || !strings.Contains(got.stderr, want) || strings.HasPrefix(got.stderr, "ran") {
			t.Errorf("%.200q: exit %d, %q; want %q", manifest, got.code, got.stderr, want)
		}
	}
}

func TestManifestAsSavedOnWindows(t *testing.T) {
	got := fireManifest(t, "\ufeff"+strings.ReplaceAll(strings.TrimSpace(goodManifest), "\n", "\r\n"))
	if got.code != 0 || got.stdout != "null\n" || !strings.HasPrefix(got.stderr, "ran") {
		t.Errorf("exit %d, %q, %q", got.code, got.stdout, got.stderr)
	}
}
