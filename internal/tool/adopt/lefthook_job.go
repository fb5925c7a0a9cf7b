package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"airsl/internal/lib/filetype"
	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// lefthookHook returns the hook for one command or script.
func (p project) lefthookHook(settings lefthookSettings, event string, job lefthookJob) (hook, error) {
	line := job.commandLine(settings, event)
	if err := job.checkKeys(settings, event, line); err != nil {
		return hook{}, err
	}
	c, err := commandOf(line, event)
	if err != nil {
		return hook{}, err
	}
	c.dir = strings.Trim(path.Clean("/"+job.Root), "/")
	c.set = job.Env
	c.fixes = c.fixes || job.StageFixed && event == "pre-commit"
	h, err := p.hookFor(c)
	if err != nil {
		return hook{}, err
	}
	if isSkippable(job.id()) {
		h.name = job.id()
	}
	h.on, h.timeout, h.verbose = []string{event}, job.Timeout, job.Follow
	h.skipDuring = slices.Compact(slices.Sorted(slices.Values(job.Skip)))
	switch {
	case !bringsFiles(event):
		return withoutFiles(h, c.takesFiles), nil
	case job.Script != "" && !c.takesFiles: // lefthook runs it whatever the files are
		return h, nil
	}
	h.filter, err = p.lefthookFilter(settings, job)
	return h, err
}

// lefthookFilter chooses the files that a job is given, or without which it is skipped.
func (p project) lefthookFilter(settings lefthookSettings, job lefthookJob) (f config.Filter, err error) {
	style := gobwas
	if settings.GlobMatcher == "doublestar" {
		style = doublestar
	}
	if f.Files, f.FilesRegex, err = style.translateFor(p.Files, job.Glob, "(?i)"); err != nil {
		return f, err
	}
	if f.Exclude, f.ExcludeRegex, err = style.translateFor(p.Files, job.Exclude, ""); err != nil {
		return f, err
	}
	f.ExcludeRegex = anyOf(f.ExcludeRegex, job.excludeRegex)
	for _, kind := range job.FileTypes {
		switch kind {
		case filetype.Text, filetype.Binary, filetype.Executable:
			f.Types.All = append(f.Types.All, kind)
		case "not executable":
			f.Types.All = append(f.Types.All, filetype.NonExecutable)
		case "not symlink": // a program is given none
		default:
			return f, fmt.Errorf("airsl has no type of file like %s", term.Quote(kind))
		}
	}
	if !f.Selects() {
		f.Files = everyFile().Files
	}
	return f, nil
}

// commandLine returns the text that lefthook gives a shell, but for the files and git's arguments.
func (job lefthookJob) commandLine(settings lefthookSettings, event string) string {
	line := job.Run + " " + job.Args
	if job.Script != "" {
		file := path.Join(cmp.Or(settings.SourceDir, ".lefthook"), event, job.Script)
		if job.Args == "" && !bringsFiles(event) {
			job.Args = "{0}"
		}
		line = job.Runner + " " + term.QuoteForSh(file) + " " + job.Args
	}
	for name, text := range settings.Templates {
		line = strings.ReplaceAll(line, "{"+name+"}", text)
	}
	return strings.TrimSpace(strings.ReplaceAll(line, "{lefthook_job_name}", term.QuoteForSh(job.id())))
}

var (
	errSwitchedOff    = errors.New("it is switched off")
	errTypesUnderRoot = errors.New("lefthook looks for file_types outside its root, and so skips files that a hook would get")
)

// checkKeys says why airsl can't do as the job says.
func (job lefthookJob) checkKeys(settings lefthookSettings, event, line string) error {
	isExcluded := slices.ContainsFunc(job.ExcludeTags, func(tag string) bool { return tag == job.Name || slices.Contains(job.Tags, tag) })
	hasVariable := func(value string) bool { return strings.Contains(value, "$") }
	unknown := without(slices.Sorted(maps.Keys(job.Others)), "fail_on_changes_diff")
	mayReadStdin := job.UseStdin || job.Script != "" && job.Args == ""
	otherEventsFiles := map[string]string{"pre-commit": "{push_files}", "pre-push": "{staged_files}"}[event]
	switch {
	case slices.Contains(job.Skip, "true"), isExcluded:
		return errSwitchedOff
	case len(unknown) > 0:
		return fmt.Errorf("airsl does not know the key %s", term.Quote(unknown[0]))
	case settings.RC != "":
		return errors.New("lefthook first runs the file under rc, which may set any variable")
	case job.Only != nil, len(without(job.Skip, "merge rebase")) > 0:
		return errors.New("airsl has no conditions like its skip or only")
	case job.Interactive:
		return errors.New("it is interactive, and a hook gets no terminal")
	case !isOneOf(cmp.Or(job.FailOnChanges, "never"), "never false"):
		return errors.New("airsl has nothing like fail_on_changes")
	case slices.ContainsFunc(slices.Collect(maps.Values(job.Env)), hasVariable):
		return errors.New("its env is made from other variables, and set takes plain text")
	case job.Files != "", strings.Contains(line, "{files}"):
		return errors.New("a command of its own lists its files")
	case strings.Contains(line, "{all_files}"):
		return errors.New("it takes all files at each run, and a hook gets the changed ones")
	case otherEventsFiles != "" && strings.Contains(line, otherEventsFiles):
		return fmt.Errorf("it takes %s, and a hook gets the files of %s", otherEventsFiles, event)
	case strings.Contains(line, "{cmd}"):
		return errors.New("it wraps a command of another file")
	case event == "pre-push" && mayReadStdin:
		return errors.New("it may read the pushed refs, and a program gets the changed files instead")
	case job.Script != "" && job.Root != "":
		return errors.New("it is a script with a root")
	case job.Root != "" && len(job.FileTypes) > 0:
		return errTypesUnderRoot
	}
	return nil
}

