package child

import (
	"context"
	"io"

	"airsl/internal/git"
	"airsl/internal/paths"
)

// Git returns a client whose git processes start as cmd, which has no arguments yet.
func (s *Spawner) Git(cmd Command) *git.Client {
	var view *git.View
	if baseline := s.plan.Baseline(); baseline != nil {
		view = baseline.Git(cmd.Grants)
	} else if cwd, err := paths.Real("."); err == nil {
		view = git.ViewFrom(cwd)
	}
	if view != nil && !view.Describes(cmd.Env) {
		view = nil
	}
	return git.NewClient(gitStarter{s, cmd}, view)
}

// A gitStarter runs the fixed queries that airsl itself puts to git.
type gitStarter struct {
	spawner *Spawner
	cmd     Command
}

func (g gitStarter) with(args []string) Command {
	g.cmd.Args = append([]string{"git"}, args...)
	return g.cmd
}

func (g gitStarter) Run(ctx context.Context, args []string, stdin string, stdout, stderr io.Writer) (int, error) {
	return g.spawner.query(ctx, g.with(args), Streams{Stdin: stdin, Stdout: stdout, Stderr: stderr})
}

func (g gitStarter) Serve(args []string, stderr io.Writer) (git.Server, error) {
	server, err := g.spawner.serve(g.with(args), stderr)
	if err != nil {
		return nil, err
	}
	return server, nil
}
