package secrets

import (
	encoding "encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"
)

// isEmulatorKey recognizes the keys that every copy of Azurite and of the Cosmos DB emulator has.
func isEmulatorKey(token string) bool {
	return containsAny(token, "Eby8vdM02xNOcqFlqUwJ", "C2y6yDjf5/R+ob0N8A7C")
}

// isHarmlessJWT reports whether a token has expired, is a sample, or is the key that Supabase gives to browsers.
func isHarmlessJWT(token string) bool {
	payload, _ := encoding.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
	claims := strings.Join(strings.Fields(string(payload)), "")
	_, expiry, _ := strings.Cut(claims, `"exp":`)
	seconds, err := strconv.ParseInt(expiry[:digit.span(expiry)], 10, 64)
	return err == nil && seconds < time.Now().Unix() ||
		containsAny(claims, `"role":"anon"`, `"iss":"supabase-demo"`, `"sub":"1234567890"`)
}

// isPublished recognizes a value that its service expects to be seen.
func isPublished(value string) bool {
	if strings.HasPrefix(value, "eyJ") && strings.Count(value, ".") >= 2 {
		return isHarmlessJWT(value)
	}
	isAddress := len(value) == 42 && strings.HasPrefix(value, "0x") // on Ethereum
	return isAddress || isEmulatorKey(value) ||
		hasAnyPrefix(value, "pk_live_", "pk_test_", "pk.eyJ", "phc_", "sb_publishable_", "pub-", "ssh-", "AAAAB3Nza", "AAAAC3Nza", "age1", "MIIBIjAN", "MIGfMA0", "MFkwEwYH")
}

// isBrowserConfig reports whether a key at that place is among the settings that a site
// gives to browsers: those of Firebase, or of a documentation site's search box.
func isBrowserConfig(text string, key span) bool {
	const near = 300
	return containsAny(text[max(0, key.start-near):min(len(text), key.end+near)], "indexName", "authDomain", ".firebaseapp.com")
}

// isBadgeToken reports whether the name is in the URL of an image, as in a README's badge.
func isBadgeToken(text string, name span) bool {
	const near = 80
	before := text[max(0, name.start-near):name.start]
	url := before[strings.LastIndexAny(before, " \n(\"'")+1:]
	return containsAny(url, ".svg?", ".png?")
}

// isProtected recognizes a secret that has been hashed or encrypted.
func isProtected(value string) bool {
	const shortestSealed = 300
	isSealed := strings.HasPrefix(value, "Ag") && len(value) >= shortestSealed // by Sealed Secrets
	return isSealed || hasAnyPrefix(strings.ReplaceAll(value, "$$", "$"),
		"$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$P$", "$apr1$", "$argon2", "$scrypt", "$pbkdf2", "$ANSIBLE_VAULT",
		"pbkdf2", "argon2", "bcrypt", "scrypt", "sha1$", "md5$", "sha1:", "sha256:", "sha256/", "sha512:", "sha1-", "sha256-", "sha384-", "sha512-",
		"SCRAM-SHA", "{bcrypt}", "{SHA", "{SSHA", "{cipher}", "ENC[", "ENC(", "encrypted:", "vault:v", "AQICAH", "U2FsdGVkX1")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
