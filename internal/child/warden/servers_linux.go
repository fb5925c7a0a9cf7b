package warden

import (
	"errors"
	"net/netip"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"airsl/internal/child/refusal"
)

// A port is shared with the whole machine, and passes to anyone once the tree stops
// listening on it. So a connection to one of the tree's servers is made in one step,
// during which that server can't stop listening:
//
//   - The warden holds a copy of the server's socket, so closing it changes nothing.
//   - The same thread serves shutdown, which therefore waits.
//   - A handshake that does not finish is called off, since the kernel would try it again later.
//   - seccomp keeps the tree from the options that share a port or send packets elsewhere.

// A server is a TCP socket on which the tree has listened.
type server struct {
	socket identity
	// seenAt is where the tree last had it open. The warden keeps no copy, which would keep the port in use.
	seenAt descriptor
}

// A descriptor is an open file of some process.
type descriptor struct{ process, fd int }

// startServer listens on a socket that is bound to loopback.
func (w *Warden) startServer(c *call, socket int) error {
	// Only a socket that was handed in from outside can have this option.
	if isSet(socket, unix.SO_REUSEPORT) {
		return unix.EACCES
	}
	// A full queue would leave handshakes unfinished. The kernel lowers this to its limit.
	const longestQueue = 1 << 16
	if err := unix.Listen(socket, longestQueue); err != nil {
		return err
	}
	at, addressErr := boundAddress(socket) // listen may have chosen the port
	id, identityErr := identify(socket)
	process, processErr := c.process()
	if err := errors.Join(addressErr, identityErr, processErr); err != nil {
		return err
	}
	w.network.servers[at.ip] = server{id, descriptor{process, c.int(0)}}
	return nil
}

func isSet(socket, option int) bool {
	value, err := unix.GetsockoptInt(socket, unix.SOL_SOCKET, option)
	return err == nil && value != 0
}

// shutdown is made here, and not passed on, so that it can't fall within a connection.
func shutdown(c *call) error {
	return withSocket(c, func(socket int) error { return unix.Shutdown(socket, c.int(1)) })
}

// connectToServer connects socket if the tree listens at ip.
func (w *Warden) connectToServer(c *call, socket int, ip netip.AddrPort) error {
	listening, ok := w.holdServer(plain(ip))
	if !ok {
		w.notes.Add(refusal.Refusal{Action: refusal.Connect, Subject: endpoint(plain(ip))})
		return unix.ECONNREFUSED // a client then tries its next address, or waits for its server
	}
	defer unix.Close(listening)
	err := c.perform(func() error { return unix.Connect(socket, sockaddr(ip)) })
	if !finishesHandshake(socket) {
		_ = unix.Shutdown(socket, unix.SHUT_RDWR) // it fails only if the handshake has ended after all
		return unix.ETIMEDOUT
	}
	return err
}

// handshakeTime is ample on loopback, where a handshake is mostly over before connect returns.
const handshakeTime = 500 * time.Millisecond

func finishesHandshake(socket int) bool {
	isUnfinished := func() bool {
		info, err := unix.GetsockoptTCPInfo(socket, unix.IPPROTO_TCP, unix.TCP_INFO)
		return err == nil && info.State == unix.BPF_TCP_SYN_SENT
	}
	if !isUnfinished() {
		return true
	}
	_, _ = unix.Poll([]unix.PollFd{{Fd: int32(socket), Events: unix.POLLOUT}}, int(handshakeTime.Milliseconds()))
	return !isUnfinished()
}

// holdServer returns a copy of the tree's socket that listens at ip now.
func (w *Warden) holdServer(ip netip.AddrPort) (socket int, ok bool) {
	s, ok := w.network.servers[ip]
	if !ok {
		return -1, false
	}
	if socket, ok = s.copyFrom(s.seenAt); !ok {
		s.seenAt = w.findSocket(s.socket)
		w.network.servers[ip] = s
		if socket, ok = s.copyFrom(s.seenAt); !ok {
			return -1, false
		}
	}
	// After a shutdown it may listen again, on another port.
	if at, err := boundAddress(socket); err != nil || at.ip != ip || !isSet(socket, unix.SO_ACCEPTCONN) {
		unix.Close(socket)
		return -1, false
	}
	return socket, true
}

// copyFrom returns a copy of the server's socket, if that is what d has open.
func (s server) copyFrom(d descriptor) (socket int, ok bool) {
	process, err := unix.PidfdOpen(d.process, 0)
	if err != nil {
		return -1, false
	}
	defer unix.Close(process)
	if socket, err = unix.PidfdGetfd(process, d.fd, 0); err != nil {
		return -1, false
	}
	if id, err := identify(socket); err != nil || id != s.socket {
		unix.Close(socket)
		return -1, false
	}
	return socket, true
}

// findSocket looks through the tree for a socket that was duplicated, inherited or
// passed on. It returns the zero descriptor if no process has it open.
func (w *Warden) findSocket(socket identity) descriptor {
	wanted := "socket:[" + strconv.FormatUint(socket.inode, 10) + "]"
	for _, process := range w.Tree.Processes() {
		folder := "/proc/" + strconv.Itoa(process) + "/fd/"
		entries, _ := os.ReadDir(folder) // the process may have ended
		for _, entry := range entries {
			if target, _ := os.Readlink(folder + entry.Name()); target == wanted {
				fd, _ := strconv.Atoi(entry.Name())
				return descriptor{process, fd}
			}
		}
	}
	return descriptor{}
}
