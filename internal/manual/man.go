package manual

import (
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"
)

// Man writes the man page. A group of flags that commands share is listed once.
func (g Grammar) Man(w io.Writer) {
	fmt.Fprintf(w, ".TH AIRSL 1 \"\" \"airsl %s\"\n.SH NAME\nairsl \\- run Lua hook scripts in a sandbox\n", roff(g.Version))
	fmt.Fprintf(w, ".SH SYNOPSIS\n.B airsl\n.I command\n[flags]\n.br\n.B airsl\n[flags]\n.I script\n[arguments]\n")
	fmt.Fprintf(w, ".SH DESCRIPTION\n%s\n.SH COMMANDS\n", roff(g.Root.Help))
	var groups []string
	grouped := map[string][]*kong.Flag{}
	for _, command := range commands(g.Root)[1:] {
		if !command.Leaf() {
			continue
		}
		fmt.Fprintf(w, ".SS %s\n%s\n", roff(command.Summary()), roff(command.Help))
		own := map[string][]*kong.Flag{}
		for _, flag := range command.Flags {
			if flag.Group == nil {
				manFlag(w, flag)
				continue
			}
			title := flag.Group.Title
			if own[title] == nil {
				fmt.Fprintf(w, ".PP\nTakes the flags under %s.\n", strings.ToUpper(title))
			}
			own[title] = append(own[title], flag)
			if grouped[title] == nil {
				groups = append(groups, title)
			}
			grouped[title] = own[title]
		}
		if examples := g.Examples(command); examples != "" {
			fmt.Fprintf(w, ".PP\n.nf\n%s\n.fi\n", roff(examples))
		}
	}
	for _, title := range groups {
		fmt.Fprintf(w, ".SH %s\n", strings.ToUpper(title))
		for _, flag := range grouped[title] {
			manFlag(w, flag)
		}
	}
	fmt.Fprint(w, ".SH FILES\n.TP\n.I /usr/share/doc/airsl\nThe tutorial, the Lua reference and the rest of the manual.\n")
}

func manFlag(w io.Writer, flag *kong.Flag) {
	fmt.Fprintf(w, ".TP\n.B %s\n%s\n", roff(flag.String()), roff(flag.Help))
}

// roff keeps text from being read as requests or escapes.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "\n", "\n\\&").Replace(text)
}
