//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"time"

	"golang.org/x/sys/unix"
)

// serve listens and connects to itself. It fails if others could connect from outside the machine.
func serve(network, address string) error {
	server, err := net.Listen(network, address)
	if err != nil {
		return err
	}
	defer server.Close()
	if bound, ok := server.Addr().(*net.TCPAddr); ok && !bound.IP.IsLoopback() {
		return fmt.Errorf("listening on %s", bound)
	}
	_, err = net.Dial(network, server.Addr().String())
	return err
}

// serveAfterMove connects to a server whose first descriptor has been closed, and which lives on in a "copy" or a "child".
func serveAfterMove(to string) error {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	copied, err := server.(*net.TCPListener).File()
	if err != nil {
		return err
	}
	defer copied.Close()
	server.Close()
	if to == "child" {
		child := exec.Command("sleep", "600")
		child.ExtraFiles = []*os.File{copied}
		must(child.Start())
		copied.Close()
	}
	_, err = net.Dial("tcp", server.Addr().String())
	return err
}

// listenOnAutomaticName listens on the abstract name that the kernel gives a socket which passes credentials.
func listenOnAutomaticName() error {
	name := os.Getenv("TMPDIR") + "/closed"
	closed, socket := newSocket(unix.AF_UNIX), newSocket(unix.AF_UNIX)
	must(unix.Bind(closed, &unix.SockaddrUnix{Name: name}))
	must(unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_PASSCRED, 1))
	_ = unix.Connect(socket, &unix.SockaddrUnix{Name: name}) // it fails, and leaves the name
	return unix.Listen(socket, 1)
}

func fastOpen(address string) error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	_, to := sockaddr(netip.MustParseAddrPort(address))
	return errors.Join(err, unix.Sendto(socket, []byte("x"), unix.MSG_FASTOPEN, to))
}

// connectToSuccessor listens, lets go of the port in some way, and prints the address. Another
// server may take that until the input ends. It then tries to send a byte there.
func connectToSuccessor(way string, address netip.AddrPort) error {
	family, at := sockaddr(address)
	server, client := newSocket(family), newSocket(family)
	must(unix.SetsockoptInt(server, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1))
	must(unix.Bind(server, at))
	if way == "share" {
		must(unix.SetsockoptInt(server, unix.SOL_SOCKET, unix.SO_REUSEPORT, 1))
	}
	must(unix.Listen(server, 64))
	at, err := unix.Getsockname(server)
	must(err)

	// The kernel repeats an unanswered handshake after a second.
	const pastRepeat = 1300 * time.Millisecond
	awaitRepeat := func() {}
	switch way {
	case "close":
		must(unix.Close(server))
	case "shutdown":
		must(unix.Shutdown(server, unix.SHUT_RDWR))
	case "shutdown-copy":
		copied, _ := unix.Dup(server)
		must(unix.Shutdown(copied, unix.SHUT_RDWR))
	case "listen-elsewhere":
		must(unix.Shutdown(server, unix.SHUT_RDWR))
		must(unix.Listen(server, 64))
	case "fast-open":
		must(unix.SetsockoptInt(client, unix.IPPROTO_TCP, unix.TCP_FASTOPEN_NO_COOKIE, 1))
		_ = unix.SetsockoptInt(client, unix.IPPROTO_TCP, unix.TCP_FASTOPEN_CONNECT, 1) // a system may have it off
		_ = unix.Connect(client, at)
		must(unix.Close(server))
	case "unanswered":
		dropPackets(server)
		must(unix.SetNonblock(client, true))
		_ = unix.Connect(client, at)
		must(unix.Close(server))
		awaitRepeat = func() {
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(client), Events: unix.POLLOUT}}, int(pastRepeat.Milliseconds()))
		}
	case "close-meanwhile", "shutdown-meanwhile":
		dropPackets(server)
		patience := unix.NsecToTimeval(pastRepeat.Nanoseconds())
		must(unix.SetsockoptTimeval(client, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &patience))
		ended := make(chan error, 1)
		go func() { ended <- unix.Connect(client, at) }()
		for len(ended) == 0 && !isInHandshake(client) {
			time.Sleep(time.Millisecond)
		}
		if way == "close-meanwhile" {
			must(unix.Close(server))
		} else {
			must(unix.Shutdown(server, unix.SHUT_RDWR))
		}
		awaitRepeat = func() { <-ended }
	}

	fmt.Println(spell(at))
	_, _ = io.Copy(io.Discard, os.Stdin)
	awaitRepeat()
	_, _ = unix.Write(client, []byte("x"))
	// Of several servers on one port, the kernel picks one at random.
	for range 32 {
		err = unix.Connect(newSocket(family), at)
	}
	return err
}

// dropPackets makes an IPv4 socket ask for a higher TTL than any packet has.
func dropPackets(socket int) { must(unix.SetsockoptInt(socket, unix.IPPROTO_IP, unix.IP_MINTTL, 255)) }

func isInHandshake(socket int) bool {
	info, err := unix.GetsockoptTCPInfo(socket, unix.IPPROTO_TCP, unix.TCP_INFO)
	return err == nil && info.State == unix.BPF_TCP_SYN_SENT
}

func newSocket(family int) int {
	socket, err := unix.Socket(family, unix.SOCK_STREAM, 0)
	must(err)
	return socket
}

func sockaddr(address netip.AddrPort) (family int, _ unix.Sockaddr) {
	if address.Addr().Is4() {
		return unix.AF_INET, &unix.SockaddrInet4{Addr: address.Addr().As4(), Port: int(address.Port())}
	}
	return unix.AF_INET6, &unix.SockaddrInet6{Addr: address.Addr().As16(), Port: int(address.Port())}
}

func spell(address unix.Sockaddr) netip.AddrPort {
	if v4, ok := address.(*unix.SockaddrInet4); ok {
		return netip.AddrPortFrom(netip.AddrFrom4(v4.Addr), uint16(v4.Port))
	}
	v6 := address.(*unix.SockaddrInet6)
	return netip.AddrPortFrom(netip.AddrFrom16(v6.Addr).Unmap(), uint16(v6.Port))
}

// must ends the probe if a step that only prepares an attempt fails.
func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}
