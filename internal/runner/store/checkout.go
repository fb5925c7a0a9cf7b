package store

import (
	"context"
	"net/url"
	"os"
	"slices"

	"airsl/internal/paths"
	"airsl/internal/term"
	"airsl/internal/toolchain/language"
)

// checkOut makes a fetched repository the git folder of e's files. From here on git is confined,
// and knows none of the user's settings but their mirrors.
func (s *Store) checkOut(ctx context.Context, e entry, bare bareRepo, src Source, commit string) error {
	if err := os.Rename(bare.dir, e.files()+"/.git"); err != nil {
		return err
	}
	box := s.newSandbox(e, e.files())
	box.read = append(box.read, language.FilesOf(bare.program)...)
	box.variables = append(box.variables, confinedGitVariables[:]...)
	var settings []string
	git := func(args ...string) error {
		_, err := box.run(ctx, language.Step{Name: "git " + args[0], Args: slices.Concat([]string{bare.program}, settings, args)})
		return err
	}
	if err := git("config", "core.bare", "false"); err != nil {
		return err
	}
	if err := git("checkout", "--quiet", "--detach", commit); err != nil {
		return err
	}
	if !paths.Exists(e.files() + "/.gitmodules") {
		return nil
	}

	origin := term.WithoutLogins(s.locate(src))
	if err := git("config", "remote.origin.url", origin); err != nil { // for relative URLs
		return err
	}
	box.hosts = slices.Concat(githubHosts[:], src.Net)
	if parsed, err := url.Parse(origin); err == nil && parsed.Scheme == "https" {
		box.hosts = append(box.hosts, parsed.Host)
	}
	settings = box.useMirrors(gitMirrors(ctx, bare.program, e.scratch()))
	return git("submodule", "--quiet", "update", "--init", "--recursive", "--depth=1")
}
