package config

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/hooks/catalogue"
	"airsl/internal/format/tomlfile"
	"airsl/internal/hosts"
	"airsl/internal/lib/filetype"
	"airsl/internal/term"
	"airsl/preset"
)

// A key is one key of a [[hook]], apart from the policy's, which preset declares.
// Decoding, its errors and the JSON schema all come from this table.
type key struct {
	name string
	help string
	// field returns where the value goes. The field's type says which values the key takes.
	field func(*entry) any
	// check refuses a value of the right type that is still wrong.
	check func(*entry) error
}

// An entry is a hook while its keys are being decoded.
type entry struct {
	Hook
	use, on []string
}

// Lists that are more than "a string or a list of strings".
type (
	words     []string // a list only, so that no one takes it for shell text
	moreArgs  []string // words that follow the catalogue's
	moreGlobs []string // globs that add to the catalogue's, which an empty list drops
	types     []string // types of file
)

// negated is a bool whose key says the opposite.
type negated bool

func keys() []key {
	return []key{
		{name: "use", help: "A hook of the catalogue, or a list of them. It brings defaults for every other key.",
			field: func(e *entry) any { return &e.use }},
		{name: "script", help: "A Lua script, relative to this file.",
			field: func(e *entry) any { return &e.Script }},
		{name: "run", help: "A program and its arguments, as a list. It is never given to a shell.",
			field: func(e *entry) any { return (*words)(&e.Run) }, check: checkRun},
		{name: "repo", help: "A git repository that holds the hook. Then use is an id in its manifest, or script a path in it.",
			field: func(e *entry) any { return &e.Repo.URL }},
		{name: "rev", help: "The repository's tag or commit.",
			field: func(e *entry) any { return &e.Repo.Rev }},
		{name: "packages", help: "More packages to install with a repository's or an included hook.",
			field: func(e *entry) any { return (*moreArgs)(&e.Environment.Packages) }},
		{name: "language_version", help: "The Python, Node or Go to install a repository's or an included hook with.",
			field: func(e *entry) any { return &e.Environment.Version }},
		{name: "install_net", help: "More hosts that the hook's install may reach.",
			field: func(e *entry) any { return &e.InstallNet }, check: func(e *entry) error { return grants.Validate(grants.Net, e.InstallNet) }},
		{name: "name", help: "The name in reports, SKIP and --only. By default the catalogue's, the script's or the program's.",
			field: func(e *entry) any { return &e.Name }},
		{name: "on", help: "The events: HOST:EVENT, or agent:KIND for that kind of event on each of agents.",
			field: func(e *entry) any { return &e.on }},
		{name: "args", help: "Arguments, which come before the files.",
			field: func(e *entry) any { return (*moreArgs)(&e.Args) }},
		{name: "files", help: "Globs that choose the files, from this file's folder. One with no slash matches at any depth.",
			field: func(e *entry) any { return &e.Filter.Files }, check: func(e *entry) error { return checkGlobs(e.Filter.Files) }},
		{name: "exclude", help: "Globs of files to leave out.",
			field: func(e *entry) any { return (*moreGlobs)(&e.Filter.Exclude) }, check: func(e *entry) error { return checkGlobs(e.Filter.Exclude) }},
		{name: "files_regex", help: "A regex that a file's path must also match.",
			field: func(e *entry) any { return &e.Filter.FilesRegex }, check: func(e *entry) error { return checkRegex(e.Filter.FilesRegex) }},
		{name: "exclude_regex", help: "A regex of paths to leave out.",
			field: func(e *entry) any { return &e.Filter.ExcludeRegex }, check: func(e *entry) error { return checkRegex(e.Filter.ExcludeRegex) }},
		{name: "types", help: "Types that a file must all have, such as python or text.",
			field: func(e *entry) any { return (*types)(&e.Filter.Types.All) }},
		{name: "types_or", help: "Types of which a file must have one.",
			field: func(e *entry) any { return (*types)(&e.Filter.Types.Any) }},
		{name: "exclude_types", help: "Types of files to leave out.",
			field: func(e *entry) any { return (*types)(&e.Filter.Types.None) }},
		{name: "pass_files", help: "false leaves the file names off a program's command line.",
			field: func(e *entry) any { return &e.PassFiles }},
		{name: "dir", help: "The folder to run in. The hook gets only the files below it, named from there.",
			field: func(e *entry) any { return &e.Dir }},
		{name: "set", help: "Variables for the hook.",
			field: func(e *entry) any { return &e.Set }, check: checkVariables},
		{name: "fix", help: "The hook may rewrite the files that it is given, and no others.",
			field: func(e *entry) any { return &e.Fix }},
		{name: "fail_fast", help: "If the hook fails, the hooks after it are skipped.",
			field: func(e *entry) any { return &e.FailFast }},
		{name: "after", help: "Earlier hooks, by name. This one waits for them, and is skipped if one fails.",
			field: func(e *entry) any { return &e.After }},
		{name: "skip_during", help: "Skips the hook while git has one of these under way.",
			field: func(e *entry) any { return (*operations)(&e.SkipDuring) }, check: checkOperations},
		{name: checkOnStopKey, help: "Whether this hook of git:pre-commit also checks each turn of an agent. By default, as the top level says.",
			field: func(e *entry) any { return &e.OnStop }},
		{name: "verbose", help: "Show a program's output even if it passes.",
			field: func(e *entry) any { return &e.Verbose }},
		{name: "serial", help: "The program's runs do not overlap, and a long list of files is not split between processors.",
			field: func(e *entry) any { return &e.Serial }},
		{name: "snapshot", help: "false runs a program in the work tree, with its unstaged and ignored files, and not in a copy of what is judged.",
			field: func(e *entry) any { return (*negated)(&e.InWorkTree) }},
		{name: "match", help: "The agent's tools that the hook is for: names between bars, or a regex.",
			field: func(e *entry) any { return &e.Match }, check: func(e *entry) error { return hosts.CheckMatcher(e.Match) }},
		{name: "on_error", help: "If the hook itself fails, closed denies the action and open lets it pass.",
			field: func(e *entry) any { return &e.OnError }},
	}
}

