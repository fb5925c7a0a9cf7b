package warden

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"airsl/internal/paths"
)

// An address is an IP address and port, or else the path of a unix socket.
type address struct {
	ip   netip.AddrPort
	path string
}

// address reads the second and third arguments.
func (c *call) address() (address, error) {
	const portAt, ip4At, ip6At = 2, 4, 8
	size := c.int(2)
	if size < portAt || size > 128 {
		return address{}, unix.EINVAL
	}
	raw := make([]byte, 129) // with room for a path's final NUL
	if err := c.read(c.args[1], raw[:size]); err != nil {
		return address{}, err
	}
	port := binary.BigEndian.Uint16(raw[portAt:])
	switch binary.NativeEndian.Uint16(raw) {
	case unix.AF_INET:
		return address{ip: netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[ip4At:])), port)}, nil
	case unix.AF_INET6:
		return address{ip: netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[ip6At:])), port)}, nil
	case unix.AF_UNIX:
		path, _, _ := bytes.Cut(raw[portAt:], []byte{0})
		if len(path) == 0 { // an abstract name, which every process on the machine shares
			return address{}, unix.EPERM
		}
		cwd, err := os.Readlink(c.descriptor(unix.AT_FDCWD))
		return address{path: paths.Join(cwd, string(path))}, err
	}
	return address{}, unix.EAFNOSUPPORT
}

// boundAddress returns where a socket is bound.
func boundAddress(socket int) (address, error) {
	bound, err := unix.Getsockname(socket)
	if err != nil {
		return address{}, err
	}
	switch bound := bound.(type) {
	case *unix.SockaddrInet4:
		return address{ip: netip.AddrPortFrom(netip.AddrFrom4(bound.Addr), uint16(bound.Port))}, nil
	case *unix.SockaddrInet6:
		return address{ip: plain(netip.AddrPortFrom(netip.AddrFrom16(bound.Addr), uint16(bound.Port)))}, nil
	case *unix.SockaddrUnix:
		if filepath.IsAbs(bound.Name) { // and not the abstract name that the kernel gives some unasked
			return address{path: bound.Name}, nil
		}
	}
	return address{}, unix.EINVAL
}

func sockaddr(ip netip.AddrPort) unix.Sockaddr {
	if ip.Addr().Is4() {
		return &unix.SockaddrInet4{Addr: ip.Addr().As4(), Port: int(ip.Port())}
	}
	return &unix.SockaddrInet6{Addr: ip.Addr().As16(), Port: int(ip.Port())}
}

// plain spells an IPv4 address as such, even if it was given to an IPv6 socket.
func plain(ip netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(ip.Addr().Unmap(), ip.Port()) }

// onLoopback turns "any address" into loopback, so that a server that asks for it still works.
func onLoopback(socket int, ip netip.AddrPort) netip.AddrPort {
	if !ip.Addr().Unmap().IsUnspecified() {
		return ip
	}
	loopback := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	if only6, _ := unix.GetsockoptInt(socket, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY); only6 != 0 {
		loopback = netip.IPv6Loopback()
	} else if ip.Addr().Is6() {
		loopback = netip.AddrFrom16(loopback.As16())
	}
	return netip.AddrPortFrom(loopback, ip.Port())
}

func isLocalhost(ip netip.AddrPort) bool {
	return ip.Addr() == netip.IPv6Loopback() || ip.Addr() == netip.AddrFrom4([4]byte{127, 0, 0, 1})
}

// endpoint spells an address as a grant. A client tries both of localhost's, and one grant covers them.
func endpoint(ip netip.AddrPort) string {
	if isLocalhost(ip) {
		return "localhost:" + strconv.Itoa(int(ip.Port()))
	}
	return ip.String()
}
