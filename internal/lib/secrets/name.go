package secrets

import (
	"slices"
	"strings"
)

// A name is what a value is assigned to, as words in lower case: ddApiKey2 is dd, api and key.
type name struct {
	words []string
	// isConstant says that it was written in capitals.
	isConstant bool
}

func splitName(text string) name {
	n := name{isConstant: classesIn(text)&lower == 0}
	for text != "" {
		piece := text[:pieceLength(text)]
		text = text[len(piece):]
		switch last := len(n.words) - 1; {
		case letter.has(piece[0]):
			n.words = append(n.words, strings.ToLower(piece))
		case digit.has(piece[0]) && last >= 0 && len(n.words[last]) == 1: // as in s3 and v2
			n.words[last] += piece
		}
	}
	return n
}

// holdsAny reports whether the name has one of parts, from the start of a word on: "ddapi" fits DD_API_KEY.
func (n name) holdsAny(parts []string) bool {
	for i := range n.words {
		tail := strings.Join(n.words[i:], "")
		if slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(tail, part) }) {
			return true
		}
	}
	return false
}

// A credential is a kind of secret that is known by its name.
type credential struct {
	what string
	// shortest is the length below which a value is more likely something else.
	shortest int
}

// credentialNamed returns the credential that a word stands for. A word may have others run into it, as PGPASSWORD has.
func credentialNamed(word string) (credential, bool) {
	endsIn := func(endings ...string) bool {
		singular := strings.TrimSuffix(word, "s")
		return slices.ContainsFunc(endings, func(end string) bool { return strings.HasSuffix(word, end) || strings.HasSuffix(singular, end) })
	}
	switch {
	case endsIn("bypass", "compass", "monkey", "hotkey"):
		return credential{}, false
	case endsIn("password", "passwd", "passphrase", "passcode", "pass", "pwd"), word == "pw", word == "psk", word == "identified":
		return credential{"a password", 8}, true
	case endsIn("secret"), word == "pepper", word == "salt", word == "hmac", word == "jwt":
		return credential{"a secret", 12}, true
	case endsIn("token"), word == "bearer", word == "pat":
		return credential{"a token", 16}, true
	case endsIn("key"):
		return credential{"a key", 16}, true
	case endsIn("auth", "authorization", "authenticate", "credential", "cred"), word == "login":
		return credential{"a credential", 12}, true
	}
	return credential{}, false
}

// These lists have a space on each side of each word.
const (
	// openWords mark a name whose value is meant to be seen.
	openWords = " public pub pubkey publishable anon site sitekey example sample fake dummy mock invalid wrong expired" +
		" hashed encrypted cache idempotency csrf xsrf authenticity cancellation continuation page pagination next sync "
	// aspects follow a credential to name something about it, as in TOKEN_URL.
	aspects = " id ids uid uuid guid sid name names url uri path file filename dir folder arn ref type version address addr" +
		" hash digest sha md checksum fingerprint thumbprint etag chars charset characters alphabet regex regexp pattern format" +
		" label prefix suffix user username email host domain endpoint tenant client app audience issuer scope provider" +
		" icon image class selector contract mint program algorithm cipher ciphers ciphertext cert certificate nonce state "
	// plainKeys say that a key is one for looking things up, or one that clients get.
	plainKeys = " primary foreign partition sort row range map hash lookup index unique group item object entry node record" +
		" list query form field column property resource message translation asset file blob image project issue product" +
		" shortcut host gpg pgp search instrumentation websocket dedup lock state store routing event user "
	// keyVariants may follow "key". After any other word, as in keyCode, it is not a key that is named.
	keyVariants = " base value string str data bytes hex b64 material phrase prod production live staging dev test" +
		" old new current previous primary secondary backup fallback fallbacks v1 v2 v3 "
)

func isListed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func anyListed(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return isListed(list, word) })
}

// credential returns the kind of secret that the name is for. The last word that names one decides.
func (n name) credential() (credential, bool) {
	if anyListed(openWords, n.words) {
		return credential{}, false
	}
	for i, word := range slices.Backward(n.words) {
		kind, ok := credentialNamed(word)
		if !ok {
			continue
		}
		before, after := n.words[:i], n.words[i+1:]
		if anyListed(aspects, after) {
			return credential{}, false
		}
		if kind.what != "a key" || n.isSecretKey(before, word, after) {
			return kind, true
		}
		if len(after) == 0 && !slices.Contains(before, "secret") {
			return credential{}, false
		}
	}
	return credential{}, false
}

// isSecretKey tells API_KEY from the many keys that are no secret.
func (n name) isSecretKey(before []string, word string, after []string) bool {
	if len(after) > 0 && !isListed(keyVariants, after[0]) {
		return len(before) > 0 && isListed(" api secret private access ", before[len(before)-1])
	}
	if word != "key" && word != "keys" { // as in apikey
		qualifier := strings.TrimSuffix(word, "key")
		return len(qualifier) > 1 && !isListed(plainKeys, qualifier)
	}
	if len(before) == 0 {
		return n.isConstant
	}
	return !isListed(plainKeys, before[len(before)-1])
}
