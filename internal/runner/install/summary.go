package install

import (
	"maps"
	"slices"

	"airsl/internal/runner/applet"
	"airsl/internal/runner/config"
	"airsl/internal/runner/supply"
	"airsl/internal/term"
	"airsl/preset"
)

// A Summary is what a user should know of a hook before approving it.
type Summary struct {
	Name      string   `json:"name"`
	On        []string `json:"on"`
	Authority []string `json:"authority"`
	Warnings  []string `json:"warnings"`
}

// Summarize describes each hook of a config. More gives warnings to add to the config's own.
func Summarize(cfg config.Config, more func(config.Hook) []string) (summaries []Summary) {
	for _, h := range cfg.Hooks {
		s := Summary{Name: h.Name, On: []string{}, Authority: authority(h, h.Spec), Warnings: append([]string{}, slices.Concat(h.Warnings(), more(h))...)}
		if h.Home != "" {
			s.Name = h.Home + "/" + h.Name
		}
		for _, event := range h.On {
			s.On = append(s.On, event.String())
		}
		summaries = append(summaries, s)
	}
	return summaries
}

// summarizeBriefly is Summarize for install. A tool of the catalogue reads its own settings from many
// places, which would bury the grants that the config asks for. airsl doctor and airsl list name them.
func summarizeBriefly(cfg config.Config) []Summary {
	summaries := Summarize(cfg, func(h config.Hook) []string {
		policy, _ := cfg.Policy(h) // check has resolved it.
		return policy.Warnings
	})
	for i, h := range cfg.Hooks {
		if h.Kind != config.Tool {
			continue
		}
		entry, _ := config.Config{}.Default(h.Use) // The config has found it.
		asked := h.Spec
		asked.Read, asked.Env = without(asked.Read, entry.Spec.Read), without(asked.Env, entry.Spec.Env)
		summaries[i].Authority = authority(h, asked)
	}
	return summaries
}

func without(all, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(unwanted, item) })
}

// authority describes a hook, with those of its grants that are in shown.
func authority(h config.Hook, shown preset.Spec) (parts []string) {
	if h.Repo.URL != "" {
		parts = append(parts, "from "+supply.Origin(h)+" at "+term.Line(h.Repo.Rev))
	}
	switch {
	case h.Kind == config.Applet:
		parts = append(parts, "runs pre-commit's "+applet.Name(h.Run))
	case h.PreCommit.StandsFor != "":
		parts = append(parts, "runs the catalogue's "+h.Use)
	case len(shown.Read)+len(shown.Env) < len(h.Spec.Read)+len(h.Spec.Env):
		parts = append(parts, "runs "+quoteEach(slices.Concat(h.Run, h.Args)), "reads the project and the tool's own files")
	case h.IsProgram():
		parts = append(parts, "runs "+quoteEach(slices.Concat(h.Run, h.Args)), "reads the project")
	case h.Script != "":
		parts = append(parts, "runs "+term.Quote(h.Script))
	}
	parts = slices.Concat(parts, installs(h), changes(h))
	if h.FollowsPreCommit() && *shown.Timeout == 0 { // That is its default.
		shown.Timeout = nil
	}
	if h.PreCommit.StandsFor != "" { // So are ceilings as high as those of the program that it stands for.
		shown.Memory, shown.Instructions = nil, nil
	}
	for _, name := range slices.Sorted(maps.Keys(h.Set)) {
		parts = append(parts, "sets "+name+"="+term.Quote(h.Set[name]))
	}
	if h.OnError != "" {
		parts = append(parts, "fails "+string(h.OnError))
	}
	if flags := shown.Flags(); flags != nil {
		return append(parts, quoteEach(flags))
	}
	if h.IsProgram() || h.FollowsPreCommit() {
		return parts
	}
	return append(parts, "no grants")
}

func installs(h config.Hook) (parts []string) {
	if h.Installs() && h.Environment.Packages != nil {
		parts = append(parts, "installs "+quoteEach(supply.Packages(h)))
	}
	if hosts := supply.Hosts(h); len(hosts) > 0 {
		parts = append(parts, "its install reaches "+quoteEach(hosts))
	}
	return parts
}

func changes(h config.Hook) (parts []string) {
	switch {
	case h.Fix:
		parts = append(parts, "fixes its files")
	case h.MayChangeAnyFile():
		parts = append(parts, "may change tracked files")
	}
	if h.PreCommit.StagesFixes && parts != nil {
		parts = append(parts, "its changes are staged")
	}
	if h.PreCommit.LogFile != "" {
		parts = append(parts, "logs to "+term.Quote(h.PreCommit.LogFile))
	}
	return parts
}

func quoteEach(words []string) string { return term.QuoteEach(words, " ") }
