package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Checkout is a work tree as the hook runner works on it. Its git processes are not
// confined: they stand where the git that started the hook stands. It is safe for
// concurrent use, but for ReadBlob.
type Checkout struct {
	*Client
	Repo Repo

	git direct
	// These give git's listings of its configuration and of the refs, which are asked for once.
	configListing, refListing func() (string, error)
}

// OpenCheckout returns the Checkout of a repository. The caller must close it.
func OpenCheckout(repo Repo) *Checkout {
	git := direct{dir: cmp.Or(repo.WorkTree, repo.GitDir)}
	once := func(args ...string) func() (string, error) {
		return sync.OnceValues(func() (string, error) { return git.output(context.Background(), "", args...) })
	}
	return &Checkout{
		Client: NewClient(git, nil), Repo: repo, git: git,
		configListing: once("config", "--list", "-z"),
		refListing:    once("for-each-ref", "--format=%(objectname) %(refname) %(symref)"),
	}
}

// PrepareReplica starts to ask git what Settings and Replicate will need, so that the caller can do other work meanwhile.
func (c *Checkout) PrepareReplica() {
	go c.configListing() //nolint:errcheck // whoever waits for it gets the error
	go c.refListing()    //nolint:errcheck // likewise
}

// Root returns the top of the work tree.
func (c *Checkout) Root(context.Context) (string, error) { return c.git.dir, nil }

// direct is the Starter that starts git as it is.
type direct struct {
	dir string
	env []string // on top of airsl's own
}

// streaming keeps git from holding a large file in memory, wherever it can do without.
const streaming = "core.bigFileThreshold=16m"

// command is not tied to a context: each of these ends soon, or when its pipes close.
func (d direct) command(args []string) *exec.Cmd {
	path, err := gitProgram()
	return &exec.Cmd{Path: path, Err: err, Args: append([]string{"git", "-c", streaming}, args...), Dir: d.dir, Env: append(os.Environ(), d.env...)}
}

func (d direct) Run(ctx context.Context, args []string, stdin string, stdout, stderr io.Writer) (int, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	cmd := d.command(args)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// output returns what git prints, and makes an error of any status but 0.
func (d direct) output(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout strings.Builder
	var stderr stderrHead
	status, err := d.Run(ctx, args, stdin, &stdout, &stderr)
	if err == nil && status != 0 {
		for args[0] == "-c" {
			args = args[2:]
		}
		err = failure(args[0], &stderr)
	}
	return stdout.String(), err
}

func (d direct) Serve(args []string, stderr io.Writer) (Server, error) {
	s := &directServer{cmd: d.command(args)}
	s.cmd.Stderr = stderr
	var inErr, outErr error
	s.in, inErr = s.cmd.StdinPipe()
	s.out, outErr = s.cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, err
	}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	return s, nil
}

type directServer struct {
	cmd      *exec.Cmd
	in       io.WriteCloser
	out      io.ReadCloser
	received bytes.Buffer
}

// Send does not block, since a pipe holds more requests than are ever sent ahead.
func (s *directServer) Send(request string) { _, _ = io.WriteString(s.in, request) } // Receive reports a git that has gone

func (s *directServer) Receive(context.Context) (*bytes.Buffer, error) {
	if s.received.Len() == 0 {
		const pipeSize = 64 << 10
		s.received.Grow(pipeSize)
		room := s.received.AvailableBuffer()[:pipeSize]
		n, err := s.out.Read(room)
		if err != nil {
			s.Close() // so that all of its stderr has arrived
			return nil, io.ErrUnexpectedEOF
		}
		s.received.Write(room[:n])
	}
	return &s.received, nil
}

func (s *directServer) Close() {
	_, _, _ = s.in.Close(), s.out.Close(), s.cmd.Wait()
}

// ReadBlob tells use the size of an object, and use must then have its content written somewhere.
func (c *Checkout) ReadBlob(object string, use func(size int64, writeTo func(io.Writer) error) error) (err error) {
	ctx, reader := context.Background(), &c.lanes[0]
	if reader.server == nil {
		if reader.server, err = c.git.Serve([]string{"cat-file", "--batch"}, &reader.stderr); err != nil {
			return err
		}
	}
	reader.ask([]entry{{object: object}})
	size, err := reader.header(ctx)
	if err == nil {
		err = use(int64(size), func(out io.Writer) error { return reader.content(ctx, size, out) })
	}
	if err != nil { // the answer may be half read
		reader.close()
	}
	return err
}

// BlobSizes returns the size of each object. A partial clone fetches those that it lacks.
func (c *Checkout) BlobSizes(ctx context.Context, objects []string) ([]int64, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	c.Prefetch(ctx, objects)
	list := strings.Join(objects, "\n") + "\n"
	answers, err := c.git.output(ctx, list, "cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil {
		return nil, err
	}
	sizes := make([]int64, 0, len(objects))
	for answer := range strings.Lines(answers) {
		size, err := strconv.ParseInt(strings.TrimSpace(answer), 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%w: %s", errMissing, objects[len(sizes)])
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}

// Prefetch has a partial clone get the objects that it lacks in one fetch, where git would make
// one for each. What then reads an object reports it if it is still missing.
func (c *Checkout) Prefetch(ctx context.Context, objects []string) {
	if len(objects) > 0 && c.isPartialClone() {
		pack := []string{"pack-objects", "--stdout", "--quiet", "--window=0", "--compression=0"}
		_, _ = c.git.Run(ctx, pack, strings.Join(objects, "\n")+"\n", io.Discard, io.Discard)
	}
}

func (c *Checkout) isPartialClone() bool {
	packs, _ := os.ReadDir(c.Repo.CommonDir + "/objects/pack") // with none, it is not one
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return strings.HasSuffix(pack.Name(), ".promisor") })
}

// Head returns the commit that is checked out, or "" before the first one.
func (c *Checkout) Head(ctx context.Context) (string, error) {
	commit, _, err := c.query(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	return commit, err
}
