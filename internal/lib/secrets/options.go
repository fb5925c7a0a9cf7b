package secrets

import "strings"

// passwordOptions finds a password among the options of a program whose name is at program, as in mysql -pPASSWORD.
func passwordOptions(text string, program span) []Finding {
	var options []string
	switch program.in(text) {
	case "curl":
		options = []string{" -u ", " --user "}
	case "mysql", "mysqldump", "mysqladmin", "mongo", "mongosh", "mongodump", "mongorestore", "sshpass", "login":
		options = []string{" -p"}
	case "redis-cli":
		options = []string{" -a "}
	default:
		return nil
	}
	command := commandAt(text, program.end)
	for _, option := range options {
		_, rest, ok := strings.Cut(command, option)
		if !ok {
			continue
		}
		rest = strings.TrimLeft(rest, blanks+quotes)
		password := rest[:lengthUntil(rest, blanks+quotes+"\r\n")]
		end := program.end + len(command) - len(rest) + len(password)
		if user, own, ok := strings.Cut(password, ":"); ok && program.in(text) == "curl" {
			password = own
			if own == "" { // a key in the place of the user
				password, end = user, end-1
			}
		}
		if len(password) >= shortestSecret && mayBeSecret(password) && isRandomValue(password) {
			return []Finding{{What: "a password", Start: end - len(password), End: end, IsGuess: true}}
		}
	}
	return nil
}

// commandAt returns the rest of a shell's command, which a backslash continues on the next line.
func commandAt(text string, at int) string {
	rest, length := text[at:min(len(text), at+longestValue)], 0
	for line := range strings.Lines(rest) {
		length += len(line)
		if !strings.HasSuffix(strings.TrimRight(line, "\r\n"), `\`) {
			break
		}
	}
	return rest[:length]
}
