package doctor

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"airsl/ceilings"
	"airsl/grants"
	"airsl/internal/kernel"
)

// WriteText writes r for a person to read.
func (r Report) WriteText(w io.Writer) error {
	p := NewPage(w)
	plain := p.Styles.Heading.UnsetBold()
	p.Heading("airsl "+r.Language.Airsl, r.Language.Version+" on "+r.Language.Engine)
	p.Row("policy", p.Styles.Literal, string(r.Policy))
	p.Row("surface", p.Styles.Literal, string(r.Language.Surface))
	p.Row("libraries", plain, r.Language.Libraries...)
	p.Row("withheld", plain, r.Language.Withheld...)
	p.Text("require", plain, r.Language.Require)
	p.Row("modules", plain, r.Modules...)

	p.Heading("Grants", "")
	p.Grants(r.policy.Grants)
	p.Heading("Ceilings", "")
	p.Limits(r.policy.Limits)

	p.kernel(r.Kernel, plain)
	p.Warnings(r.Warnings)
	return p.Flush()
}

// Grants adds a row for each kind of grant.
func (p *Page) Grants(set grants.Set) {
	g, literal := describeGrants(set), p.Styles.Literal
	if g.Unrestricted {
		p.Text("all", p.Styles.Warning, "unrestricted: every file, program, variable and host")
		return
	}
	var programs []string
	for _, program := range g.Exec {
		switch {
		case program.Name == grants.Wildcard:
			programs = append(programs, "* (any program on PATH)")
		case program.Path == "":
			programs = append(programs, grants.Quote(program.Name)+" (not found)")
		default:
			programs = append(programs, grants.Quote(program.Name)+" -> "+grants.Quote(program.Path))
		}
	}
	p.Lines("read", literal, quoted(g.Read)...)
	p.Lines("write", literal, quoted(g.Write)...)
	p.Lines("exec", literal, programs...)
	p.Row("env", literal, g.Env...)
	p.Row("net", literal, g.Net...)
	if len(g.Embed) > 0 {
		p.Lines("embed", literal, quoted(g.Embed)...)
	}
	p.Row("access", literal, g.Access...)
	if g.ChildSockets {
		p.Text("sockets", p.Styles.Warning, "children may open any")
	}
}

// Limits adds a row for each ceiling.
func (p *Page) Limits(limits ceilings.Limits) {
	p.Row("memory", p.Styles.Literal, limits.Memory.String())
	p.Row("instructions", p.Styles.Literal, limits.Instructions.String())
	p.Row("timeout", p.Styles.Literal, limits.Timeout.String())
}

func (p *Page) kernel(k Kernel, plain lipgloss.Style) {
	p.Heading("Kernel", "--sandbox "+string(k.Mode))
	switch k.Level {
	case kernel.LevelOff:
		p.Text("level", p.Styles.Warning, "off: Go checks only")
	case kernel.LevelNone:
		p.Text("level", p.Styles.Bad, "none: Go checks only, as this "+k.System+" system has neither Landlock nor seccomp")
	case kernel.LevelPartial:
		p.Text("level", p.Styles.Warning, "partial: "+k.mechanisms())
	case kernel.LevelFull:
		p.Text("level", p.Styles.Good, "full: "+k.mechanisms())
	}
	label := "gaps"
	for _, gap := range k.Gaps {
		p.Text(label, p.Styles.Warning, gap)
		label = ""
	}

	if k.Airsl != nil {
		p.Heading("Own process", "coarser than the grants, which Go checks exactly")
		rules := k.Airsl.Rules
		if k.Children != nil {
			// Its children's baseline is part of airsl's own layer, and is listed once.
			implied := slices.DeleteFunc(slices.Concat(k.Children.Rules, k.Git), func(r Rule) bool { return r.Source == kernel.FromGrant })
			rules = without(rules, implied)
		}
		p.rules(rules, plain)
		if k.Children != nil {
			p.Text("children", plain, "all that they may reach, as below")
		}
		if len(k.Airsl.Ports) > 0 {
			var ports []string
			for _, port := range k.Airsl.Ports {
				ports = append(ports, strconv.Itoa(int(port)))
			}
			p.Row("tcp ports", plain, ports...)
		}
		p.Text("refused", plain, refusedText(k.Airsl))
	}

	if len(k.ChildEnv) > 0 {
		p.Heading("Children", "what an exec grant implies")
		p.Row("variables", plain, k.ChildEnv...)
	}
	if k.Children != nil {
		p.rules(k.Children.Rules, plain)
		p.Text("refused", plain, refusedText(k.Children))
	}
	if len(k.Git) > 0 {
		p.Heading("Children that are git", "in addition")
		p.rules(k.Git, plain)
	}
}

func (k Kernel) mechanisms() string {
	var names []string
	if k.Landlock > 0 {
		names = append(names, fmt.Sprintf("Landlock ABI %d", k.Landlock))
	}
	if k.Seccomp {
		names = append(names, "seccomp")
	}
	return strings.Join(names, " and ")
}

func refusedText(layer *Layer) string {
	if len(layer.Refused) == 0 {
		return "no system call"
	}
	return strings.Join(layer.Refused, ", ")
}

// rules adds a row for each run of rules with one source and the same rights.
func (p *Page) rules(rules []Rule, style lipgloss.Style) {
	var previous kernel.Source
	for len(rules) > 0 {
		first := rules[0]
		items := []string{strings.Join(first.Rights, "+") + ":"}
		for ; len(rules) > 0 && rules[0].Source == first.Source && slices.Equal(rules[0].Rights, first.Rights); rules = rules[1:] {
			items = append(items, quote(rules[0].Path))
		}
		label := string(first.Source)
		if first.Source == previous {
			label = ""
		}
		p.Row(label, style, items...)
		previous = first.Source
	}
}

func quoted(paths []string) []string {
	out := make([]string, len(paths))
	for i, path := range paths {
		out[i] = quote(path)
	}
	return out
}

// quote is grants.Quote, sparing the * that ends the private TMPDIR's name.
func quote(path string) string {
	if stem, ok := strings.CutSuffix(path, "*"); ok {
		return grants.Quote(stem) + "*"
	}
	return grants.Quote(path)
}
