package adopt

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"airsl/internal/runner/config"
)

// readLintStaged reads every lint-staged config of the project. The nearest one rules a file.
func (p project) readLintStaged() (sources []source, _ error) {
	type found struct {
		source
		tasks pairs
	}
	var all []found
	for _, file := range p.Files {
		s, name := source{file: file, manager: lintStaged}, path.Base(file)
		var tasks pairs
		var err error
		switch {
		case strings.Contains("/"+file, "/node_modules/") || p.first(file) == "":
			continue
		case name == "package.json":
			if tasks, err = p.packageTasks(file); err == nil && tasks == nil {
				continue
			}
		case isOneOf(name, ".lintstagedrc .lintstagedrc.json .lintstagedrc.yaml .lintstagedrc.yml"):
			err = p.decodeYAML(file, &tasks)
		case strings.HasPrefix(name, ".lintstagedrc.") || strings.HasPrefix(name, "lint-staged.config."):
			s = s.unread("it is a program, and airsl reads only JSON and YAML")
		default:
			continue
		}
		if err != nil && file == name {
			return nil, err
		} else if err != nil { // further down it may be a test's sample, which is broken on purpose
			s, tasks = s.unread(err.Error()), nil
		}
		all = append(all, found{s, tasks})
	}
	folders := mapped(all, func(f found) string { return path.Dir(f.file) })
	for i, f := range all {
		if slices.Index(folders, folders[i]) < i {
			f.source, f.tasks = f.unread("another config in its folder comes first"), nil
		}
		for _, task := range f.tasks {
			f.entries = append(f.entries, p.carryTask(folders[i], folders, task)...)
		}
		sources = append(sources, f.source)
	}
	return sources, nil
}

// packageTasks returns what a package.json has under "lint-staged", or nil.
func (p project) packageTasks(file string) (tasks pairs, err error) {
	text, err := readText(p.path(file))
	if err != nil || !strings.Contains(text, `"lint-staged"`) {
		return nil, err
	}
	var manifest struct {
		Tasks jsontext.Value `json:"lint-staged"`
	}
	if err = json.Unmarshal([]byte(text), &manifest, jsontext.AllowDuplicateNames(true)); err == nil && manifest.Tasks != nil {
		text, _ := jsonAsYAML(manifest.Tasks) // It has just been read as JSON.
		err = yaml.Load(text, &tasks)         // which keeps their order
	}
	if err != nil {
		return nil, inFile(file, text, err)
	}
	return tasks, nil
}

// carryTask returns an entry for each command of a glob in the config in dir.
func (p project) carryTask(dir string, folders []string, task pair) (entries []entry) {
	events := []string{"pre-commit"}
	var lines oneOrMore
	if task.value.Load(&lines) != nil || isOneOf(task.key, "linters ignore") {
		return []entry{{id: task.key, events: events, err: errors.New("it is not a glob with a command or a list of commands")}}
	}
	for _, line := range lines {
		if strings.TrimSpace(line) == "git add" { // airsl stages each fix
			continue
		}
		e := entry{id: task.key + ": " + line, events: events}
		if entries != nil { // a list stops at its first failure
			e.follows = []int{1}
		}
		e.hook, e.err = p.lintStagedHook(dir, folders, task.key, line)
		entries = append(entries, e)
	}
	return entries
}

func (p project) lintStagedHook(dir string, folders []string, glob, line string) (hook, error) {
	words, err := lintStagedWords(line)
	if err != nil {
		return hook{}, err
	}
	if dir == "." {
		dir = ""
	}
	h, err := p.hookFor(command{words: words, dir: dir, takesFiles: true, mayFix: true})
	if err != nil {
		return hook{}, err
	}
	h.on = []string{"pre-commit"}
	if h.filter, err = p.lintStagedFilter(dir, glob); err != nil {
		return hook{}, err
	}
	for _, other := range folders {
		isBelow := dir == "" || strings.HasPrefix(other, dir+"/")
		if other != "." && other != dir && isBelow {
			h.filter.Exclude = append(h.filter.Exclude, "/"+literalGlob(other)+"/")
		}
	}
	return h, nil
}

// lintStagedWords splits a command as lint-staged does. Quotes group, and unlike in a shell a backslash is plain text.
func lintStagedWords(line string) (words []string, _ error) {
	var openQuote rune
	inWord := false
	for _, c := range line {
		if openQuote == 0 && unicode.IsSpace(c) {
			inWord = false
			continue
		}
		if !inWord {
			words = append(words, "")
			inWord = true
		}
		switch {
		case openQuote == 0 && (c == '"' || c == '\''):
			openQuote = c
		case c == openQuote:
			openQuote = 0
		default:
			words[len(words)-1] += string(c)
		}
	}
	if openQuote != 0 {
		return nil, errors.New("it has a quote that is never closed")
	}
	return words, nil
}

// lintStagedFilter returns the filter for a glob in the config in dir.
func (p project) lintStagedFilter(dir, glob string) (f config.Filter, err error) {
	chosen, left := []string{glob}, []string(nil)
	if before, after, found := strings.Cut(glob, "!("); found { // any name but these
		names, rest, _ := strings.Cut(after, ")")
		chosen, left = []string{before + "*" + rest}, []string{before + "@(" + names + ")" + rest}
	} else if rest, found := strings.CutPrefix(glob, "!"); found {
		chosen, left = []string{"*"}, []string{rest}
	}
	fromRoot := func(glob string) string {
		if dir == "" || !strings.Contains(glob, "/") { // the hook's dir does the rest
			return glob
		}
		return literalGlob(dir) + "/" + strings.TrimPrefix(glob, "./")
	}
	if f.Files, f.FilesRegex, err = micromatch.translateFor(p.Files, mapped(chosen, fromRoot), ""); err != nil {
		return f, err
	}
	f.Exclude, f.ExcludeRegex, err = micromatch.translateFor(p.Files, mapped(left, fromRoot), "")
	return f, err
}