// decode lays a table's keys over what e holds, and returns the policy keys apart.
func (e *entry) decode(table any) (spec preset.Spec, err error) {
	// Most tables have few keys, and no policy. Making every decoder for each would be most of an event's cost.
	written, _ := table.(map[string]any)
	if written["files"] != nil && e.hasCataloguesTypes() { // Either way of choosing files replaces the catalogue's.
		e.Filter.Types = filetype.Selector{}
	}
	fields := e.fields(func(name string) bool { return written[name] != nil })
	if len(fields) < len(written) {
		if err := refuseForeignKeys(written); err != nil {
			return spec, err
		}
		fields = e.allFields(&spec)
	}
	err = tomlfile.Table(fields)(table)
	return spec, err
}

// allFields returns a decoder for every key of a hook. Those of the policy fill spec.
func (e *entry) allFields(spec *preset.Spec) tomlfile.Fields {
	fields := spec.Fields(preset.PolicyKeys, preset.GrantKeys, preset.CeilingKeys)
	maps.Copy(fields, e.fields(func(string) bool { return true }))
	return fields
}

func (e *entry) hasCataloguesTypes() bool {
	if !e.Kind.FromCatalogue() || e.FollowsPreCommit() || e.Filter.Types.IsZero() {
		return false
	}
	defaults, _ := catalogue.Lookup(e.Use) // It has been found before.
	return defaults.Keys["types_or"] != nil
}

func (e *entry) fields(wanted func(name string) bool) tomlfile.Fields {
	fields := tomlfile.Fields{}
	for _, k := range keys() {
		if !wanted(k.name) {
			continue
		}
		fields[k.name] = func(value any) error {
			if err := decodeField(k.field(e), value); err != nil || k.check == nil {
				return err
			}
			return k.check(e)
		}
	}
	return fields
}

func decodeField(field, value any) error {
	switch field := field.(type) {
	case *bool:
		return tomlfile.Plain(field, "true or false")(value)
	case *negated:
		var isTrue bool
		err := decodeField(&isTrue, value)
		*field = negated(!isTrue)
		return err
	case *OnStop:
		return decodeOnStop(field, value)
	case *string:
		return tomlfile.Plain(field, "a string")(value)
	case *[]string:
		return tomlfile.Strings(field)(value)
	case *map[string]string:
		return tomlfile.StringTable(field)(value)
	case *operations:
		return tomlfile.Strings((*[]string)(field))(value)
	case *words:
		if _, isList := value.([]any); !isList || tomlfile.Strings((*[]string)(field))(value) != nil {
			return errors.New(`want a list of strings, one for each word, such as ["ruff", "check"]; no shell reads it`)
		}
		if strings.ContainsRune(strings.Join(*field, ""), 0) {
			return errors.New("an argument can't hold a NUL byte")
		}
		return nil
	case *types:
		return cmp.Or(tomlfile.Strings((*[]string)(field))(value), filetype.Check(*field...))
	case *moreArgs:
		var more words
		err := decodeField(&more, value)
		*field = slices.Concat(*field, moreArgs(more))
		return err
	case *moreGlobs:
		var more []string
		err := decodeField(&more, value)
		*field = slices.Concat(*field, more)
		if len(more) == 0 {
			*field = nil
		}
		return err
	}
	return tomlfile.Text(field.(encoding.TextUnmarshaler))(value)
}

func checkRun(e *entry) error {
	if len(e.Run) == 0 || e.Run[0] == "" {
		return errors.New("the program is missing")
	}
	if words := strings.Fields(e.Run[0]); isWholeCommand(words) {
		return fmt.Errorf("no shell reads it, so split the words: [%s]\n  if it is one path with a space, start it with ./",
			quoteList(slices.Concat(words, e.Run[1:])))
	}
	return grants.Validate(grants.Exec, e.Run[:1])
}

// isWholeCommand tells a command from a path with a space: it starts with a bare name, or goes on with an option.
func isWholeCommand(words []string) bool {
	if len(words) < 2 {
		return false
	}
	hasOption := words[1][0] == '-' && words[1] != "-"
	return !strings.Contains(words[0], "/") || hasOption
}

func checkVariables(e *entry) error {
	for _, name := range slices.Sorted(maps.Keys(e.Set)) {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.ContainsRune(e.Set[name], 0) {
			return fmt.Errorf("%s can't be a variable: a name is not empty and holds no =, and nothing holds a NUL byte", term.Quote(name))
		}
	}
	return nil
}
