// Package language knows how to install packages for Python, Node and Go. It starts no
// installer itself, and decides nothing about what one may reach.
//
//   - An Interpreter is the user's python, node or go. None is ever downloaded.
//   - An environment is a folder of installed packages, with their programs in bin.
//   - A Registry is a server of packages. An installer reaches it through a relay, which
//     holds the user's credentials.
//   - A listing is a registry's page about the versions of one package.
//   - A pin names one version of a package, as NAME@VERSION.
package language

import (
	"net/http"
	"strings"
	"unicode"
)

// A Language is one of the values of pre-commit's key "language" that needs an install.
type Language interface {
	// Settings reads the user's own, from variables and files. It starts no program.
	Settings(Interpreter) (Settings, error)
	// Parse sorts out a hook's extra packages. It touches no disk.
	Parse(packages []string) (Packages, error)
	// BuildTools returns the packages that can build the checkout in dir, if many repositories
	// need just those. One environment of them then serves all, as Job.Tools.
	BuildTools(dir string) []string
	// Install fills an empty environment, and returns a pin for each package from a registry.
	Install(Job) (pins []string, err error)
	// IsHealthy reports whether an environment that was once whole can still run.
	IsHealthy(dir string) bool
	// Activate returns the folders for a hook's PATH, and its other variables as NAME=value.
	Activate(dir string, interpreter Interpreter) (path, variables []string)

	Protocol
	finder
}

// A Protocol is what a relay has to know of a language's registries.
type Protocol interface {
	// Classify says what a path below a registry's URL asks for.
	Classify(path string) Resource
	// Negotiate asks for a form of listing that Rewrite can read.
	Negotiate(header http.Header)
	// Rewrite returns a listing with the result of relink in place of each link to a file.
	// It may leave out the versions that pins rule out.
	Rewrite(listing []byte, pins []string, relink func(link string) string) ([]byte, error)
}

// A Resource is a kind of thing that an installer asks a registry for.
type Resource int

// The resources. A registry's other pages can show the user's credentials.
const (
	Other Resource = iota
	Listing
	File
)

// Named returns the Language that pre-commit calls name, or nil.
func Named(name string) Language {
	switch name {
	case "python":
		return python{}
	case "node":
		return node{}
	case "golang":
		return golang{}
	}
	return nil
}

// A Job is one install. All its paths are real.
type Job struct {
	Dir     string // the environment
	Scratch string // a folder that goes when the install ends
	Source  string // a copy of the hook's repository, directly in Scratch, or "" if it has none
	Tools   string // the environment of the BuildTools, which is read-only, or ""

	Interpreter Interpreter
	Path        SearchPath
	Packages    Packages
	Pins        []string
	// Registries are as the installer reaches them: through the relay, or in a folder.
	Registries []Registry

	// Run runs a step to its end, confined, in Source or else in Scratch. It returns the standard output.
	// A step may leave links anywhere in Dir and Scratch, so airsl itself writes there only before the first.
	Run func(Step) (string, error)
}

// A Step is one program of an install. It may read the interpreter, and write in Dir and Scratch.
type Step struct {
	Name      string // for messages, as in "npm pack"
	Args      []string
	Variables []string // as NAME=value
	Read      []string // what else it consists of
}

// IsPin reports whether text is NAME@VERSION, and could be taken for nothing else.
func IsPin(text string) bool {
	name, version := splitPin(text)
	return isWord(strings.TrimPrefix(name, "@"), "._~/-") && isWord(version, ".+!_-")
}

func splitPin(pin string) (name, version string) {
	at := strings.LastIndexByte(pin, '@')
	if at <= 0 {
		return pin, ""
	}
	return pin[:at], pin[at+1:]
}

// isWord reports whether text has only ASCII letters, digits and these marks, and starts as no option or path does.
func isWord(text, marks string) bool {
	isForeign := func(r rune) bool {
		isAlphanumeric := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
		return !isAlphanumeric && !strings.ContainsRune(marks, r)
	}
	return text != "" && !strings.ContainsAny(text[:1], "-./") && !strings.ContainsFunc(text, isForeign)
}
