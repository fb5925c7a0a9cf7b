package tests

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func listenOutside(w *world, network, address string) string {
	server, err := net.Listen(network, address)
	w.check(err)
	w.Cleanup(func() { server.Close() })
	return server.Addr().String()
}

func TestListenReachesOnlyTheTreesOwnServers(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		other := listenOutside(w, "tcp", "127.0.0.1:0")
		listenOutside(w, "unix", w.path("work/other"))
		w.write(nil)
		own := []string{"serve=127.0.0.1:0", "serve=localhost:0", "serve=:0", "serve=127.0.0.2:0", "serve-moved=copy", "serve-moved=child"}
		foreign := []string{"tcp=" + other, "fast-open=" + other, "udp=" + other, "unix=other", "serve-unix=mine", "serve-unix=@abstract", "listen-unbound", "listen-abstract"}
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			w.expect(run("work", onProject+" --allow-listen", append([]string{w.probe()}, own...)...), verdicts("allowed", own))
			w.expect(run("work", onProject+" --allow-listen", append([]string{w.probe()}, foreign...)...), verdicts("refused", foreign))
			w.expect(run("work", onProject+" --allow-net "+other, append([]string{w.probe()}, own...)...), verdicts("refused", own))
			if told := run("work", "--explain", w.probe(), own[0]).stderr; !strings.Contains(told, "--allow-listen") {
				w.Errorf("with no grant: %s", told)
			}
		})

		w.write(map[string]string{"work/block.lua": `local probe = ...
			for _, listen in ipairs({true, false}) do
				airsstack.sandbox.run({exec = {probe}, listen = listen}, function()
					airsstack.stdio.write(airsstack.proc.run({probe, "serve=127.0.0.1:0"}).stdout)
				end)
			end`})
		w.expect(finish(w, w.command("work", w.airsl, "run", "--allow-listen", "--allow-exec", w.probe(), "block.lua", w.probe())), "serve allowed\nserve refused\n")
	})
}

// sharingPorts lets a server outside take any port that the kernel would share with it.
var sharingPorts = net.ListenConfig{Control: func(_, _ string, socket syscall.RawConn) error {
	return socket.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEPORT, 1) })
}}

// tryToSucceed starts a server at the address that the probe has let go of, if it can, and fails if the probe reaches that.
func tryToSucceed(w *world, way, address string) (gotPort bool) {
	cmd := w.command("work", w.airsl, "exec", "--allow-listen", w.probe(), "successor="+way+","+address)
	cmd.Stderr = w.Output()
	stdin, err := cmd.StdinPipe()
	w.check(err)
	stdout, err := cmd.StdoutPipe()
	w.check(err)
	w.check(cmd.Start())
	lines := bufio.NewScanner(stdout)
	if !lines.Scan() {
		w.Fatal("the probe did not listen")
	}
	successor, listenErr := sharingPorts.Listen(w.Context(), "tcp", lines.Text())
	stdin.Close()
	lines.Scan()
	w.check(cmd.Wait())
	if listenErr != nil {
		return false
	}
	defer successor.Close()
	// Connections are accepted in order, so this one comes first unless the probe made one.
	last, err := net.Dial("tcp", successor.Addr().String())
	w.check(err)
	defer last.Close()
	first, err := successor.Accept()
	w.check(err)
	defer first.Close()
	if first.RemoteAddr().String() != last.LocalAddr().String() {
		w.Errorf("after %s on %s, the probe reached the server outside", way, address)
	}
	return true
}

func TestPortThatTheTreeGaveUpIsNoLongerItsOwn(t *testing.T) {
	needKernel(t, withWarden)
	addresses := []string{"127.0.0.1:0", "127.0.0.2:0", "0.0.0.0:0"}
	if server, err := net.Listen("tcp", "[::1]:0"); err == nil {
		server.Close()
		addresses = append(addresses, "[::1]:0", "[::ffff:127.0.0.1]:0", "[::]:0")
	}
	inOneWorld(t, func(w *world) {
		for _, address := range addresses {
			for _, way := range []string{"close", "shutdown", "shutdown-copy", "listen-elsewhere", "fast-open"} {
				if !tryToSucceed(w, way, address) && way == "close" {
					w.Errorf("the port on %s was not given up", address)
				}
			}
		}
	})
}

func TestUnfinishedConnectionNeverReachesASuccessor(t *testing.T) {
	needKernel(t, withWarden)
	for _, way := range []string{"unanswered", "close-meanwhile", "shutdown-meanwhile"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			inOneWorld(t, func(w *world) { tryToSucceed(w, way, "127.0.0.1:0") })
		})
	}
}

func TestTreeSharesNoPort(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		if tryToSucceed(w, "share", "127.0.0.1:0") {
			w.Error("a server outside listens on the probe's port")
		}

		// Nor does a socket that is handed in make its port the tree's own.
		shared, err := sharingPorts.Listen(w.Context(), "tcp", "127.0.0.1:0")
		w.check(err)
		defer shared.Close()
		socket, err := shared.(*net.TCPListener).File()
		w.check(err)
		defer socket.Close()
		cmd := w.command("work", w.airsl, "exec", "--allow-listen", w.probe(), "listen-on-input", "tcp="+shared.Addr().String())
		cmd.Stdin = socket
		w.expect(finish(w, cmd), "listen-on-input refused\ntcp refused\n")
	})
}

func TestCurlReachesOnlyTheGrantedHost(t *testing.T) {
	needKernel(t, withWarden)
	var strays atomic.Int32
	granted := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }))
	defer granted.Close()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer other.Close()
	inEveryWorld(t, func(w *world) {
		w.need("curl", "--version")
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			for _, host := range []string{"127.0.0.1", "localhost"} {
				endpoint := func(server *httptest.Server) string {
					return fmt.Sprint(host, ":", server.Listener.Addr().(*net.TCPAddr).Port)
				}
				for _, way := range [][]string{{"--noproxy", "*"}, {"--noproxy", ""}, {"--noproxy", "", "--proxytunnel"}} {
					curl := func(server *httptest.Server) result {
						return run("work", "--allow-net "+endpoint(granted), append([]string{"curl", "-sSf", "-d", "echo", "http://" + endpoint(server)}, way...)...)
					}
					w.expect(curl(granted), "echo")
					if r := curl(other); r.code == 0 || !strings.Contains(r.stderr, "allow it with --allow-net ") {
						w.Errorf("%s %q: exit %d, %s", host, way, r.code, r.stderr)
					}
				}
			}
		})
	})
	if strays.Load() != 0 {
		t.Error("the other server was reached")
	}
}

func TestChildsTunnelGoesThroughTheUsersProxy(t *testing.T) {
	needKernel(t, withWarden)
	// It stands in for the host as well, so no name is ever looked up.
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		client, input, _ := http.NewResponseController(w).Hijack()
		defer client.Close()
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		_, _ = http.ReadRequest(input.Reader)
		fmt.Fprintf(client, "HTTP/1.1 200 OK\r\n\r\n%s %s", r.Method, r.Host)
	}))
	defer upstream.Close()
	inEveryWorld(t, func(w *world) {
		w.need("curl", "--version")
		w.env = append(w.env, "HTTPS_PROXY="+upstream.URL)
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			w.expect(run("work", "--allow-net registry.test", "curl", "-sSf", "--proxytunnel", "http://registry.test"), "CONNECT registry.test:80")
		})
	})
}

func TestRefusedSocketNamesItsLeastGrant(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		w.need("curl", "--version")
		_, port, _ := net.SplitHostPort(listenOutside(w, "tcp", "127.0.0.1:0"))
		listenOutside(w, "unix", w.path("work/service"))
		w.write(nil)
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			for script, grant := range map[string]string{
				"curl -s localhost:" + port:               "--allow-net localhost:" + port,
				"curl -s --unix-socket service localhost": "--allow-child-sockets",
				w.probe() + " serve=127.0.0.1:0; false":   "--allow-listen",
			} {
				told := run("work", "--allow-exec curl --allow-exec "+w.probe(), "sh", "-c", "exec 2>/dev/null; "+script).stderr
				if strings.Count(told, "\n") != 1 || !strings.HasSuffix(told, "; allow it with "+grant+"\n") {
					w.Errorf("%s: %s", script, told)
				}
			}
		})
	})
}
