package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"airsl/grants"
	"airsl/internal/kernel"
	"airsl/internal/runner/store/relay"
	"airsl/internal/toolchain/language"
)

// install fills r's entry.
func (s *Store) install(ctx context.Context, r recipe) (inventory, error) {
	job := language.Job{
		Dir: r.entry.files(), Scratch: r.entry.scratch(), Tools: r.tools,
		Interpreter: r.interpreter, Path: s.path, Packages: r.packages, Pins: r.pins,
	}
	box, err := s.installSandbox(ctx, r)
	if err != nil {
		return inventory{}, err
	}
	if r.Repo.Dir != "" { // a build writes in its source
		job.Source = job.Scratch + "/source"
		box.dir = job.Source
		if err := os.CopyFS(job.Source, os.DirFS(r.Repo.Dir)); err != nil {
			return inventory{}, err
		}
	}
	access, err := openRegistries(r, box.hosts)
	defer access.close()
	if err != nil {
		return inventory{}, err
	}
	box.hosts = append(box.hosts, access.hosts...)
	box.read = append(box.read, access.folders...)
	job.Registries = access.registries
	job.Run = func(step language.Step) (string, error) { return box.run(ctx, step) }

	pins, err := r.language.Install(job)
	if failed, ok := errors.AsType[*failure](err); ok {
		failed.notes = slices.Concat(access.problems(), failed.notes)
	}
	if err != nil {
		return inventory{}, err
	}
	if !r.language.IsHealthy(job.Dir) {
		return inventory{}, errors.New("the install left no environment that can run")
	}
	// The names come from what was installed, and will go in the project's lock.
	return inventory{Pins: sortedSet(slices.DeleteFunc(pins, func(pin string) bool { return !language.IsPin(pin) }))}, nil
}

func (s *Store) installSandbox(ctx context.Context, r recipe) (*sandbox, error) {
	box := s.newSandbox(r.entry, r.entry.scratch())
	box.read = append(box.read, r.interpreter.Files...)
	box.hosts = slices.Concat(githubHosts[:], r.Hosts(), r.settings.Hosts)
	box.path = slices.Concat([]string{r.entry.files() + "/bin", filepath.Dir(r.interpreter.Path)}, box.path)
	box.variables = append(box.variables, r.settings.Variables...)

	switch support := kernel.Probe().ProbeWarden(); {
	case support.HasWarden() || support.HasSeatbelt():
	case r.Unconfined:
		box.mode = kernel.Off
	default:
		return nil, fmt.Errorf("this system can't confine an install: %s\n"+
			`to install and run the hook unconfined, give it sandbox = "off"`, support.WhyNoWarden())
	}
	return box, box.offerGit(ctx, s.path.Tool("git"), r.packages.Names)
}

// registryAccess is how an install reaches its registries.
type registryAccess struct {
	registries     []language.Registry // without credentials
	hosts, folders []string            // to grant
	relays         []*relay.Relay
}

// openRegistries starts a relay for each server. The caller must close the result, also after an error.
func openRegistries(r recipe, grantedHosts []string) (*registryAccess, error) {
	access := &registryAccess{}
	granted, err := grants.Resolve(grants.Request{Net: grantedHosts}, grants.Origin{})
	if err != nil {
		return access, err
	}
	options := relay.Options{
		Protocol: r.language, Pins: r.pins, Authorities: slices.Clone(r.settings.Authorities),
		IsGranted: func(target *url.URL) bool { return allows(granted, target) },
	}
	for _, name := range language.CertificateVariables {
		options.Authorities = append(options.Authorities, os.Getenv(name))
	}

	for _, registry := range language.Replace(r.settings.Registries, r.packages.Registries) {
		reached := language.Registry{Role: registry.Role, URL: registry.URL}
		if registry.IsRemote() {
			options.Registry = registry.WithNetrc()
			started, err := relay.Start(options)
			if err != nil {
				return access, err
			}
			reached.URL = started.URL()
			access.relays = append(access.relays, started)
			access.hosts = append(access.hosts, reached.URL.Host)
		} else if registry.URL != nil {
			access.folders = append(access.folders, registry.URL.Path)
		}
		access.registries = append(access.registries, reached)
	}
	return access, nil
}

func allows(granted grants.Set, target *url.URL) bool {
	port, err := net.LookupPort("tcp", cmp.Or(target.Port(), target.Scheme))
	return err == nil && granted.CheckNet(target.Hostname(), uint16(port)) == nil
}

func (a *registryAccess) problems() []string {
	var problems []string
	for _, r := range a.relays {
		problems = append(problems, r.Problems()...)
	}
	return problems
}

func (a *registryAccess) close() {
	for _, r := range a.relays {
		r.Close()
	}
}
