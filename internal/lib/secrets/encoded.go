package secrets

import (
	encoding "encoding/base64"
	"strings"
)

// decodedText returns the text that a value is the base64 of. Random bytes are not text.
func decodedText(value string) (string, bool) {
	decoded, err := encoding.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	text := strings.TrimRight(string(decoded), "\r\n")
	isControl := func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }
	isPrintable := !strings.ContainsFunc(text, func(r rune) bool { return isControl(r) || r > '~' })
	return text, err == nil && text != "" && isPrintable
}

// isRealEncodedText judges the text that a credential was encoded from. Base64 hides the
// words of a placeholder, and someone took the trouble, so a password need not be random here.
func isRealEncodedText(text string) bool {
	const shortest = 10
	if strings.HasPrefix(text, "{") { // JSON, such as the header of a token or Docker's config
		return len(findNamed(text)) > 0
	}
	if _, password, ok := strings.Cut(text, ":"); ok && !strings.Contains(text, "://") { // HTTP's Basic scheme
		text = password
	}
	isCandidate := len(text) >= shortest && mayBeSecret(text)
	if !isCandidate || !looksRandom(text) || isReference(text) {
		return false
	}
	seen := classesIn(text)
	isMixed := seen&digit != 0 && seen&lower != 0 && seen&upper != 0
	return isNoise(text) || isMixed && !strings.HasPrefix(strings.ToLower(text), "pass")
}

// findKubernetesSecrets finds the random values in manifests of the kind Secret, whatever their names.
func findKubernetesSecrets(text string) (found []Finding) {
	const separator = "\n---"
	done := 0
	for at := range occurrences(text, "kind: Secret") {
		if at < done || !strings.ContainsAny(text[min(len(text), at+12):min(len(text), at+13)], "\r\n ") {
			continue
		}
		start := done + max(strings.LastIndex(text[done:at], separator), 0)
		done = len(text)
		if length := strings.Index(text[at:], separator); length >= 0 {
			done = at + length
		}
		found = append(found, secretData(text, span{start, done})...)
	}
	return found
}

// secretData judges the entries under data and stringData in one manifest.
func secretData(text string, manifest span) (found []Finding) {
	const outside = -1
	dataIndent, lineEnd := outside, manifest.start
	for line := range strings.Lines(manifest.in(text)) {
		lineStart := lineEnd
		lineEnd += len(line)
		indent := runOf(line, " ")
		key, rest, isEntry := strings.Cut(line[indent:], ":")
		switch {
		case !isEntry || strings.HasPrefix(key, "#"):
		case (key == "data" || key == "stringData") && strings.TrimSpace(rest) == "":
			dataIndent = indent
		case indent <= dataIndent:
			dataIndent = outside
		case dataIndent != outside && len(key) < reach:
			start := lineStart + indent + len(key) + 1 + runOf(rest, blanks+quotes)
			value := span{start, start + lengthUntil(text[start:lineEnd], blanks+quotes+"\r\n")}
			if isSecretEntry(key, value.in(text)) {
				found = append(found, Finding{What: "a value of a Kubernetes Secret", Start: value.start, End: value.end, IsGuess: true})
			}
		}
	}
	return found
}

func isSecretEntry(key, value string) bool {
	if len(value) < shortestSecret || !mayBeSecret(value) {
		return false
	}
	if plain, ok := decodedText(value); ok && len(scanAll(plain)) > 0 { // such as a URL with a password
		return true
	}
	words := splitName(key).words
	return !anyListed(aspects, words[max(len(words)-1, 0):]) && !anyListed(openWords+"crt ca ", words) && isRandomValue(value)
}
