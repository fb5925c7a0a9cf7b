package git

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
)

// A Starter starts git, under whatever confinement the caller is owed.
type Starter interface {
	// Run runs git with args to its end, and returns its exit status.
	Run(ctx context.Context, args []string, stdin string, stdout, stderr io.Writer) (int, error)
	// Serve starts a git that answers requests until it is closed.
	Serve(args []string, stderr io.Writer) (Server, error)
}

// A Server is a running git that answers requests, as "git cat-file --batch" does.
type Server interface {
	// Send queues a request. It never blocks.
	Send(request string)
	// Receive waits for output, or returns io.ErrUnexpectedEOF if git has gone.
	Receive(ctx context.Context) (*bytes.Buffer, error)
	Close()
}

// A stderrHead keeps the start of what git writes to stderr, and drops the rest.
type stderrHead struct{ text []byte }

func (h *stderrHead) Write(p []byte) (int, error) {
	const maxSize = 4 << 10
	h.text = append(h.text, p[:min(len(p), maxSize-len(h.text))]...)
	return len(p), nil
}

func (h *stderrHead) String() string { return string(h.text) }

const notFetched = "this is a partial clone, and git could not fetch a missing object; `git diff --cached` outside the hook fetches it"

// failure gives git's own reason: its fatal line, or else its first.
func failure(subcommand string, stderr *stderrHead) error {
	reason := stderr.String()
	if strings.Contains(reason, "promisor remote") {
		return fmt.Errorf("git %s failed: %s", subcommand, notFetched)
	}
	if _, fatal, ok := strings.Cut(reason, "fatal: "); ok {
		reason = fatal
	}
	reason, _, _ = strings.Cut(reason, "\n")
	if reason == "" {
		return fmt.Errorf("git %s failed", subcommand)
	}
	return fmt.Errorf("git %s failed: %s", subcommand, reason)
}

// splitNUL returns the fields of git's -z output.
func splitNUL(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
}
