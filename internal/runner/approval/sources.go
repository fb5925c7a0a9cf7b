package approval

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/paths"
)

// SourcesVariable is set by a command in an agent's committed settings, unless it serves just
// the default config. It names the configs that it serves, which a teammate may not all have installed.
const SourcesVariable = "AIRSL_CONFIGS"

// FormatSources returns a value for SourcesVariable that a shell reads as one plain word.
func FormatSources(names []string) string {
	escaped := make([]string, len(names))
	for i, name := range names {
		escaped[i] = strings.NewReplacer("%2F", "/", "~", "%7E").Replace(url.QueryEscape(name))
	}
	return strings.Join(escaped, ",")
}

// ParseSources undoes FormatSources. It keeps only names inside the checkout.
func ParseSources(value string) (names []string) {
	for escaped := range strings.SplitSeq(value, ",") {
		if name, err := url.QueryUnescape(escaped); err == nil && filepath.IsLocal(name) {
			names = append(names, name)
		}
	}
	return names
}

// awaited returns a config that the agent's settings serve and that is not installed here, or "".
func (p Project) awaited(record Record) string {
	for _, name := range ParseSources(os.Getenv(SourcesVariable)) {
		if paths.Resolves(p.Absolute(name)) && record.Find(name).Versions == nil {
			return name
		}
	}
	return ""
}
