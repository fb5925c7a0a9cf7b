package store

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/child"
	"airsl/internal/kernel"
	"airsl/internal/paths"
	"airsl/internal/toolchain/language"
)

// githubHosts serve the releases and archives that many packages download as they are installed.
var githubHosts = [...]string{
	"github.com:443", "codeload.github.com:443", "raw.githubusercontent.com:443",
	"objects.githubusercontent.com:443", "release-assets.githubusercontent.com:443",
}

// distributionFiles tell installers which system they are on.
var distributionFiles = [...]string{"/etc/debian_version", "/etc/os-release", "/etc/lsb-release", "/etc/redhat-release"}

// A sandbox runs the programs that build one entry. They write only there, and read neither the
// project nor the home folder.
type sandbox struct {
	entry entry
	dir   string // where they start
	mode  kernel.Sandbox

	read      []string // what all of them may read
	hosts     []string
	path      []string // their PATH
	variables []string
}

// newSandbox returns one with no network.
func (s *Store) newSandbox(e entry, dir string) *sandbox {
	b := &sandbox{entry: e, dir: dir, mode: kernel.Auto, read: slices.Clone(distributionFiles[:])}
	// The rest of the user's PATH comes last, since most of it can't be read.
	b.path = slices.Concat([]string{"/usr/local/bin", "/usr/bin", "/bin"}, s.path.Folders)
	b.variables = []string{"HOME=" + e.scratch(), "TMPDIR=" + e.scratch(), "NO_COLOR=1"}
	for _, name := range language.CertificateVariables {
		if file := os.Getenv(name); paths.IsFile(file) && filepath.IsAbs(file) {
			b.read = append(b.read, file)
			b.variables = append(b.variables, name+"="+file)
		}
	}
	return b
}

// run returns the step's standard output, or a *failure if it does not succeed.
func (b *sandbox) run(ctx context.Context, step language.Step) (string, error) {
	held, err := grants.Resolve(grants.Request{
		Read:         slices.DeleteFunc(slices.Concat(b.read, step.Read), func(path string) bool { return !paths.Resolves(path) }),
		Net:          b.hosts,
		ChildSockets: b.mode == kernel.Off,
	}, grants.Origin{})
	if err != nil {
		return "", err
	}
	cmd := child.Command{
		Path: step.Args[0], Args: step.Args, Dir: b.dir, Env: os.Environ(), Grants: held,
		Set:     slices.Concat([]string{"PATH=" + strings.Join(b.path, ":")}, b.variables, step.Variables),
		Private: []string{b.entry.files(), b.entry.scratch()},
	}
	var stdout, both tail
	streams := child.Streams{Stdout: io.MultiWriter(&stdout, &both), Stderr: &both}
	ended, err := child.Run(ctx, kernel.PrepareForChildren(held, b.mode), cmd, streams)
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", err
	case ended.Status == 0:
		return stdout.String(), nil
	}
	summary := fmt.Sprintf("%s failed (exit status %d)", step.Name, ended.Status)
	if ended.Signal != 0 {
		summary = fmt.Sprintf("%s failed (signal: %s)", step.Name, ended.Signal)
	}
	return "", &failure{summary: summary, output: both.String(), notes: describe(ended.Refusals)}
}
