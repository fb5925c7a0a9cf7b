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

var (
	somePassword = credential{"a password", shortestSecret}
	someSecret   = credential{"a secret", 10}
	someLogin    = credential{"a credential", 12}
	someToken    = credential{"a token", 16}
	someKey      = credential{"a key", 16}
	// vagueKey is one whose name says no more than "key" or "api".
	vagueKey = credential{"a key", 24}
)

// credentialNamed returns the credential that a word stands for. A word may have others run into it, as PGPASSWORD has.
func credentialNamed(word string) (credential, bool) {
	singular := strings.TrimSuffix(word, "s")
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(end string) bool { return strings.HasSuffix(word, end) || strings.HasSuffix(singular, end) })
	}
	switch {
	case endsIn("bypass", "compass", "monkey", "hotkey"):
		return credential{}, false
	case endsIn("password", "passwd", "passphrase", "passcode", "pass", "pwd"), isListed(" pw bindpw rootpw psk identified ", word):
		return somePassword, true
	case endsIn("secret"), isListed(" pepper salt hmac jwt ", word):
		return someSecret, true
	case endsIn("token"), isListed(" bearer pat ", word):
		return someToken, true
	case endsIn("key"):
		return someKey, true
	case endsIn("auth", "authorization", "authenticate", "credential", "cred"), word == "login":
		return someLogin, true
	}
	return credential{}, false
}

// These lists have a space on each side of each word.
const (
	// openWords mark a name whose value is meant to be seen.
	openWords = " public pub pubkey publishable anon sitekey example sample fake dummy mock invalid wrong expired "
	// protectedWords stand before a credential that has been made safe to keep.
	protectedWords = " hashed encrypted "
	// identifiers follow a credential to name something about it, as in TOKEN_URL. So do aspects, but only directly.
	identifiers = " id ids uid uuid guid sid name names url uri path file filename dir folder arn ref type version address addr" +
		" hash digest sha md checksum fingerprint thumbprint etag "
	aspects = identifiers + "chars charset characters alphabet regex regexp pattern format label prefix suffix user username email" +
		" host domain endpoint tenant client audience issuer scope provider icon image class selector contract mint program" +
		" algorithm cipher ciphers ciphertext cert certificate nonce state "
	// plainTokens say that a token only marks a place or a request.
	plainTokens = " idempotency csrf xsrf authenticity cancellation continuation page pagination next sync "
	// plainKeys say that a key is one for looking things up, or one that clients get.
	plainKeys = " primary foreign partition sort row range map lookup index unique group item object entry node record" +
		" list query form field column property resource message translation asset file blob image project issue product" +
		" cache idempotency site shortcut host gpg pgp recv search instrumentation websocket dedup lock state store routing event "
	// keyVariants may follow "key". After any other word, as in keyCode, it is not a key that is named.
	keyVariants = " base value string str data bytes hex b64 material phrase prod production live staging dev test" +
		" old new current previous primary secondary backup fallback fallbacks v1 v2 v3 "
	// keyHints name a key when they end a name, as in WEATHER_API.
	keyHints = " api seed signing encrypt fernet "
)

func isListed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func anyListed(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return isListed(list, word) })
}

// word returns the word at a position, or "" if there is none.
func (n name) word(at int) string {
	if at < 0 || at >= len(n.words) {
		return ""
	}
	return n.words[at]
}

// credential returns the kind of secret that the name is for. The last word that names one decides.
func (n name) credential() (credential, bool) {
	if anyListed(openWords, n.words) {
		return credential{}, false
	}
	last := n.word(len(n.words) - 1)
	for i, word := range slices.Backward(n.words) {
		kind, ok := credentialNamed(word)
		switch before := n.word(i - 1); {
		case !ok:
		case isListed(protectedWords, before), isListed(aspects, n.word(i+1)), isListed(identifiers, last):
			return credential{}, false
		case kind == someKey:
			return n.keyAt(i)
		default:
			return kind, kind != someToken || !isListed(plainTokens, before)
		}
	}
	return vagueKey, isListed(keyHints, last)
}

// keyAt tells API_KEY from the many keys that are no secret.
func (n name) keyAt(at int) (credential, bool) {
	qualifier, after := strings.TrimSuffix(strings.TrimSuffix(n.words[at], "s"), "key"), n.word(at+1)
	if qualifier == "" {
		qualifier = n.word(at - 1)
	}
	switch {
	case after != "" && !isListed(keyVariants, after):
		return someKey, isListed(" api secret private access ", qualifier)
	case qualifier == "" && !n.isConstant:
		return vagueKey, true
	}
	return someKey, len(qualifier) != 1 && !isListed(plainKeys, qualifier)
}
