package warden

import (
	"net/netip"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/child/proxy"
	"airsl/internal/child/refusal"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// A child may make a stream socket, which reaches nothing by itself. The warden
// binds and connects it, through a copy of the descriptor and of the address.

// network is what a tree may connect to, besides the granted hosts.
type network struct {
	proxy   *proxy.Proxy
	servers map[netip.AddrPort]server // where the tree has listened
	// files are the unix sockets that it has made. Each is kept open, or a
	// socket outside could be given the identity of one that was removed.
	files map[identity]int
}

func (w *Warden) startProxy() (err error) {
	if !w.Grants.Holds(grants.Net) || w.Grants.ChildSockets() {
		return nil
	}
	refused := func(endpoint string) { w.notes.Add(refusal.Refusal{Action: refusal.Connect, Subject: endpoint}) }
	if w.network.proxy, err = proxy.Start(w.Grants, refused); err == nil {
		w.Program.Env = w.network.proxy.Environment(w.Program.Env)
	}
	return err
}

func (n *network) close() {
	if n.proxy != nil {
		n.proxy.Close()
	}
	for _, handle := range n.files {
		unix.Close(handle)
	}
}

// socket may pass its call on, since no argument is a pointer. A stream socket needs no
// grant, so that the refusal comes later, when there is an address to name.
func (w *Warden) socket(family, kind, protocol int) error {
	isIP := family == unix.AF_INET || family == unix.AF_INET6
	isUsualProtocol := protocol == 0 || isIP && protocol == unix.IPPROTO_TCP
	isStream := kind&^(unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK) == unix.SOCK_STREAM && isUsualProtocol
	switch {
	case isStream && (isIP || family == unix.AF_UNIX):
		return errPass
	case isIP && !w.Grants.Listen() && !w.Grants.Holds(grants.Net): // most likely to look up a name
		w.notes.Add(refusal.Refusal{Action: refusal.Socket})
	default: // the C library tries these to look up users and hosts
		w.notes.Add(refusal.Refusal{Action: refusal.OtherSocket, Probe: true})
	}
	return unix.EPERM
}

// withSocket calls op with a copy of the socket that the first argument has open.
func withSocket(c *call, op func(socket int) error) error {
	socket, err := c.copyDescriptor(c.int(0))
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	return op(socket)
}

func (w *Warden) bind(c *call) error {
	at, err := c.address()
	if err != nil {
		return err
	}
	return withSocket(c, func(socket int) error {
		if at.path != "" {
			return w.bindFile(c, socket, at.path)
		}
		ip := onLoopback(socket, at.ip)
		if isLocal := plain(ip).Addr().IsLoopback(); !isLocal || !w.Grants.Listen() {
			return w.refuseToListen(plain(ip).String(), isLocal)
		}
		return c.perform(func() error { return unix.Bind(socket, sockaddr(ip)) })
	})
}

func (w *Warden) refuseToListen(subject string, isLocal bool) error {
	refused := refusal.Refusal{Action: refusal.Listen, Subject: subject}
	if !isLocal {
		refused.Reason = "is neither on loopback nor in TMPDIR"
	}
	w.notes.Add(refused)
	return unix.EACCES
}

// bindFile needs no grant, since only the tree can connect to what it makes.
func (w *Warden) bindFile(c *call, socket int, name string) error {
	changes.Lock() // no link can appear in TMPDIR meanwhile
	defer changes.Unlock()
	entry, err := w.checkEntry(name)
	if err != nil || w.Temp == "" || !paths.Within(entry, w.Temp) {
		return w.refuseToListen(name, false)
	}
	if err := c.perform(func() error { return unix.Bind(socket, &unix.SockaddrUnix{Name: entry}) }); err != nil {
		return err
	}
	return w.network.addFile(entry)
}

func (n *network) addFile(entry string) error {
	n.forgetRemovedFiles()
	handle, err := disk.OpenChecked(entry, unix.O_PATH|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	id, err := identify(handle)
	if err != nil {
		unix.Close(handle)
		return err
	}
	n.files[id] = handle
	return nil
}

func (n *network) forgetRemovedFiles() {
	for id, handle := range n.files {
		var file unix.Stat_t
		if unix.Fstat(handle, &file) == nil && file.Nlink == 0 {
			unix.Close(handle)
			delete(n.files, id)
		}
	}
}

func (w *Warden) listen(c *call) error {
	return withSocket(c, func(socket int) error {
		at, err := boundAddress(socket)
		switch {
		case err != nil:
			return err
		case at.path != "": // bind has judged it
			return unix.Listen(socket, c.int(1))
		}
		// On a socket that is not bound, listen would choose every address.
		if isLocal := at.ip.Addr().IsLoopback(); !isLocal || !w.Grants.Listen() {
			return w.refuseToListen(at.ip.String(), isLocal)
		}
		return w.startServer(c, socket)
	})
}

func (w *Warden) connect(c *call) error {
	to, err := c.address()
	if err != nil {
		return err
	}
	return withSocket(c, func(socket int) error {
		if to.path != "" {
			return w.connectFile(c, socket, to.path)
		}
		ip := onLoopback(socket, to.ip)
		if w.isProxy(plain(ip)) || w.isGrantedHost(plain(ip)) {
			return c.answerLater(socket, func(socket int) error { return unix.Connect(socket, sockaddr(ip)) })
		}
		return w.connectToServer(c, socket, ip)
	})
}

func (w *Warden) isProxy(ip netip.AddrPort) bool {
	return w.network.proxy != nil && ip == w.network.proxy.Address()
}

// isGrantedHost judges a connection that goes past the proxy, and so has no name.
func (w *Warden) isGrantedHost(ip netip.AddrPort) bool {
	return w.Grants.CheckNet(ip.Addr().String(), ip.Port()) == nil || isLocalhost(ip) && w.Grants.CheckNet("localhost", ip.Port()) == nil
}

func (w *Warden) connectFile(c *call, socket int, name string) error {
	handle, err := unix.Open(name, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	id, err := identify(handle)
	if _, isOwn := w.network.files[id]; err != nil || !isOwn {
		unix.Close(handle)
		w.notes.Add(refusal.Refusal{Action: refusal.OtherSocket, Subject: name})
		return unix.EACCES
	}
	return c.answerLater(socket, func(socket int) error {
		defer unix.Close(handle)
		return unix.Connect(socket, &unix.SockaddrUnix{Name: ownDescriptor(handle)})
	})
}

// answerLater runs op, which may block, off the warden's thread. It gets its own
// copies of the descriptors, since it may outlast the warden.
func (c *call) answerLater(socket int, op func(socket int) error) (err error) {
	later := *c
	if socket, err = unix.FcntlInt(uintptr(socket), unix.F_DUPFD_CLOEXEC, 0); err != nil {
		return err
	}
	if later.listener, err = unix.FcntlInt(uintptr(c.listener), unix.F_DUPFD_CLOEXEC, 0); err != nil {
		unix.Close(socket)
		return err
	}
	go func() {
		defer unix.Close(later.listener)
		err := later.domain.run(func() error { return op(socket) })
		unix.Close(socket)
		later.answer(err)
	}()
	return errAnswered
}
