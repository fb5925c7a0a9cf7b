package store

import (
	"context"
	"os"
	"slices"

	"airsl/internal/toolchain/language"
)

// An Environment is what a hook runs in. All its paths are real.
type Environment struct {
	Dir string
	// Path are the folders to put first on the hook's PATH.
	Path []string
	// Variables are NAME=value entries. They win over those for the hook's cache.
	Variables []string
	// Read is all that the hook needs to read and run: Dir, the checkout and the interpreter.
	Read []string
}

// A recipe is a Spec with all else that decides what gets installed.
type recipe struct {
	Spec
	origin
	language language.Language
	packages language.Packages
	pins     []string
	isLocked bool
	entry    entry

	tools       string // the environment that builds its repository, or ""
	isForBuilds bool   // it is such an environment, which no lock lists
}

// An origin is what the user's machine adds to a Spec.
type origin struct {
	interpreter language.Interpreter
	settings    language.Settings
}

// An inventory is the marker of an Environment's entry.
type inventory struct{ Pins []string }

// FindEnvironment returns spec's environment, or ErrMissing. It starts a program only the first
// time that it meets a PATH, to find the interpreter.
func (s *Store) FindEnvironment(spec Spec) (Environment, error) {
	r, err := s.recipe(context.Background(), spec)
	if err != nil {
		return Environment{}, err
	}
	return s.open(r)
}

// Environment returns spec's environment, and installs it if need be.
func (s *Store) Environment(ctx context.Context, spec Spec) (Environment, error) {
	r, err := s.recipe(ctx, spec)
	if err != nil {
		return Environment{}, err
	}
	if found, err := s.open(r); err == nil {
		return found, nil
	}
	r.tools = s.buildTools(ctx, r)
	if err := s.ensure(ctx, r); err != nil {
		return Environment{}, err
	}
	return s.open(r)
}

// buildTools returns the shared environment that can build r's repository, or "". It only saves
// time: without it the installer gets such tools by itself, and reports any failure.
func (s *Store) buildTools(ctx context.Context, r recipe) string {
	if r.Repo.Dir == "" {
		return ""
	}
	packages := r.language.BuildTools(r.Repo.Dir)
	if packages == nil {
		return ""
	}
	tools, err := s.recipe(ctx, Spec{Language: r.Language, Version: r.Version, Packages: packages})
	tools.isForBuilds = true
	if err != nil || s.ensure(ctx, tools) != nil {
		return ""
	}
	return tools.entry.files()
}

func (s *Store) ensure(ctx context.Context, r recipe) error {
	_, err := s.installs.get(string(r.entry), func() (struct{}, error) { return struct{}{}, s.build(ctx, s.installTask(ctx, r)) })
	return err
}

func (s *Store) installTask(ctx context.Context, r recipe) task {
	return task{
		entry: r.entry,
		title: "installing " + r.String(),
		isDone: func() bool {
			_, isWhole := r.inventory()
			return isWhole
		},
		fill: func() (any, error) {
			if !r.isLocked && !r.isForBuilds {
				s.warnOfUnlocked("the packages of " + r.String())
			}
			return s.install(ctx, r)
		},
	}
}

func (s *Store) recipe(ctx context.Context, spec Spec) (r recipe, err error) {
	r.Spec = spec
	if r.language, r.packages, err = spec.parse(); err != nil {
		return recipe{}, err
	}
	r.origin, err = s.origins.get(keyOf(spec.Language, spec.Version), func() (o origin, err error) {
		if o.interpreter, err = s.interpreter(ctx, spec); err != nil {
			return origin{}, err
		}
		o.settings, err = r.language.Settings(o.interpreter)
		return o, err
	})
	if err != nil {
		return recipe{}, err
	}
	r.pins, r.isLocked = s.obeyed().pins(spec)

	// An environment holds its own path, so a store that was moved starts afresh. A Registry prints no secret.
	r.entry = s.entry(environmentsFolder, keyOf(
		s.dir, spec.Language, r.interpreter.Path, r.interpreter.Series, r.settings.Registries,
		spec.Repo.Dir, spec.Repo.Commit, spec.Packages, sortedSet(spec.Net), r.pins,
	))
	return r, nil
}

func (r recipe) inventory() (found inventory, isWhole bool) {
	isWhole = readRecord(r.entry.marker(), &found) && r.language.IsHealthy(r.entry.files())
	return found, isWhole
}

func (s *Store) open(r recipe) (Environment, error) {
	found, isWhole := r.inventory()
	if !isWhole {
		return Environment{}, ErrMissing
	}
	if r.isLocked {
		found.Pins = r.pins // with those of other platforms
	}
	s.record(func(used *Lock) { used.addEnvironment(r.Spec, found.Pins) })

	env := Environment{Dir: r.entry.files()}
	env.Path, env.Variables = r.language.Activate(env.Dir, r.interpreter)
	env.Read = slices.Concat([]string{env.Dir}, r.interpreter.Files)
	if r.Repo.Dir != "" {
		env.Read = append(env.Read, r.Repo.Dir)
	}
	return env, nil
}

// A sighting is an interpreter that was found, with what tells whether it is still the same.
type sighting struct {
	language.Interpreter
	Size, Modified int64
}

func sight(interpreter language.Interpreter) (sighting, error) {
	info, err := os.Stat(interpreter.Path)
	if err != nil {
		return sighting{}, err
	}
	return sighting{interpreter, info.Size(), info.ModTime().UnixNano()}, nil
}

// interpreter keeps to the one that it last found on this PATH, for as long as that is unchanged.
func (s *Store) interpreter(ctx context.Context, spec Spec) (language.Interpreter, error) {
	record := s.dir + "/" + interpretersFolder + "/" + keyOf(spec.Language, spec.Version, s.path.Folders)
	var last sighting
	if readRecord(record, &last) {
		now, err := sight(last.Interpreter)
		if err == nil && now.Size == last.Size && now.Modified == last.Modified {
			return last.Interpreter, nil
		}
	}
	found, err := s.path.Find(ctx, language.Named(spec.Language), spec.Version)
	if err != nil {
		return language.Interpreter{}, err
	}
	now, err := sight(found)
	if err != nil {
		return language.Interpreter{}, err
	}
	_ = writeRecord(record, now) // a store that is read-only still serves what it has
	return found, nil
}
