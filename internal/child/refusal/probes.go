package refusal

import (
	"slices"

	"airsl/internal/paths"
)

// probedPlaces are where runtimes look for facts about the machine.
var probedPlaces = [...]string{
	"/proc", "/sys", "/dev/tty", "/run/systemd", "/var/lib/sss", "/var/run/nscd", "/dev/log",
	"/etc/os-release", "/etc/lsb-release", "/etc/debian_version", "/etc/timezone", "/etc/machine-id", "/etc/ld.so.preload",
	"/etc/inputrc", "/etc/terminfo", "/etc/selinux", "/etc/gnutls", "/etc/gcrypt",
	// These only matter to a program that may use the network, which can then read them.
	"/etc/resolv.conf", "/etc/hosts", "/etc/host.conf", "/etc/gai.conf", "/etc/services", "/etc/protocols", "/etc/ssl/certs",
}

func isProbe(r Refusal) bool {
	return slices.ContainsFunc(probedPlaces[:], func(place string) bool { return paths.Within(r.Subject, place) })
}
