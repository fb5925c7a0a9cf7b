package extension

import (
	"fmt"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/hostmods"
	"airsl/preset"
)

// Answer is what became of a request.
type Answer string

// The answers. A request is granted whole or not at all.
const (
	Granted Answer = "granted"
	Reduced Answer = "reduced" // an optional request that is left out
	Denied  Answer = "denied"  // a required one, which stops the load
)

// Item is a request and its answer.
type Item struct {
	Request
	Answer Answer
}

// Negotiation is a manifest held against a ceiling.
type Negotiation struct {
	Manifest
	// Policy is what the extension would run under: what both sides allow.
	Policy preset.Policy
	Items  []Item
}

// Negotiate answers each of m's requests.
func Negotiate(m Manifest, ceiling preset.Policy) (Negotiation, error) {
	n := Negotiation{Manifest: m, Policy: ceiling}
	// A manifest has no keys for these two, which are the host's to give.
	agreed := grants.Request{Access: grants.AllAccess, Embed: ceiling.Grants.List(grants.Embed)}
	for _, request := range m.Requests {
		met, err := request.metBy(ceiling.Grants)
		if err != nil {
			return Negotiation{}, fmt.Errorf("%s of %s: %w", request.Key, m.Name, err)
		}
		answer := Granted
		switch {
		case !met && request.Optional:
			answer = Reduced
		case !met:
			answer = Denied
		case request.Kind != grants.None:
			*agreed.Values(request.Kind) = append(*agreed.Values(request.Kind), request.Value)
		}
		n.Items = append(n.Items, Item{request, answer})
	}
	if ceiling.Surface == preset.Full { // its io and os know nothing of grants
		n.Policy.Name, n.Policy.Surface = preset.Confined, preset.Restricted
	}
	n.Policy.Limits = ceiling.Limits.Lower(m.Limits)
	var err error
	n.Policy.Grants, err = ceiling.Grants.Narrow("the manifest of "+m.Name, agreed, grants.Origin{})
	return n, err
}

func (r Request) metBy(ceiling grants.Set) (bool, error) {
	if r.Kind == grants.None {
		return isModule(r.Value), nil
	}
	return ceiling.Covers(r.Kind, r.Value)
}

func isModule(name string) bool {
	return slices.ContainsFunc(hostmods.Modules(), func(m *hostmods.Module) bool { return m.Name == name })
}

// Remedy says what would meet the request.
func (r Request) Remedy() string {
	if r.Kind == grants.None {
		return "this airsl has no such module"
	}
	return "allow it with " + (&grants.Denial{Kind: r.Kind, Subject: r.Value}).Flag()
}

func (r Request) String() string { return r.Key + " " + grants.Quote(r.Value) }

// Refusal returns why the extension may not load, or nil if it may.
func (n Negotiation) Refusal() error {
	var misses []string
	for _, item := range n.Items {
		if item.Answer == Denied {
			misses = append(misses, fmt.Sprintf("%s (%s)", item.Request, item.Remedy()))
		}
	}
	if misses == nil {
		return nil
	}
	return fmt.Errorf("extension %s denied: it requires %s", n.Name, strings.Join(misses, " and "))
}
