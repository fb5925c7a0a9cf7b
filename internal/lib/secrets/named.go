package secrets

import (
	"strings"
)

// findNamed finds the secrets that are known by the name that they are given.
func findNamed(text string) (found []Finding) {
	for at := range namesWithStems(text) {
		found = append(found, passwordOptions(text, at)...)
		for _, value := range valuesOf(text, at) {
			if f, ok := judgeValue(text, at, value); ok {
				found = append(found, f)
			}
		}
	}
	return found
}

// shortestSecret is that of a password, the shortest kind.
const shortestSecret = 8

func judgeValue(text string, nameAt, valueAt span) (Finding, bool) {
	value := withoutGrouping(valueAt.in(text))
	if len(value) < shortestSecret || !mayBeSecret(value) {
		return Finding{}, false
	}
	n := splitName(nameAt.in(text))
	kind, ok := n.credential()
	if !ok || isData(nameAt.in(text)) {
		return Finding{}, false
	}
	if f, ok := formatFor(n, value); ok {
		return Finding{What: f.what, Start: valueAt.start, End: valueAt.end}, f.isLive(value)
	}
	if kind == vagueKey && isIdentity(value) {
		return Finding{}, false
	}
	isPublishedKey := n.holdsAny([]string{"apikey"}) && isBrowserConfig(text, valueAt)
	fitsTheKind := len(value) >= kind.shortest && isRandomValue(value)
	isSecret := fitsTheKind && !isPublishedKey && !isBadgeToken(text, nameAt)
	return Finding{What: kind.what, Start: valueAt.start, End: valueAt.end, IsGuess: true}, isSecret
}

// withoutGrouping joins the four groups of four letters in which Google shows an app's password.
func withoutGrouping(value string) string {
	if len(value) != len("abcd efgh ijkl mnop") {
		return value
	}
	if value[4] == ' ' && value[9] == ' ' && value[14] == ' ' {
		return strings.ReplaceAll(value, " ", "")
	}
	return value
}

// isIdentity reports whether a value has the form of a UUID, a commit's name or a public key, which are looked up by "key" too.
func isIdentity(value string) bool {
	const uuidLength, commitLength, longestSecretKey = 36, 40, 128
	isHex := classesIn(value)&^(hex|dash) == 0
	hasAnIDsLength := len(value) == uuidLength || len(value) == commitLength
	return isHex && hasAnIDsLength || len(value) > longestSecretKey
}

// isData reports whether a name is itself encoded data, which has a stem by chance.
func isData(name string) bool {
	_, noisiest := measureNoise(name)
	return noisiest.has(16, 50)
}

// formatFor returns the format of a service that the name mentions and the value fits.
func formatFor(n name, value string) (*format, bool) {
	for i := range index.named {
		f := &index.named[i]
		rest, hasPrefix := strings.CutPrefix(value, f.prefix)
		length, fits := f.shape.match(rest)
		fitsWhole := hasPrefix && fits && length == len(rest)
		if fitsWhole && n.holdsAny(f.names) {
			return f, !isIdentifier(value)
		}
	}
	return nil, false
}

// mayBeSecret is a quick test that spares most values the others: a secret is ASCII, and is not prose.
func mayBeSecret(value string) bool {
	const charactersPerSpace = 16
	for i := range len(value) {
		if value[i] < ' ' || value[i] > '~' {
			return false
		}
	}
	return strings.Count(value, " ") <= len(value)/(2*charactersPerSpace)
}

// isRandomValue reports whether a value of no known format is a secret, given that its name says so.
func isRandomValue(value string) bool {
	if !isNoise(value) || !looksRandom(value) {
		return false
	}
	if isReference(value) || isProtected(value) || isPublished(value) {
		return false
	}
	if plain, ok := decodedText(value); ok {
		return isRealEncodedText(plain)
	}
	return !isLeetPlaceholder(value)
}

// isReference recognizes what stands for a value or describes one: a variable, a template, a path or a pattern.
func isReference(value string) bool {
	switch {
	case containsAny(value, "...", "***", "a-z", "A-Z", "0-9", `\d`, `\w`, `\s`, `\x`, `\u`, `\U`, `\n`, `\033`, "%s", "%d") && !isDense(value):
		return true
	case containsAny(value, "${", "$(", "#{", "%(", "%{", "{{", "{$", "<%") && (!isDense(value) || strings.ContainsAny(value[len(value)-1:], "})")):
		return true
	case strings.Contains(value, "://"), strings.HasSuffix(value, "..."), isPath(value), isVersion(value), hasStructure(value):
		return true
	}
	first, last := value[0], value[len(value)-1]
	bracket := strings.IndexByte("<{[", first)
	isEnclosed := bracket >= 0 && last == ">}]"[bracket]
	isJoined := first == last && strings.IndexByte("%+,.", first) >= 0 // %NAME%, or code between two strings
	isVariable := first == '$' && (upper|digit|dash).span(value[1:]) == len(value)-1
	return isEnclosed || isJoined || isVariable
}

// isDense reports whether a value is long and nearly all noise, so that any short text may turn up in it by chance.
func isDense(value string) bool {
	whole, _ := measureNoise(value)
	return whole.has(20, 75)
}

// hasStructure reports whether a value has as many brackets and separators as code or a regex has.
func hasStructure(value string) bool {
	count := 0
	for i := range len(value) {
		if strings.IndexByte("()[]{}|,;", value[i]) >= 0 {
			count++
		}
	}
	hasMany := count >= 3 && count*6 >= len(value)
	return hasMany || count > 0 && callsMethod(value)
}

// callsMethod looks for the likes of `.push(` and `.name)`.
func callsMethod(value string) bool {
	const shortestMethod = 3
	for at := range occurrences(value, ".") {
		method := letter.span(value[at+1:])
		rest := value[at+1+method:]
		endsAtBracket := rest != "" && strings.IndexByte("()[],", rest[0]) >= 0
		if endsAtBracket && method >= shortestMethod && isWord(value[at+1:at+1+shortestMethod]) {
			return true
		}
	}
	return false
}

// isPath reports whether a value starts with a folder's name. Base64 has slashes too.
func isPath(value string) bool {
	folder, _, ok := strings.Cut(strings.TrimLeft(value, "./~"), "/")
	isRooted := strings.IndexByte("./~", value[0]) >= 0
	if !ok || len(folder) < 3 {
		return false
	}
	isPlainName := classesIn(folder[1:])&^(lower|dash|dot) == 0 && letter.has(folder[0])
	if !isPlainName {
		return false
	}
	return isRooted || len(folder) >= 4 && !isNoise(folder)
}

// isVersion recognizes the likes of v1.2.0-20240101-5e0a1bc and ^2.1.0-rc1.
func isVersion(value string) bool {
	major, rest, _ := strings.Cut(strings.TrimLeft(value, "v^~=<>"), ".")
	minor, _, hasPatch := strings.Cut(rest, ".")
	return hasPatch && classesIn(major+minor) == digit
}

// isLeetPlaceholder recognizes the likes of P@ssw0rd123 and s3cr3t-k3y.
func isLeetPlaceholder(value string) bool {
	const longest = 20
	if len(value) > longest {
		return false
	}
	plain := []byte(strings.ToLower(value))
	for i, c := range plain {
		if at := strings.IndexByte("@4310$57", c); at >= 0 {
			plain[i] = "aaeiosst"[at]
		}
	}
	return containsAny(string(plain), "passw", "secret", "changeme", "qwerty", "asdf", "testing")
}
