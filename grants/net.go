package grants

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// CheckNet returns a *Denial unless s allows requests to that host, given without
// brackets as url.URL.Hostname does, and port.
func (s Set) CheckNet(host string, port uint16) error { return s.check(Net, endpoint(host, port)) }

// Ports returns the ports of the hosts that s grants by name, sorted.
func (s Set) Ports() []uint16 {
	var ports []uint16
	for _, name := range s.List(Net) {
		port, _ := parsePort(name[strings.LastIndexByte(name, ':')+1:])
		ports = append(ports, port)
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// endpoint returns the one spelling of a host and port that grants are compared in.
func endpoint(host string, port uint16) string {
	if addr, err := netip.ParseAddr(host); err == nil {
		return netip.AddrPortFrom(addr, port).String()
	}
	// Only ASCII is folded: Unicode folding maps distinct hosts onto one name.
	host = strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, strings.TrimSuffix(host, "."))
	return net.JoinHostPort(host, strconv.Itoa(int(port)))
}

// parseEndpoints expands HOST[:PORT]; no port means those of HTTP and HTTPS.
func parseEndpoints(value string) ([]string, error) {
	if strings.ContainsAny(value, "/@?#, \t\r\n") {
		return nil, errors.New("want one HOST or HOST:PORT, with no scheme, user or path")
	}
	host, portText, err := net.SplitHostPort(value)
	hasPort := err == nil
	if !hasPort {
		host = strings.TrimSuffix(strings.TrimPrefix(value, "["), "]")
	}
	if _, err := netip.ParseAddr(host); err != nil && (host == "" || strings.ContainsAny(host, ":[]")) {
		return nil, errors.New("want HOST or HOST:PORT")
	}
	if !hasPort {
		return []string{endpoint(host, 80), endpoint(host, 443)}, nil
	}
	port, ok := parsePort(portText)
	if !ok {
		return nil, errors.New("the port must be a number from 1 to 65535")
	}
	return []string{endpoint(host, port)}, nil
}

func parsePort(text string) (uint16, bool) {
	port, err := strconv.ParseUint(text, 10, 16)
	return uint16(port), err == nil && port != 0
}
