package term

import "strings"

// WithoutLogins takes the password out of each URL in a text. Over HTTP the user goes too, since it may be a token.
func WithoutLogins(text string) string {
	parts := strings.Split(text, "://")
	for i := 1; i < len(parts); i++ {
		authority, _, _ := strings.Cut(parts[i], "/")
		authority, _, _ = strings.Cut(authority, "\n")
		at := strings.LastIndexByte(authority, '@')
		if at < 0 {
			continue
		}
		user, _, _ := strings.Cut(authority[:at], ":")
		parts[i] = parts[i][at+1:]
		before := strings.ToLower(parts[i-1])
		if isHTTP := strings.HasSuffix(before, "http") || strings.HasSuffix(before, "https"); !isHTTP {
			parts[i] = user + "@" + parts[i]
		}
	}
	return strings.Join(parts, "://")
}