// differences returns notes on how h, which carries the job, is not quite the job.
func (job lefthookJob) differences(h hook) (notes []string) {
	wasStaged := job.StageFixed || strings.Contains(job.Run, "git ")
	if h.fix && !wasStaged && h.runsOn("pre-commit") {
		notes = append(notes, "airsl stages its fixes, and lefthook did not")
	}
	if h.fix && h.noFiles {
		notes = append(notes, "it finds its own files, and needs a write grant to fix any but the changed ones")
	}
	if job.FailText != "" {
		notes = append(notes, "its fail_text is not shown")
	}
	return notes
}

var errRebindsArguments = errors.New(`a hook has its files in "$@", which its function, set or shift would replace`)

// commandOf turns lefthook's placeholders into arguments. A line that needs a shell keeps one.
func commandOf(line, event string) (c command, err error) {
	files, arguments := placeholder(`(?:staged_|push_)?files`), placeholder(`\d`)
	switch {
	case bringsFiles(event) && arguments.MatchString(line):
		return c, errors.New("it takes git's arguments, and a program gets the changed files instead")
	case !bringsFiles(event) && files.MatchString(line):
		return c, errors.New("it takes files, and " + event + " brings none")
	}
	// The old way to stage a fix.
	if restaging := regexp.MustCompile(`\s*(?:&&|;|\n)\s*git (?:add ` + files.String() + `|update-index --again)\s*$`); restaging.MatchString(line) {
		line, c.fixes = restaging.ReplaceAllString(line, ""), true
	}
	const stand = "airsl-arguments" // a plain word, which marks their place
	line = files.ReplaceAllString(strings.ReplaceAll(line, "{0}", "{files}"), stand)
	if event == "commit-msg" { // its only argument
		line = arguments.ReplaceAllString(line, stand)
	}
	line = arguments.ReplaceAllStringFunc(line, func(found string) string { return `"$` + strings.Trim(found, `"'{}`) + `"` })
	s, err := parseScript(line)
	if err != nil {
		return c, err
	}
	if s.countWord(stand) != strings.Count(line, stand) {
		return c, errors.New("it has a placeholder inside a word or quotes")
	}
	c.takesFiles = strings.Contains(line, stand)
	if c.takesFiles && s.rebindsArgumentsAt(stand) {
		return c, errRebindsArguments
	}
	words, plain := s.plainWords()
	at := slices.Index(words, stand)
	standsOnce := at >= 0 && strings.Count(line, stand) == 1
	if standsOnce && takesOptionsAnywhere(words[:at]) && areOptions(words[at+1:]) {
		words = slices.Delete(words, at, at+1)
	}
	if last := len(words) - 1; plain && words[last] == stand {
		words = words[:last]
	}
	if plain && strings.Count(line, stand) <= 1 && !slices.Contains(words, stand) {
		c.words = words
		return c, nil
	}
	c.words = []string{"sh", "-c", strings.ReplaceAll(line, stand, `"$@"`), "sh"}
	return c, nil
}

// placeholder matches one of lefthook's, with the quotes that may stand around it.
func placeholder(name string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(`(?:"\{X\}"|'\{X\}'|\{X\})`, "X", name))
}

// takesOptionsAnywhere reports whether a command is known to read its options alike before and after its files.
func takesOptionsAnywhere(words []string) bool {
	return hasAny(mapped(words, path.Base), "eslint prettier stylelint biome ruff black rubocop")
}

// areOptions reports whether words can as well stand before the files.
func areOptions(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.HasPrefix(word, "--") })
}
