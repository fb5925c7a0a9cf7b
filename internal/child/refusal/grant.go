package refusal

import (
	"encoding/json"
	"path"
	"strings"

	"airsl/grants"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// A Wording is the way in which a user gives grants.
type Wording uint8

// The wordings.
const (
	Flags Wording = iota // --allow-read PATH
	Keys                 // read = "PATH"
)

// A grant is a config key and one value, which is empty for a switch.
type grant struct{ key, value string }

// The keys of the grants that have no grants.Kind.
const (
	listenKey  = "listen"
	socketsKey = "child_sockets"
)

// anyHost stands for a host whose name the warden never saw.
const anyHost = "HOST"

// leastGrant returns the grant that would allow r and the least else.
func (r Refusal) leastGrant() grant {
	switch r.Action {
	case Read:
		return grant{grants.Read.String(), r.Subject}
	case Write:
		if r.Temporary && r.Reason == "" {
			return grant{grants.Write.String(), path.Dir(r.Subject)}
		}
		return grant{grants.Write.String(), r.Subject}
	case Execute:
		return grant{grants.Exec.String(), r.Subject}
	case Connect:
		return grant{grants.Net.String(), r.Subject}
	case Socket:
		return grant{grants.Net.String(), anyHost}
	case Listen:
		if r.Reason == "" {
			return grant{key: listenKey}
		}
	}
	return grant{key: socketsKey}
}

// GrantKey returns the config key of the grant that r lacked.
func (r Refusal) GrantKey() string { return r.leastGrant().key }

// covers reports whether g allows all that other does.
func (g grant) covers(other grant) bool {
	isFolderAbove := path.IsAbs(g.value) && paths.Within(other.value, g.value)
	return g == other || g.key == other.key && isFolderAbove
}

// word spells grants as the user would give them.
func (r Report) word(all ...grant) string {
	var words []string
	if r.Wording == Flags {
		for _, g := range all {
			words = append(words, grants.FlagFor(g.key))
			if g.value != "" {
				words = append(words, asShellWord(r.spell(g)))
			}
		}
		return strings.Join(words, " ")
	}
	// A key may stand only once.
	values := map[string][]string{}
	for _, g := range all {
		if values[g.key] == nil {
			words = append(words, g.key)
		}
		values[g.key] = append(values[g.key], quoteTOML(r.spell(g)))
	}
	for i, key := range words {
		switch list := values[key]; {
		case key == listenKey || key == socketsKey:
			words[i] += " = true"
		case len(list) == 1:
			words[i] += " = " + list[0]
		default:
			words[i] += " = [" + strings.Join(list, ", ") + "]"
		}
	}
	return strings.Join(words, " and ")
}

// quoteTOML relies on a JSON string being a TOML one.
func quoteTOML(text string) string {
	quoted, _ := json.Marshal(text) // no string fails
	return term.Line(string(quoted))
}

// spell returns the value of g as the user would write it.
func (r Report) spell(g grant) string {
	short := r.shorten(g.value)
	if g.key != grants.Exec.String() {
		return short
	}
	// A name on PATH serves on a teammate's machine too.
	if name := path.Base(g.value); isOnPath(name, g.value) {
		return name
	}
	if !strings.Contains(short, "/") {
		return "./" + short
	}
	return short
}

// isOnPath reports whether the program that PATH has by that name is the one at a real path.
func isOnPath(name, program string) bool {
	found := grants.LookPath(name)
	target, err := paths.Real(found)
	return found != "" && err == nil && target == program
}

// shorten spells a real path from Dir or from the home folder, if it lies in either.
func (r Report) shorten(subject string) string {
	switch {
	case !path.IsAbs(subject):
		return subject
	case subject == r.Dir:
		return "."
	case r.Dir != "" && r.Dir != "/" && paths.Within(subject, r.Dir):
		below := subject[len(r.Dir)+1:]
		if below[0] == '-' || below[0] == '~' {
			return "./" + below
		}
		return below
	case r.inHome(subject):
		return "~" + subject[len(r.home):]
	}
	return subject
}

// show is shorten as a shell word.
func (r Report) show(subject string) string { return asShellWord(r.shorten(subject)) }

// asShellWord quotes all but a leading ~.
func asShellWord(short string) string {
	if below, ok := strings.CutPrefix(short, "~/"); ok {
		return "~/" + term.Quote(below)
	} else if short == "~" {
		return short
	}
	return term.Show(short)
}
