package git

import (
	"cmp"
	"context"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Style says how git tidies a commit message. Where a field is empty, the text
// itself has to tell.
type Style struct {
	// Comment starts a comment line.
	Comment string
	// Cleanup is the value of commit.cleanup.
	Cleanup string
	// Unedited says that git opened no editor, as with -m and -F.
	Unedited bool
}

const (
	defaultComment = "#"
	autoComments   = "#;@!$%^&|:" // what git picks from under core.commentChar=auto
	scissors       = " ------------------------ >8 ------------------------"
	blanks         = " \t\r\n"
)

// StyleOfHook returns what git tells a hook of the style, without being asked.
func StyleOfHook() Style { return Style{Unedited: os.Getenv("GIT_EDITOR") == ":"} }

// Style adds git's settings to StyleOfHook.
func (c *Client) Style(ctx context.Context) (Style, error) {
	style := StyleOfHook()
	settings, _, err := c.query(ctx, "config", "-z", "--get-regexp", `^(core\.comment(char|string)|commit\.cleanup)$`)
	if err != nil {
		return style, err
	}
	style.Comment = defaultComment
	for setting := range strings.SplitSeq(settings, "\x00") {
		switch key, value, _ := strings.Cut(setting, "\n"); key {
		case "commit.cleanup":
			style.Cleanup = value
		case "core.commentchar", "core.commentstring":
			style.Comment = value
		}
	}
	switch {
	case strings.EqualFold(style.Comment, "auto"):
		style.Comment = ""
	case strings.Contains(settings, "core.commentstring\n"):
		// Before 2.45 git ignores this key, so have it write a comment.
		var out strings.Builder
		_, err := c.runWithInput(ctx, "\n", &out, "stripspace", "--comment-lines")
		style.Comment = strings.TrimSuffix(out.String(), "\n")
		return style, err
	}
	return style, nil
}

// MayHoldComments reports whether a line of text starts with a mark that could begin a comment.
func MayHoldComments(text string) bool {
	for line := range strings.Lines(text) {
		if first, _ := utf8.DecodeRuneInString(line); !unicode.In(first, unicode.Letter, unicode.Digit, unicode.White_Space) {
			return true
		}
	}
	return false
}

// Message returns the text of a commit message as git records it. By default that is without
// trailing blanks and spare empty lines, and, after an editor, without comments and the -v diff.
func Message(text string, style Style) string {
	text = strings.TrimPrefix(text, "\ufeff")
	remarks := remarksPrefix(text)
	comment := cmp.Or(style.Comment, remarks, defaultComment)
	// A user's own editor may be ":" too, and then git has added its remarks.
	edited := !style.Unedited || remarks != ""
	strip := style.Cleanup == "strip" || edited && cmp.Or(style.Cleanup, "default") == "default"

	var message strings.Builder
	gap := false
	for whole := range strings.Lines(text) {
		switch line := strings.TrimRight(whole, blanks); {
		case edited && line == comment+scissors:
			return message.String()
		case style.Cleanup == "verbatim":
			message.WriteString(whole)
		case strip && strings.HasPrefix(whole, comment):
		case line == "":
			gap = message.Len() > 0
		default:
			if gap {
				message.WriteByte('\n')
			}
			gap = false
			message.WriteString(line)
			message.WriteByte('\n')
		}
	}
	return message.String()
}

// remarksPrefix returns the prefix of the remarks that git appends for an editor, or "" if there
// are none. They take several lines, and hold scissors, or end in an empty comment or in a line
// that quotes the prefix.
func remarksPrefix(text string) string {
	var before, last string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, blanks)
		if line == "" {
			continue
		}
		before, last = last, line
		prefix, hasScissors := strings.CutSuffix(before, scissors)
		isWord := prefix != "" && !strings.Contains(prefix, " ")
		if hasScissors && isWord && strings.HasPrefix(last, prefix) {
			return prefix
		}
	}
	prefix, _, _ := strings.Cut(last, " ")
	isMark := prefix == "//" || prefix != "" && strings.Trim(prefix, autoComments) == ""
	endsAsGitDoes := last == prefix || strings.Contains(last, "'"+prefix+"'")
	if isMark && strings.HasPrefix(before, prefix) && endsAsGitDoes {
		return prefix
	}
	return ""
}
