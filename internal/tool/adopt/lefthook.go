package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// lefthookSettings are the top-level keys that are not hooks.
type lefthookSettings struct {
	SourceDir   string `yaml:"source_dir"`
	GlobMatcher string `yaml:"glob_matcher"`
	Templates   map[string]string
	RC          string
	Extends     oneOrMore
}

func lefthookNames(stem string) (names []string) {
	for _, prefix := range [...]string{"", ".", ".config/"} {
		for _, extension := range [...]string{".yml", ".yaml", ".toml", ".json", ".jsonc"} {
			names = append(names, prefix+stem+extension)
		}
	}
	return names
}

func (p project) readLefthook() ([]source, error) {
	name := p.first(lefthookNames("lefthook")...)
	if name == "" {
		return nil, nil
	}
	s := source{file: name, manager: lefthook}
	if path.Ext(name) == ".jsonc" {
		return []source{s.unread("airsl does not read JSON with comments")}, nil
	}
	var top pairs
	var settings lefthookSettings
	if err := cmp.Or(p.decodeYAML(name, &top), p.decodeYAML(name, &settings)); err != nil {
		return nil, err
	}
	for _, pair := range top {
		var whole lefthookJob
		switch err := pair.value.Load(&whole); {
		case isOneOf(pair.key, "extends remotes remote"):
			s.entries = append(s.entries, entry{id: pair.key, anyEvent: true, err: errors.New("airsl does not follow it to other files")})
		case isGitHook(pair.key) && err != nil:
			return nil, fmt.Errorf("%s: %w", name, err)
		case isGitHook(pair.key):
			s.entries = append(s.entries, p.carryLefthook(settings, pair.key, whole)...)
		case len(whole.Jobs)+len(whole.Commands)+len(whole.Scripts) > 0:
			s.entries = append(s.entries, entry{id: pair.key, err: errors.New("it is not a git hook that airsl serves")})
		}
	}
	if local := p.first(lefthookNames("lefthook-local")...); local != "" {
		s.entries = append(s.entries, entry{id: local, anyEvent: true, err: errors.New("it is yours alone, and airsl.toml is shared")})
	}
	return []source{s}, nil
}

func (p project) carryLefthook(settings lefthookSettings, event string, whole lefthookJob) (entries []entry) {
	if len(whole.Setup) > 0 {
		entries = append(entries, entry{id: "setup", events: []string{event}, err: errors.New("airsl installs no tools")})
	}
	first, extensions := len(entries), p.extensionsOf(settings)
	for _, job := range whole.leaves() {
		e := entry{id: job.id(), aliases: job.Tags, events: []string{event}}
		h, err := p.lefthookHook(settings, event, job.lefthookJob)
		if mayBeChanged := strings.Contains(extensions, event) && strings.Contains(extensions, e.id); mayBeChanged {
			err = errors.New("a file under extends may change it")
		}
		e.err = err
		if err == nil {
			e.hook, e.notes = h, job.differences(h)
		}
		e.isOff = errors.Is(err, errSwitchedOff)
		e.follows = mapped(job.follows, func(leaf int) int { return len(entries) - first - leaf })
		entries = append(entries, e)
	}
	return entries
}

// extensionsOf returns the text of the project's files that a config extends. Their keys win over its own.
func (p project) extensionsOf(settings lefthookSettings) string {
	var all strings.Builder
	for _, file := range p.Files {
		isNamed := func(pattern string) bool {
			matches, _ := path.Match(path.Clean(pattern), file)
			return matches
		}
		if slices.ContainsFunc(settings.Extends, isNamed) {
			text, _ := readText(p.path(file)) // lefthook reports one that can't be read
			all.WriteString(text)
		}
	}
	return all.String()
}
