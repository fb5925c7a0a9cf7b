// Package manual writes the man page and the shell completions from the
// command line's own grammar, so that they can't drift from it.
package manual

import (
	"slices"

	"github.com/alecthomas/kong"
)

// Grammar is a command line, with what kong does not know of it.
type Grammar struct {
	Root    *kong.Node
	Version string
	// Choices has the values of the flags that take one of a few, by flag name.
	Choices map[string][]string
	// Examples returns the examples of a command, or "".
	Examples func(*kong.Node) string
}

// commands returns node and every command below it, parents first.
func commands(node *kong.Node) []*kong.Node {
	all := []*kong.Node{node}
	for _, child := range node.Children {
		all = append(all, commands(child)...)
	}
	return all
}

// words returns what is typed to reach a command, without the program's name.
func words(node *kong.Node) []string {
	if node.Parent == nil {
		return nil
	}
	return append(words(node.Parent), node.Name)
}

// flags returns the flags that a command takes, those of its parents included.
func flags(node *kong.Node) []*kong.Flag { return slices.Concat(node.AllFlags(true)...) }

func takesFile(flag *kong.Flag) bool { return flag.PlaceHolder == "PATH" || flag.PlaceHolder == "FILE" }

func names(nodes []*kong.Node) (list []string) {
	for _, node := range nodes {
		list = append(list, node.Name)
	}
	return list
}
