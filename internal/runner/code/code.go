// Package code finds the files of a checkout that decide what a hook does.
//
// A hook's code is its script with the modules that it requires, or the files that its command
// names with those that they load. No sandbox bounds a trusted hook, and none keeps a guard
// from being emptied, so for those hooks the code is approved along with the grants.
package code

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/paths"
)

// Code is a hook's files, each with its digest. Their names are as paths.Relative gives them
// from the top of the checkout.
type Code struct {
	// Script is the real file of a Lua hook.
	Script string `json:"script,omitempty"`
	// Digests is empty for a module that was looked for and is absent. See also IsListing.
	Digests map[string]string `json:"digests,omitempty"`
	// Started is like Digests, for the code of the programs that a Lua hook starts.
	Started map[string]string `json:"started,omitempty"`
}

// The endings of a listing's name, after its folder.
const (
	luaListing    = "/"
	pythonListing = "/*.py"
)

// IsListing reports whether a name in Code.Digests is no file's, but stands for the names of the modules in a folder.
func IsListing(name string) bool {
	return strings.HasSuffix(name, luaListing) || strings.HasSuffix("/"+name, pythonListing)
}

// codeOf returns the Code that these absolute paths make up.
func codeOf(root string, files []string) Code {
	code := Code{Digests: map[string]string{}}
	for _, path := range files {
		name := paths.Relative(root, filepath.Clean(path))
		if strings.HasSuffix(path, "/") {
			name += "/"
		}
		code.Digests[name] = Digest(root, name)
	}
	return code
}

// Digest returns what Code.Digests would hold now for a name.
func Digest(root, name string) string {
	path := filepath.Clean(paths.Join(root, name))
	if folder, isListing := strings.CutSuffix(path, pythonListing); isListing {
		return Sum(strings.Join(pythonModuleNames(folder), "\x00"))
	}
	if strings.HasSuffix(name, luaListing) {
		listing := strings.Join(luaFiles(path), "\x00")
		return Sum(strings.ReplaceAll(listing, path, ""))
	}
	target, err := paths.Real(path)
	if err != nil || !paths.Resolves(target) {
		return ""
	}
	// What lies outside is the user's own, and may be upgraded. Only the way there can be pulled.
	leavesCheckout := paths.Within(path, root) && !paths.Within(target, root)
	if leavesCheckout || !paths.IsFile(target) {
		return Sum("-> " + paths.Relative(root, target))
	}
	return sumOfFile(target)
}

// sumLength is half of a SHA-256.
const sumLength = 16

// Sum returns the digest of a text.
func Sum(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:sumLength])
}

func sumOfFile(path string) string {
	hash := sha256.New()
	if file, err := os.Open(path); err == nil { // What can't be read can't be run.
		defer file.Close()
		_, _ = io.Copy(hash, file)
	}
	return hex.EncodeToString(hash.Sum(nil)[:sumLength])
}
