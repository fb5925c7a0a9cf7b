package secrets

import "strings"

// findURLPasswords finds the password in scheme://user:password@host, and in the like forms of two database drivers.
func findURLPasswords(text string) (found []Finding) {
	const longestUserInfo, longestOracleUser = 300, 60
	for at := range occurrences(text, "@") {
		start := at
		for start > 0 && at-start < longestUserInfo && inUserInfo(text[start-1]) {
			start--
		}
		user, password, _ := strings.Cut(text[start:at], ":")
		host := text[at+1:]
		switch before := text[:start]; {
		case strings.HasSuffix(before, "://"), strings.HasSuffix(before, `:\/\/`):
		case hasAnyPrefix(host, "tcp(", "unix("): // Go's driver for MySQL
			host = host[strings.IndexByte(host, '(')+1:]
		case strings.HasSuffix(before, "/") && strings.Contains(before[max(0, start-longestOracleUser):], "jdbc:oracle:"):
			user, password, host = "", text[start:at], strings.TrimLeft(host, "/")
		default:
			continue
		}
		if password == "" && isToken(user, host) {
			found = append(found, Finding{What: "a token in a URL", Start: start, End: at, IsGuess: true})
		} else if password != "" && isRealPassword(user, password, host[:(alnum|dash|dot).span(host)]) {
			found = append(found, Finding{What: "a password in a URL", Start: at - len(password), End: at})
		}
	}
	return found
}

// isToken reports whether a URL's user is a token for a git host. Elsewhere it may be a key that clients get, as Sentry's is.
func isToken(user, rest string) bool {
	host := rest[:(alnum | dash | dot).span(rest)]
	return len(user) >= vagueKey.shortest && strings.Contains(host, "git") && isRandomValue(user)
}

// inUserInfo leaves out square brackets and braces, which mark a template.
func inUserInfo(c byte) bool {
	if c <= ' ' || c == '/' {
		return false
	}
	return wordClass.has(c) || c >= 0x80 || strings.IndexByte("%!$&*^#,;()", c) >= 0
}

func isRealPassword(user, password, host string) bool {
	const shortest, shortestStrong = 6, 12
	seen := classesIn(password)
	word := strings.ToLower(strings.TrimRight(password, "0123456789!"))
	isOfOneClass := seen&digit == 0 && (seen&upper == 0 || seen&lower == 0)
	switch {
	case len(password)-2*strings.Count(password, "%") < shortest, password == user, isVariable(password), namesItselfFake(password),
		entropy(password) < 2, isCounting(password), word == "x-oauth-basic", strings.HasPrefix(word, "pserver:"):
		return false
	case classesIn(word)&digit == 0 && containsAny(word, "pass", "pwd", "secret", "token", "key", "test", "change", "your"):
		return false
	case isOfOneClass && len(password) < shortestStrong, isPhrase(password):
		return false
	case isLocalOrMadeUp(host):
		// Settings for development are full of weak passwords that protect nothing.
		return len(password) >= shortestStrong && seen&letter != 0 && seen&(digit|upper) != 0
	}
	return true
}

// isVariable recognizes $NAME, %NAME% and a format such as %s.
func isVariable(password string) bool {
	isFormat := password[0] == '%' && hex.span(password[1:]) < 2 // and no escaped byte
	return password[0] == '$' || isFormat || strings.HasSuffix(password, "%")
}

// isPhrase recognizes a name such as DB_CREDENTIALS.
func isPhrase(password string) bool { return classesIn(password)&^(upper|dash) == 0 }

func isLocalOrMadeUp(host string) bool {
	return !strings.Contains(host, ".") || strings.HasPrefix(host, "127.") || containsAny(host, "example.", ".example", "localhost", "0.0.0.0")
}
