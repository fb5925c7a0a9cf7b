// Package shlex splits a command into words as Python's shlex.split does: it removes
// quotes and backslashes, and expands nothing. Tools that start no shell read commands that way.
package shlex

import (
	"errors"
	"strings"
)

// Split returns the words of a command.
func Split(command string) ([]string, error) {
	var words []string
	for {
		command = strings.TrimLeft(command, spaces)
		if command == "" {
			return words, nil
		}
		word, rest, err := cutWord(command)
		if err != nil {
			return nil, err
		}
		words = append(words, word)
		command = rest
	}
}

const spaces = " \t\r\n"

// cutWord returns the word that text starts with, and the text after it.
func cutWord(text string) (word, rest string, err error) {
	var built strings.Builder
	var quote byte // the one that is open, or 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\' && quote != '\'':
			i++
			if i == len(text) {
				return "", "", errors.New("it ends in a backslash")
			}
			isEscape := quote == 0 || text[i] == '"' || text[i] == '\\'
			if !isEscape {
				built.WriteByte('\\')
			}
			built.WriteByte(text[i])
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && strings.IndexByte(spaces, c) >= 0:
			return built.String(), text[i:], nil
		default:
			built.WriteByte(c)
		}
	}
	if quote != 0 {
		return "", "", errors.New("a quote is never closed")
	}
	return built.String(), "", nil
}
