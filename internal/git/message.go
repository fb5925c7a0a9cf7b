package git

import "strings"

// Auto is the comment prefix that stands for the one that git's own remarks in the text use.
const Auto = "auto"

const (
	defaultComment = "#"
	autoComments   = "#;@!$%^&|:" // what git picks from under core.commentChar=auto
	scissors       = " ------------------------ >8 ------------------------"
	blanks         = " \t\r\n"
)

// Message returns the text of a commit message as git records it after editing:
// without comments, the diff below the scissors, trailing blanks and spare empty lines.
func Message(text, comment string) string {
	text = strings.TrimPrefix(text, "\ufeff")
	if comment == Auto {
		comment = commentOf(text)
	}
	var message strings.Builder
	cut, gap := comment+scissors, false
	for line := range strings.Lines(text) {
		isComment := strings.HasPrefix(line, comment)
		switch line = strings.TrimRight(line, blanks); {
		case line == cut:
			return message.String()
		case isComment:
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

// commentOf returns the prefix of the remarks that git appends to a message.
// They end in scissors, in an empty comment, or in a line that quotes the prefix.
func commentOf(text string) string {
	var last string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, blanks)
		if prefix, ok := strings.CutSuffix(line, scissors); ok && prefix != "" && !strings.Contains(prefix, " ") {
			return prefix
		}
		if line != "" {
			last = line
		}
	}
	if last != "" {
		if c := last[:1]; strings.Contains(autoComments, c) && (last == c || strings.Contains(last, "'"+c+"'")) {
			return c
		}
	}
	return defaultComment
}
