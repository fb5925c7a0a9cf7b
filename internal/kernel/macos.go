package kernel

import (
	"os"
	"path"
	"slices"
	"strings"
)

// macFolders hold the loader's cache, the frameworks, Apple's command line tools and Homebrew's
// packages. /System is not taken whole, because every user's files lie below /System/Volumes/Data.
// Homebrew's etc and var hold the user's data.
var macFolders = [...]string{
	"/System/Library", "/System/Cryptexes/OS", "/System/Volumes/Preboot/Cryptexes/OS", "/Library/Apple", "/private/var/db/dyld",
	"/Library/Developer/CommandLineTools", "/Library/Developer/PrivateFrameworks", "/Applications/Xcode.app",
	"/opt/homebrew/bin", "/opt/homebrew/sbin", "/opt/homebrew/lib", "/opt/homebrew/share", "/opt/homebrew/include",
	"/opt/homebrew/Cellar", "/usr/local/Cellar",
}

var macFiles = [...]string{
	"/private/var/db/timezone", "/private/var/select", "/Library/Preferences/com.apple.dt.Xcode.plist",
	"/opt/homebrew/etc/openssl@3/openssl.cnf", "/opt/homebrew/etc/ca-certificates/cert.pem",
	"/usr/local/etc/openssl@3/openssl.cnf", "/usr/local/etc/ca-certificates/cert.pem",
}

// developerLinks are where xcode-select keeps its choice. Only the administrator can change them.
var developerLinks = [...]string{"/private/var/db/xcode_select_link", "/private/var/select/developer_dir"}

// macRules returns what programs need on the Mac whose disk is at root.
func macRules(root string) []Rule {
	under := func(places []string) (all []string) {
		for _, place := range places {
			all = append(all, root+place)
		}
		return all
	}
	folders := under(macFolders[:])
	// /usr/bin/git and its like hand over to the chosen tools. Xcode's need the rest of the application.
	for _, link := range under(developerLinks[:]) {
		if target, err := os.Readlink(link); err == nil {
			folders = append(folders, strings.TrimSuffix(strings.TrimSuffix(target, "/"), "/Contents/Developer"))
		}
	}
	return slices.Concat(resolved(FromSystem, Read|Execute, outermost(folders)...), resolved(FromSystem, Read, under(macFiles[:])...))
}

// userTempPattern matches the folder that macOS keeps for a user's temporary files, which is the usual TMPDIR.
const userTempPattern = "/private/var/folders/*/*/T"

// userTempVariables serves mktemp and Apple's frameworks, which ignore TMPDIR and ask the
// system for the user's folder. It can be told to answer with a folder in that one.
func userTempVariables(privateTemp []string) []string {
	for _, folder := range privateTemp {
		if isInUserTemp, _ := path.Match(userTempPattern, path.Dir(folder)); isInUserTemp {
			return []string{"DIRHELPER_USER_DIR_SUFFIX=" + path.Base(folder)}
		}
	}
	return nil
}

// seatbeltGaps says, a sentence each, what a profile can't enforce.
func seatbeltGaps() []string {
	return []string{
		"the profile has not been run on a Mac by airsl's makers: try it with airsl doctor --verify",
		"airsl's own process has Go checks only",
		"children's memory has no ceiling, they may renice other processes, and one can outlive its call through setsid or a SIGKILL of airsl",
		"with --allow-listen, children can connect to any server on loopback",
		"children can make a git folder that is not called .git, or move in a folder that holds protected files",
		"children can open any semaphore, and any of Python's shared memory, whose name they know",
		"refusals of files are not explained",
	}
}
