// Package editorconfig tells what a project's .editorconfig files say about one of its files.
//
// Finding those files and matching them are apart, so that a confined process can do the
// second: a pattern such as {1..999999999} takes any amount of memory.
package editorconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	library "mvdan.cc/editorconfig"
)

// A Source is one .editorconfig that may bear on a file.
type Source struct {
	Path string // from the top of the project
	Text string
	// Subject is the file's path from the folder of this .editorconfig.
	Subject string
}

// maxSize is far above that of any real one.
const maxSize = 1 << 20

// SourcesOf returns the .editorconfig files in the folders above a file, the nearest first.
func SourcesOf(project fs.FS, file string) ([]Source, error) {
	var sources []Source
	for dir := file; dir != "." && dir != "/"; {
		dir = path.Dir(dir)
		name := path.Join(dir, library.DefaultName)
		info, err := fs.Stat(project, name)
		if err != nil || !info.Mode().IsRegular() {
			continue // also a link that leads out of the project
		}
		if info.Size() > maxSize {
			return nil, errors.New(name + " is larger than 1 MiB")
		}
		text, err := fs.ReadFile(project, name)
		if err != nil {
			return nil, err
		}
		sources = append(sources, Source{Path: name, Text: string(text), Subject: strings.TrimPrefix(file, dir+"/")})
	}
	return sources, nil
}

// A Matcher keeps the patterns that it has compiled. Its zero value is ready.
type Matcher struct{ patterns map[string]*regexp.Regexp }

// Properties returns the values that sources give their subject, by name.
func (m *Matcher) Properties(sources []Source) (map[string]string, error) {
	var section library.Section
	for _, source := range sources {
		own, isRoot, err := m.match(source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source.Path, err)
		}
		section.Add(own.Properties...) // it keeps the nearer ones
		if isRoot {
			break
		}
	}
	properties := map[string]string{}
	for _, p := range section.Properties {
		if p.Value != "unset" {
			properties[p.Name] = p.Value
		}
	}
	return properties, nil
}

func (m *Matcher) match(source Source) (section library.Section, isRoot bool, err error) {
	file, err := library.Parse(strings.NewReader(strings.TrimPrefix(source.Text, "\uFEFF")))
	if err != nil {
		return section, false, err
	}
	if m.patterns == nil {
		m.patterns = map[string]*regexp.Regexp{}
	}
	defer func() {
		if cause := recover(); cause != nil { // the library's way to refuse a pattern
			err = fmt.Errorf("a section has a bad pattern: %v", cause)
		}
	}()
	return file.Filter(source.Subject, nil, m.patterns), file.Root, nil
}
