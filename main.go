// Airsl runs Lua hook scripts in a sandbox.
package main

import (
	"os"

	"airsl/cmd"
)

func main() { os.Exit(cmd.Main()) }
