// Package proxy is the HTTP proxy through which a child reaches its granted hosts.
// A child can't look up names, and an address says too little about who is there.
package proxy

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"airsl/grants"
	"airsl/internal/lib/fetch"
)

// maxHeadBytes bounds a request's line and headers.
const maxHeadBytes = 256 << 10

// A Proxy serves one program, on loopback.
type Proxy struct {
	grants    grants.Set
	refused   func(endpoint string)
	listener  *net.TCPListener
	transport *http.Transport
	cancel    context.CancelFunc
}

// Start starts a Proxy for the hosts in set. It tells refused of every other that is asked for.
func Start(set grants.Set, refused func(endpoint string)) (*Proxy, error) {
	// Go would try Multipath TCP first, at the cost of a system call.
	var config net.ListenConfig
	config.SetMultipathTCP(false)
	listener, err := config.Listen(context.Background(), "tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the proxy: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	p := &Proxy{grants: set, refused: refused, listener: listener.(*net.TCPListener), transport: fetch.NewTransport(), cancel: cancel}
	p.transport.DisableCompression = true
	go func() {
		for {
			client, err := p.listener.AcceptTCP()
			if err != nil {
				return
			}
			go p.serve(ctx, client)
		}
	}()
	return p, nil
}

// Close ends every connection.
func (p *Proxy) Close() {
	p.listener.Close()
	p.cancel()
}

// Address returns where p listens.
func (p *Proxy) Address() netip.AddrPort {
	address := p.listener.Addr().(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}

// Environment returns env with the usual proxy variables naming p. Loopback is
// reached directly, since only the warden knows which servers are the child's own.
func (p *Proxy) Environment(env []string) []string {
	self := "http://" + p.Address().String()
	env = slices.Clone(env)
	for _, variable := range [...][2]string{
		{"HTTP_PROXY", self}, {"HTTPS_PROXY", self}, {"ALL_PROXY", self}, {"NO_PROXY", "localhost,127.0.0.1,::1"},
	} {
		name, value := variable[0]+"=", variable[1]
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(strings.ToUpper(entry), name) })
		env = append(env, name+value, strings.ToLower(name)+value)
	}
	return append(env, "NODE_USE_ENV_PROXY=1")
}

// serve answers one request.
func (p *Proxy) serve(ctx context.Context, client *net.TCPConn) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { client.Close() })()
	limited := &io.LimitedReader{R: client, N: maxHeadBytes}
	input := bufio.NewReader(limited)
	request, err := http.ReadRequest(input)
	if err != nil {
		return
	}
	limited.N = 1<<63 - 1
	port, err := strconv.ParseUint(cmp.Or(request.URL.Port(), "80"), 10, 16)
	isForAProxy := request.Method == http.MethodConnect || request.URL.Scheme == "http"
	if err != nil || request.URL.Hostname() == "" || !isForAProxy {
		fail(client, http.StatusBadRequest, errors.New("this is a proxy: ask it for an http:// URL, or to CONNECT"))
		return
	}
	if err := p.grants.CheckNet(request.URL.Hostname(), uint16(port)); err != nil {
		if denial, ok := errors.AsType[*grants.Denial](err); ok {
			p.refused(denial.Subject)
		}
		fail(client, http.StatusForbidden, err)
		return
	}
	if request.Method == http.MethodConnect {
		err = p.tunnel(ctx, client, input, net.JoinHostPort(request.URL.Hostname(), strconv.FormatUint(port, 10)))
	} else {
		err = p.forward(client, request.WithContext(ctx))
	}
	if err != nil {
		fail(client, http.StatusBadGateway, err)
	}
}

func fail(client io.Writer, status int, err error) {
	fmt.Fprintf(client, "HTTP/1.1 %d %s\r\nConnection: close\r\n\r\nairsl: %v\n", status, http.StatusText(status), err)
}

// forward fails only if it has sent the client nothing.
func (p *Proxy) forward(client io.Writer, request *http.Request) error {
	request.RequestURI = ""
	request.Header.Del("Proxy-Connection")
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	response.Close = true
	_ = response.Write(client) // the client sees a short response
	return nil
}

// tunnel fails only if it has sent the client nothing.
func (p *Proxy) tunnel(ctx context.Context, client *net.TCPConn, input io.Reader, endpoint string) error {
	upstream, err := p.transport.Proxy(&http.Request{URL: &url.URL{Scheme: "https", Host: endpoint}})
	if err != nil {
		return err
	}
	next := endpoint
	if upstream != nil {
		if upstream.Scheme != "http" {
			return fmt.Errorf("HTTPS_PROXY names a proxy of the kind %s, and only http is supported for programs", upstream.Scheme)
		}
		next = net.JoinHostPort(upstream.Hostname(), cmp.Or(upstream.Port(), "80"))
	}
	server, err := p.transport.DialContext(ctx, "tcp", next)
	if err != nil {
		return err
	}
	defer server.Close()
	defer context.AfterFunc(ctx, func() { server.Close() })()

	if upstream == nil {
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
	} else if err := askToConnect(server, upstream, endpoint, client); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(server, input) // either side may hang up at any time
		_ = server.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(client, server)
	return nil
}

// askToConnect opens a tunnel through the user's own proxy. If that refuses, the
// client must not get the connection, on which it could ask for any other host.
func askToConnect(server net.Conn, upstream *url.URL, endpoint string, client io.Writer) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: endpoint}, Host: endpoint, Header: http.Header{}}
	if user := upstream.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(server); err != nil {
		return err
	}
	answer := bufio.NewReader(server)
	response, err := http.ReadResponse(answer, request)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy %s answered %s", upstream.Host, response.Status)
	}
	early, _ := answer.Peek(answer.Buffered())
	fmt.Fprintf(client, "HTTP/1.1 200 OK\r\n\r\n%s", early)
	return nil
}
