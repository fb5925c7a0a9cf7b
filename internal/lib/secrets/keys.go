package secrets

import "strings"

// The least base64 that a real key has: an Ed25519 key in PKCS #8, and in PuTTY's format.
const (
	minArmoredBody = 60
	minPuTTYBody   = 40
)

// findArmoredKeys finds the keys that stand between a BEGIN line and an END line.
func findArmoredKeys(text string) (found []Finding) {
	const begin, longestLabel = "BEGIN ", 40
	for at := range occurrences(text, begin) {
		rest := text[at+len(begin):]
		label, _, closed := strings.Cut(rest[:min(len(rest), longestLabel)], "--")
		what := armoredKind(label)
		if !closed || what == "" {
			continue
		}
		body := at + len(begin) + len(label)
		if n, ok := keyBody(text[body:], minArmoredBody); ok {
			start := len(strings.TrimRight(strings.TrimSuffix(text[:at], " "), "-"))
			found = append(found, Finding{What: what, Start: start, End: body + n})
		}
	}
	return found
}

func armoredKind(label string) string {
	switch {
	case strings.HasPrefix(label, "OpenVPN Static key"):
		return "an OpenVPN private key"
	case !strings.Contains(label, "PRIVATE KEY"):
		return ""
	case strings.HasPrefix(label, "OPENSSH"):
		return "an OpenSSH private key"
	case strings.HasPrefix(label, "SSH2"):
		return "an SSH2 private key"
	case strings.HasPrefix(label, "PGP"):
		return "a PGP private key"
	}
	return "a PEM private key"
}

// findPuTTYKeys finds .ppk files, in which the private part follows the public one.
func findPuTTYKeys(text string) (found []Finding) {
	const private, longestPublicPart = "Private-Lines:", 4096
	for at := range occurrences(text, private) {
		body := at + len(private)
		if n, ok := keyBody(text[body:], minPuTTYBody); ok {
			from := max(0, at-longestPublicPart)
			if header := strings.LastIndex(text[from:at], "PuTTY-User-Key-File-"); header >= 0 {
				at = from + header
			}
			found = append(found, Finding{What: "a PuTTY private key", Start: at, End: body + n})
		}
	}
	return found
}

// keyBody returns the length of the key at the start of text, with its END
// line. Keys are also pasted into JSON, YAML and programs, so quotes, escapes
// and a little code may stand between their lines.
func keyBody(text string, minBody int) (length int, ok bool) {
	const shortestLine, longestGap = 16, 160
	data, body := alnum|plusOrSlash, 0
	for at, gap := 0, 0; at < len(text) && gap < longestGap; {
		rest := text[at:]
		n := data.span(rest)
		switch word := rest[:n]; {
		case rest[0] == '\\': // an escape, such as \n
			n = 2
		case n == 0:
			n, gap = 1, gap+1
		case word == "END" && at > 0 && strings.Contains(text[max(0, at-2):at], "-"):
			return at + footerLength(rest), body >= minBody
		case word == "BEGIN", word == "Private" && strings.HasPrefix(rest[n:], "-Lines"):
			return length, body >= minBody
		case isArmorHeader(rest):
			n = headerLength(rest)
			gap++
		case n >= shortestLine && isKeyData(word):
			body, gap, length = body+n, 0, at+n
		default:
			gap += 4 * n // words show sooner than indentation does that this is no key
		}
		at += n
	}
	return length, body >= minBody
}

// isKeyData tells a line of a key from an identifier or a placeholder.
func isKeyData(line string) bool {
	mayBeIdentifier := classesIn(line)&^letter == 0 && len(line) < minArmoredBody
	return !mayBeIdentifier && entropy(line) >= minEntropy && !namesItselfFake(line)
}

func isArmorHeader(text string) bool {
	for _, name := range [...]string{"Proc-Type:", "DEK-Info:", "Comment:", "Version:", "Subject:", "Charset:"} {
		if strings.HasPrefix(text, name) {
			return true
		}
	}
	return false
}

// headerLength measures a line that ends in a line break, written out or escaped.
func headerLength(text string) int {
	const longestHeader = 200
	text = text[:min(len(text), longestHeader)]
	if end := strings.IndexAny(text, "\r\n\\"); end >= 0 {
		return end
	}
	return strings.IndexByte(text, ':') // the key's lines were joined
}

// footerLength measures "END RSA PRIVATE KEY-----".
func footerLength(text string) int {
	const longestFooter = 50
	text = text[:min(len(text), longestFooter)]
	_, dashes, _ := strings.Cut(text, "-")
	return len(text) - len(strings.TrimLeft(dashes, "-"))
}
