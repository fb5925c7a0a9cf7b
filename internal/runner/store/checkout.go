package store

import (
	"context"
	"net/url"
	"os"
	"slices"

	"airsl/internal/paths"
	"airsl/internal/toolchain/language"
)

// checkOut makes a fetched repository the git folder of e's files. From here on git is confined,
// and knows none of the user's settings but their mirrors.
func (s *Store) checkOut(ctx context.Context, e entry, bare bareRepo, src Source, commit string) error {
	mirrors := bare.mirrors(ctx)
	if err := os.Rename(bare.dir, e.files()+"/.git"); err != nil {
		return err
	}
	box := s.newSandbox(e, e.files())
	git := func(name string, args ...string) error {
		_, err := box.run(ctx, language.Step{Name: "git " + name, Args: slices.Concat([]string{bare.program}, args)})
		return err
	}
	if err := git("config", "config", "core.bare", "false"); err != nil {
		return err
	}
	if err := git("checkout", "checkout", "--quiet", "--detach", commit); err != nil {
		return err
	}
	if !paths.Exists(e.files() + "/.gitmodules") {
		return nil
	}

	origin := withoutLogin(s.locate(src))
	if err := git("config", "config", "remote.origin.url", origin); err != nil { // for relative URLs
		return err
	}
	box.hosts = slices.Concat(githubHosts[:], src.Net)
	if parsed, err := url.Parse(origin); err == nil && parsed.Scheme == "https" {
		box.hosts = append(box.hosts, parsed.Host)
	}
	var settings []string
	for _, mirror := range mirrors {
		box.hosts = append(box.hosts, mirror.base.Host)
		settings = append(settings, "-c", "url."+mirror.base.String()+".insteadOf="+mirror.prefix)
	}
	return git("submodule", append(settings, "submodule", "--quiet", "update", "--init", "--recursive", "--depth=1")...)
}
