package config

import (
	"errors"
	"slices"
	"strings"

	"airsl/internal/lib/backtrack"
	"airsl/internal/lib/filetype"
	"airsl/internal/lib/glob"
	"airsl/internal/lib/regex"
	"airsl/internal/runner/config/precommit"
)

// A Filter chooses a hook's files, by their paths from its home.
//
// A glob with no slash matches at any depth. One whose last part has no wildcard, such as
// "vendor" or "web/dist/", also matches all that is in a folder of that name.
type Filter struct {
	Files, Exclude           []string
	FilesRegex, ExcludeRegex string

	Types filetype.Selector
	// Scopes are the patterns of one of pre-commit's configs, and of the hook in it.
	Scopes []precommit.Scope
	// Orphans are the folders, each with a final slash, whose own configs keep their files to themselves.
	Orphans []string
}

// Admits applies what Compile's test leaves out: the parts that may read the file, or fail.
func (f Filter) Admits(file filetype.File) (bool, error) {
	if slices.ContainsFunc(f.Orphans, func(folder string) bool { return strings.HasPrefix(file.Path, folder) }) {
		return false, nil
	}
	return precommit.Takes(file, f.Types, f.Scopes...)
}

// Selects reports whether the filter asks for certain files, so that its hook is skipped without any.
func (f Filter) Selects() bool {
	return len(f.Files)+len(f.Types.All)+len(f.Types.Any) > 0 || f.FilesRegex != ""
}

// LeavesOut reports whether the filter names files to leave out.
func (f Filter) LeavesOut() bool { return len(f.Exclude)+len(f.Types.None) > 0 || f.ExcludeRegex != "" }

type matcher func(path string) bool

// A Test reports whether a slash path is chosen. Its error says that a regex took too long to tell.
type Test func(path string) (bool, error)

// Compile returns the filter's Test. It is not for several goroutines at once.
func (f Filter) Compile() (Test, error) {
	files, filesErr := compileGlobs(f.Files)
	exclude, excludeErr := compileGlobs(f.Exclude)
	filesRegex, filesRegexErr := compileRegex(f.FilesRegex, true)
	excludeRegex, excludeRegexErr := compileRegex(f.ExcludeRegex, false)
	return func(path string) (bool, error) {
		isListed := files == nil || files(path)
		if !isListed || exclude != nil && exclude(path) {
			return false, nil
		}
		if isWanted, err := filesRegex(path); !isWanted {
			return false, err
		}
		isExcluded, err := excludeRegex(path)
		return !isExcluded && err == nil, err
	}, errors.Join(filesErr, excludeErr, filesRegexErr, excludeRegexErr)
}

func checkGlobs(globs []string) error {
	if _, err := compileGlobs(globs); err != nil {
		return err
	}
	for _, text := range globs {
		if err := checkSpelling(text); err != nil {
			return err
		}
	}
	return nil
}

func checkRegex(pattern string) error {
	_, err := compileRegex(pattern, false)
	return err
}

// compileRegex gives a pattern to the regex module, whose time is linear in the path. Only what that
// can't read, such as look-around, is read as Python does. Without a pattern, each path gets the answer unset.
func compileRegex(pattern string, unset bool) (Test, error) {
	if pattern == "" {
		return func(string) (bool, error) { return unset, nil }, nil
	}
	linear, err := regex.Compile(pattern)
	if err == nil {
		return func(path string) (bool, error) {
			for range linear.Matches(path, false, func(int) {}) {
				return true, nil
			}
			return false, nil
		}, nil
	}
	python, err := backtrack.Python(pattern, 0)
	if err != nil {
		return nil, err
	}
	return python.Matches, nil
}

// compileGlobs returns nil for no globs. Most are plain suffixes, which need no matcher.
func compileGlobs(globs []string) (matcher, error) {
	if len(globs) == 0 {
		return nil, nil
	}
	var suffixes []string
	var others []matcher
	for _, text := range globs {
		if plain := plainSuffixes(text); plain != nil {
			suffixes = append(suffixes, plain...)
			continue
		}
		other, err := compileGlob(text)
		if err != nil {
			return nil, err
		}
		others = append(others, other)
	}
	return func(path string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) }) ||
			slices.ContainsFunc(others, func(matches matcher) bool { return matches(path) })
	}, nil
}

// plainSuffixes returns the endings that a glob such as "*.go" or "*.{js,ts}" stands for, or else nil.
func plainSuffixes(text string) []string {
	rest, starred := strings.CutPrefix(text, "*")
	stem, choices, braced := strings.Cut(rest, "{")
	choices, closed := strings.CutSuffix(choices, "}")
	if !starred || braced != closed || strings.ContainsAny(stem+choices, `*?[]{}\/`) {
		return nil
	}
	suffixes := strings.Split(choices, ",")
	for i, choice := range suffixes {
		suffixes[i] = stem + choice
	}
	return suffixes
}

func compileGlob(text string) (matcher, error) {
	if text == "." || text == "./" {
		text = "**"
	}
	text, foldersOnly := strings.CutSuffix(text, "/")
	anyDepth := !strings.Contains(text, "/")
	text = strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/")
	folders := foldersOnly || !strings.ContainsAny(baseName(text), "*?[")
	pattern, err := glob.Parse(text)
	literal := !strings.ContainsAny(text, `*?[{\`)
	matches := func(path string) bool {
		if anyDepth {
			path = baseName(path)
		}
		if literal {
			return path == text
		}
		return pattern.Match(path, func(int) {})
	}
	return func(path string) bool {
		if !foldersOnly && matches(path) {
			return true
		}
		for end := strings.LastIndexByte(path, '/'); folders && end > 0; end = strings.LastIndexByte(path[:end], '/') {
			if matches(path[:end]) {
				return true
			}
		}
		return false
	}, err
}

func baseName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }
