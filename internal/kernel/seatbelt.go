package kernel

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"airsl/grants"
	"airsl/internal/paths"
)

// Seatbelt is the sandbox of macOS. Its program, sandbox-exec, applies a profile and then
// becomes the child. Of the rules for one operation, the last that matches decides.

// profileStart is what any program needs. Variables of other processes can be read through
// process-info and sysctl, and a service that starts programs would start them unconfined.
// Python's multiprocessing needs semaphores, their limit in kern.sysv, and shared memory, which it names /psm_ and a random number.
const profileStart = `(version 1)
(deny default)
(deny process-info* file-link file-clone file-map-executable)
(allow process-fork)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os") (sysctl-name-prefix "kern.max")
  (sysctl-name-prefix "kern.sysv.")
  (sysctl-name "kern.argmax" "kern.hostname" "kern.ngroups" "kern.secure_kernel" "kern.usrstack64" "kern.version"
    "sysctl.proc_cputype" "vm.loadavg"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.bsd.dirhelper"))
(allow ipc-posix-sem)
(allow ipc-posix-shm* (ipc-posix-name-prefix "/psm_"))
(allow file-read-metadata)
(allow file-read* (literal "/"))
(allow file-read* file-write* (subpath "/dev/fd"))
`

// The operations that each right stands for. Links and clones are checked apart from other writes.
const (
	readOperations    = "file-read*"
	executeOperations = "process-exec file-map-executable"
	writeOperations   = "file-write* file-link file-clone"
)

// A Profile is one child's layer in Seatbelt's language. Its text holds no path of the
// user's: each is a parameter, which needs no quoting and can't be taken for a rule.
type Profile struct {
	text       strings.Builder
	parameters []string
	variables  []string // NAME=value entries that the child needs to keep within it
}

// NewProfile returns the profile for a child that has layer and the authority set. ProxyPort is 0 if it has no proxy.
func NewProfile(layer Layer, set grants.Set, proxyPort uint16) *Profile {
	p := &Profile{}
	p.text.WriteString(profileStart)
	p.rule("allow "+readOperations, p.filters("subpath", layer.places(Read))...)
	p.rule("allow "+executeOperations, p.filters("subpath", layer.places(Execute))...)
	if granted := layer.places(Write, FromGrant); granted != nil {
		p.rule("allow "+writeOperations, p.filters("subpath", granted)...)
		p.cutOut(set.Cutouts())
	}
	// These come last, since nothing in them is protected.
	p.rule("allow "+writeOperations, p.filters("subpath", layer.places(Write, FromSystem, FromTemp, FromPrivate))...)
	p.text.WriteString("(deny file-write-setugid)\n")
	temp := layer.places(Write, FromTemp)
	p.sockets(set, temp, proxyPort)
	p.variables = userTempVariables(temp)
	return p
}

// Around returns program as sandboxExec would start it under p.
func (p *Profile) Around(sandboxExec string, program Program) Program {
	args := []string{sandboxExec, "-p", p.text.String()}
	for i, value := range p.parameters {
		args = append(args, "-D", parameterName(i)+"="+value)
	}
	program.Env = slices.Concat(p.variables, program.Env)
	program.Path, program.Args = sandboxExec, slices.Concat(args, []string{"--", program.Path}, program.Args[1:])
	return program
}

// places returns the real paths of the rules that give right, from any of sources or from all.
func (l Layer) places(right Rights, sources ...Source) []string {
	var places []string
	for _, rule := range l.Rules {
		if rule.Rights&right == 0 || sources != nil && !slices.Contains(sources, rule.Source) {
			continue
		}
		// /etc is a link on macOS. Any other path was real at launch, and a link that was planted since must open nothing.
		if rule.Source.ownedBySystem() {
			rule.Path, _ = paths.Real(rule.Path)
		}
		places = append(places, rule.Path)
	}
	return outermost(places)
}

func (p *Profile) cutOut(c grants.Cutouts) {
	filters := p.filters("subpath", c.Places)
	for _, root := range c.Roots {
		start := `"^"`
		if root != "/" {
			start += " (regex-quote " + p.parameter(root) + ")"
		}
		anyOf := func(patterns []string) string {
			all := "(require-any"
			for _, pattern := range patterns {
				all += "\n    (regex (string-append " + start + ` #"` + pattern + `"))`
			}
			return all + ")"
		}
		for _, pattern := range c.Patterns {
			filter := anyOf(pattern.Match)
			if pattern.Except != nil {
				filter = "(require-all " + filter + " (require-not " + anyOf(pattern.Except) + "))"
			}
			filters = append(filters, filter)
		}
	}
	p.rule("deny "+writeOperations, filters...)
	p.rule("allow "+writeOperations, p.filters("subpath", c.Named)...)
	p.rule("deny file-write-create file-write-unlink", p.filters("literal", c.Holders)...)
}

// sockets can name no host but loopback, so the proxy holds a child to the others.
func (p *Profile) sockets(set grants.Set, temp []string, proxyPort uint16) {
	if set.ChildSockets() || set.Holds(grants.Net) {
		p.rule("allow mach-lookup", `(global-name "com.apple.trustd.agent")`) // it verifies certificates
	}
	if set.ChildSockets() {
		p.text.WriteString("(allow network* system-socket)\n")
		p.rule("allow mach-lookup", `(global-name "com.apple.SystemConfiguration.DNSConfiguration" "com.apple.SystemConfiguration.configd")`)
		return
	}
	var bindable, reachable []string
	loopback := func(port any) { reachable = append(reachable, fmt.Sprintf(`(remote ip "localhost:%v")`, port)) }
	for _, folder := range p.filters("subpath", temp) {
		bindable = append(bindable, "(local unix-socket "+folder+")")
		reachable = append(reachable, "(remote unix-socket "+folder+")")
	}
	if set.Listen() {
		bindable = append(bindable, `(local ip "localhost:*")`)
	}
	p.rule("allow system-socket", "(socket-domain AF_UNIX)")
	p.rule("allow network-bind network-inbound", bindable...)
	if set.Listen() || set.All(grants.Net) {
		loopback("*")
	}
	if proxyPort != 0 {
		loopback(proxyPort)
	}
	for _, port := range set.Ports() {
		if slices.ContainsFunc([]string{"localhost", "127.0.0.1", "::1"}, func(host string) bool { return set.CheckNet(host, port) == nil }) {
			loopback(port)
		}
	}
	p.rule("allow network-outbound", reachable...)
}

// rule adds a rule for what any of filters matches. With none it adds nothing, since such a rule would match everything.
func (p *Profile) rule(action string, filters ...string) {
	if len(filters) > 0 {
		p.text.WriteString("(" + action + "\n  " + strings.Join(filters, "\n  ") + ")\n")
	}
}

func (p *Profile) filters(kind string, places []string) (filters []string) {
	for _, path := range places {
		filters = append(filters, "("+kind+" "+p.parameter(path)+")")
	}
	return filters
}

// parameter returns an expression whose value is path.
func (p *Profile) parameter(path string) string {
	at := slices.Index(p.parameters, path)
	if at < 0 {
		at = len(p.parameters)
		p.parameters = append(p.parameters, path)
	}
	return `(param "` + parameterName(at) + `")`
}

func parameterName(i int) string { return "PATH_" + strconv.Itoa(i) }

// seatbeltObstacles holds the answers of seatbeltObstacle, by program.
var seatbeltObstacles sync.Map

// seatbeltObstacle says why no profile can be applied, or is empty. Only the refusal to nest
// counts. After any other failure children still start through sandboxExec, and so fail too.
func seatbeltObstacle(sandboxExec string) string {
	if known, ok := seatbeltObstacles.Load(sandboxExec); ok {
		return known.(string)
	}
	var obstacle string
	said, err := exec.Command(sandboxExec, "-p", "(version 1)(allow default)(deny network*)", "--", "/usr/bin/true").CombinedOutput()
	if err != nil && strings.Contains(string(said), "sandbox_apply: Operation not permitted") {
		obstacle = "airsl is itself in a sandbox, and macOS allows no second one"
	}
	seatbeltObstacles.Store(sandboxExec, obstacle)
	return obstacle
}
