package cmd

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"
)

// releaseVersion is stamped by the linker in a release build.
var releaseVersion string

// version is the release's, or else the one that Go derives from the checkout.
func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "devel"
}

// versionFlag works the version out only when it is asked for.
type versionFlag bool

// BeforeReset is kong's hook for a flag that ends the program.
func (versionFlag) BeforeReset(parser *kong.Kong) error {
	fmt.Fprintln(parser.Stdout, "airsl", version())
	parser.Exit(0)
	return nil
}
