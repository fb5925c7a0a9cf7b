package child

import (
	"bytes"
	"context"
	"io"
	"time"
)

// A Server is a long-lived child that answers requests, as "git cat-file --batch"
// does. One goroutine at a time may use it.
type Server struct {
	child  *process
	pump   pump
	stdout bytes.Buffer
}

// serve starts one of airsl's own questions to git as a Server. The caller should close it.
func (s *Spawner) serve(cmd Command, stderr io.Writer) (*Server, error) {
	cmd.isQuery, cmd.Memory = true, 0
	server := &Server{}
	server.pump = pump{outputs: [3]io.Writer{1: &server.stdout, 2: stderr}, keepInput: true}
	var err error
	if server.child, err = server.pump.start(s, cmd); err != nil {
		server.pump.close()
		return nil, err
	}
	return server, nil
}

// Send queues a request, which is written while Receive waits. It never blocks,
// however many answers are unread.
func (s *Server) Send(request string) { s.pump.input += request }

// Receive waits until there is output and returns the buffer that holds it, for
// the caller to consume. It returns io.ErrUnexpectedEOF if the child has gone.
func (s *Server) Receive(ctx context.Context) (*bytes.Buffer, error) {
	for s.stdout.Len() == 0 {
		if s.pump.ends[1].Fd < 0 {
			return nil, io.ErrUnexpectedEOF
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := s.pump.step(10 * time.Millisecond); err != nil {
			return nil, err
		}
	}
	return &s.stdout, nil
}

// Close kills the child.
func (s *Server) Close() {
	s.pump.close()
	s.child.finish()
}
