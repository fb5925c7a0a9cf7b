//go:build !linux

package warden

import (
	"errors"

	"airsl/internal/child/refusal"
)

// A Warden can't exist on this system.
type Warden struct{}

// Start fails: kernel.Support never offers a warden here.
func Start(Charge) (*Warden, int, error) { return nil, 0, errors.ErrUnsupported }

// Serve has nothing to serve.
func (*Warden) Serve() {}

// Stop has nothing to stop.
func (*Warden) Stop() []refusal.Refusal { return nil }

// Missed has seen nothing.
func (*Warden) Missed() []string { return nil }
