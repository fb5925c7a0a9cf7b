// Package pack gathers a script, its modules and its embedded files into a bundle.
package pack

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"airsl/grants"
	"airsl/internal/bundle"
	"airsl/internal/caps"
	"airsl/internal/lib/disk"
	"airsl/internal/lua/source"
	"airsl/internal/lua/syntax"
	"airsl/internal/paths"
	"airsl/internal/term"
)

func tooLarge() error {
	return fmt.Errorf("the bundle would be larger than %d MiB, the most that a script may be", syntax.MaxSourceSize>>20)
}

// Result is a bundle that is ready to be written.
type Result struct {
	*bundle.Bundle
	Text     string
	Warnings []string
}

// Pack bundles a script. Output is the real path that the bundle will be written
// to, if any; it is an error for that to be one of the inputs.
func Pack(script source.Script, embeds []string, output string) (Result, error) {
	if bundle.Is(script.Text) {
		return Result{}, fmt.Errorf("%s is a bundle already", term.Quote(script.Path))
	}
	held, err := grants.Resolve(grants.Request{Embed: embeds}, grants.Origin{ScriptDir: script.Folder.Dir})
	if err != nil {
		return Result{}, err
	}
	p := &packer{script: script, held: held, output: output}
	p.Bundle = bundle.New(source.File{Path: filepath.Base(script.Path), Text: script.Text})
	if err := p.spare(script.Path); err != nil {
		return Result{}, err
	}
	for _, name := range embeds {
		if err := p.addEmbed(name); err != nil {
			return Result{}, fmt.Errorf("--embed: %w", err)
		}
	}
	if err := p.addModules(); err != nil {
		return Result{}, err
	}
	p.Text = p.String()
	if len(p.Text) > syntax.MaxSourceSize {
		return Result{}, tooLarge()
	}
	return p.Result, nil
}

type packer struct {
	Result
	script source.Script
	held   grants.Set
	output string
	size   int
}

// spare refuses to let the bundle replace one of its inputs.
func (p *packer) spare(input string) error {
	if realPath, err := paths.Real(input); err == nil && realPath == p.output {
		return fmt.Errorf("%s is part of the bundle, and writing the bundle there would destroy it", term.Quote(input))
	}
	return nil
}

func (p *packer) addModules() error {
	report, err := Analyze(caps.Program{Script: p.script.File, Modules: p.script.Folder}, p.Bundle)
	if err != nil {
		return err
	}
	for _, missed := range report.Unresolved {
		switch {
		case missed.Err == nil && len(p.EmbeddedModules()) == 0:
			return fmt.Errorf("%s: can't tell which module this requires; write its name out, or add the folder of candidates with --embed", missed.Place)
		case missed.Err != nil && !missed.Protected:
			return fmt.Errorf("%s: %w", missed.Place, missed.Err)
		case missed.Err != nil:
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s: %v; the bundle goes without it", missed.Place, missed.Err))
		}
	}
	for _, module := range report.Modules {
		if err := p.spare(paths.Join(p.script.Folder.Dir, module.Relative)); err != nil {
			return err
		}
		if !p.Holds(module.Relative) {
			p.Modules[module.Relative] = module.Text
		}
	}
	for _, name := range report.Embedded {
		if !p.Holds(path.Clean(name)) {
			p.Warnings = append(p.Warnings, fmt.Sprintf("the script reads a file that is not in the bundle; add it with --embed %s", term.Quote(name)))
		}
	}
	return nil
}

// Analyze reports on a program whose embedded files are b's. If it requires a
// module by a computed name, each embedded Lua file counts as a candidate.
func Analyze(program caps.Program, b *bundle.Bundle) (*caps.Report, error) {
	report, err := caps.Analyze(program)
	if err != nil || !slices.ContainsFunc(report.Unresolved, func(missed caps.Unresolved) bool { return missed.Err == nil }) {
		return report, err
	}
	program.Spare = b.EmbeddedModules()
	return caps.Analyze(program)
}

func (p *packer) addEmbed(name string) error {
	if paths.IsHomeRelative(name) {
		home, err := os.UserHomeDir()
		if err != nil {
			return err
		}
		name = home + name[1:]
	}
	if path.IsAbs(name) {
		realPath, err := paths.Real(name)
		if err != nil {
			return err
		}
		if name, err = filepath.Rel(p.script.Folder.Dir, realPath); err != nil {
			return err
		}
	}
	_, err := source.Offline(term.Quote(name), func(meter disk.Meter) (any, error) {
		return nil, p.addTree(disk.FS{Grants: p.held, Meter: meter, Dir: p.script.Folder.Dir, Embedded: true}, path.Clean(name), nil)
	})
	return err
}

// addTree follows links just as far as embed does in a run from the sources.
func (p *packer) addTree(files disk.FS, name string, ancestors []string) error {
	realPath, err := files.RealPath(name)
	if denial, ok := errors.AsType[*grants.Denial](err); ok {
		return fmt.Errorf("%s leads outside what is embedded, to %s", term.Quote(name), term.Quote(denial.Subject))
	}
	info, err := files.Stat(name)
	switch {
	case err != nil || p.Holds(name):
		return err
	case slices.Contains(ancestors, realPath):
		return fmt.Errorf("%s is a link to a folder that it is in", term.Quote(name))
	case info.IsRegular():
		return p.addFile(files, name, realPath)
	case !info.IsDir():
		return fmt.Errorf("%s is neither a file nor a folder", term.Quote(name))
	}
	if err := p.count(len(name)); err != nil {
		return err
	}
	p.Folders[name] = nil
	entries, err := files.List(name)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = p.addTree(files, path.Join(name, entries[i]), append(ancestors, realPath))
	}
	return err
}

func (p *packer) addFile(files disk.FS, name, realPath string) error {
	text, err := files.ReadFile(name)
	if err != nil || (realPath == p.output && bundle.Is(text)) { // the last bundle is no part of the next
		return err
	}
	p.Files[name] = text
	return errors.Join(p.spare(realPath), p.count(len(name)+len(text)))
}

// count stops the walk as soon as the bundle is sure to be too large.
func (p *packer) count(bytes int) error {
	p.size += bytes
	if p.size > syntax.MaxSourceSize {
		return tooLarge()
	}
	return nil
}
