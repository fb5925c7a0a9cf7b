package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"

	"pgregory.net/rapid"
)

// describe writes commands as "a,b >c?": words, redirections, and a mark if dynamic.
func describe(commands []Command) string {
	var lines []string
	for _, c := range commands {
		line := strings.Join(c.Argv, ",")
		for _, r := range c.Redirects {
			line += " " + r.Descriptor + r.Operator + r.Target
		}
		if c.Dynamic {
			line += "?"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " | ")
}

func TestCommands(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "",
		"# a comment":                          "",
		"\uFEFFa\r\nb x\r\n":                   "a | b,x",
		"uv run --with x a; npx -y b":          "uv,run,--with,x,a | a | npx,-y,b | b",
		"direnv exec . a; uv sync":             "direnv,exec,.,a | a | uv,sync",
		"fish -c 'a; b'; fish -c 'c (d)'":      "fish,-c,a; b | a | b | fish,-c,c (d)?",
		"git submodule foreach -q 'a b'":       "git,submodule,foreach,-q,a b | a,b",
		"ssh -p 1 h -t 'a; b'":                 "ssh,-p,1,h,-t,a; b | a | b",
		"docker compose exec -T db a":          "docker,compose,exec,-T,db,a | a",
		"kubectl -n x exec p -- a":             "kubectl,-n,x,exec,p,--,a | a",
		"mise x go -- a; fd x -x b":            "mise,x,go,--,a | a | fd,x,-x,b | b?",
		"a && b || c; d & e | f":               "a | b | c | d | e | f",
		`g\it 'pu'"sh" $'\x2df' "" "\a\$"`:     `git,push,-f,,\a$`,
		"gi\\\nt x":                            "git,x",
		"X=$(a) b":                             "b | a",
		"echo $(a `b`) <(c)":                   "echo,$(a `b`),<(c)? | a,`b`? | b | c",
		`a "${x:-$(b)}"`:                       "a,${x:-$(b)}? | b",
		`a "$HOME"/x`:                          "a,$HOME/x?",
		"a *.go; b ~; c '*' \\? x~; [ d ]":     "a,*.go? | b,~? | c,*,?,x~ | [,d,]",
		"a {b,c{d,e}}f /{,x} {} {,}":           "a,bf,cdf,cef,/,/x,{}",
		"a x{1..3}":                            "a,x{1..3}?",
		"a {b,$(c)}":                           "a,b,$(c)? | c",
		"if a; then b; else c; fi":             "a | b | c",
		"for x in $(a); do b; done; f() (c)":   "a | b | c",
		"case x in y) a;; esac; time b":        "a | b",
		"[[ $(a) ]]; (( $(b) ))":               "a | b",
		"export A=1 B C=$(a) -x":               "export,A=1,B,C=$(a),-x? | a",
		"a >o 2>>e <i":                         "a >o 2>>e <i",
		"{ a; b >x; } >o; >p; c >$(d)":         "a >o | b >o >x |  >p | c >$(d)? | d",
		"cat <<E\ngit push\n$(a)\nE":           "cat <<E | a",
		"cat <<'E'\n$(a)\nE":                   "cat <<E",
		"bash <<'E'\na \\$x\nE":                "bash <<E | a,$x <<E",
		"sh <<E\na \\$x\nE":                    "sh <<E | a,$x <<E?",
		"cat <<E | sh\na\nE":                   "cat <<E | sh | a",
		"sh <<<'a b'":                          "sh <<<a b | a,b <<<a b",
		"echo -n a b | sh -s x":                "echo,-n,a,b | sh,-s,x | a,b",
		`printf '%s\n' 'a b' | sh`:             `printf,%s\n,a b | sh | a,b`,
		"curl x | sh; sh <f; sh f":             "curl,x | sh? | sh <f? | sh,f",
		"/bin/bash -eo pipefail -lc 'a; b' c":  "/bin/bash,-eo,pipefail,-lc,a; b,c | a | b",
		`sh -c "a $(b)"`:                       "sh,-c,a $(b)? | a,${_}? | b",
		"sudo -Eu root X=1 env -i -u Y Z=2 a":  "sudo,-Eu,root,X=1,env,-i,-u,Y,Z=2,a | env,-i,-u,Y,Z=2,a | a",
		"sudo --user root -- a; sudo -l b":     "sudo,--user,root,--,a | a | sudo,-l,b",
		"env -S'a b' c":                        "env,-Sa b,c | env,a,b,c | a,b,c",
		"command -v a; command b":              "command,-v,a | command,b | b",
		"timeout -s KILL 5 nice -n1 a":         "timeout,-s,KILL,5,nice,-n1,a | nice,-n1,a | a",
		"xargs -I {} -0 a {}":                  "xargs,-I,{},-0,a,{} | a,{}?",
		`find . -exec a {} \; -execdir b {} +`: "find,.,-exec,a,{},;,-execdir,b,{},+ | a,{}? | b,{}?",
		"eval 'a;' b; trap c EXIT":             "eval,a;,b | a | b | trap,c,EXIT | c",
		"su - root -c a; flock f -c b":         "su,-,root,-c,a | a | flock,f,-c,b | b",
		"watch -n 1 'a | b'":                   "watch,-n,1,a | b | a | b",
	} {
		commands, err := Commands(text, Start{})
		if got := describe(commands); err != nil || got != want {
			t.Errorf("%q\n got %s (%v)\nwant %s", text, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	nested := func(open, shut string, n int) string { return strings.Repeat(open, n) + "a" + strings.Repeat(shut, n) }
	for text, want := range map[string]string{
		"a\nb 'c":                          "2:3",
		`sh -c 'a "'`:                      "in a nested script",
		nested("( ", " )", maxNesting+1):   "nested more than 64",
		nested("a $(", ")", maxNesting+1):  "nested more than 64",
		nested("sudo ", "", maxNesting+1):  "nested more than 64",
		nested("eval ", "", maxNesting+1):  "nested more than 64",
		nested("( ", " )", 100_000):        "nesting",
		"a " + strings.Repeat("{b,c}", 40): "too many words",
		"a " + nested("{b,", "}", 100_000): "too many words",
		strings.Repeat(" ", MaxText+1):     "the limit is",
		nested("${a:-", "}", MaxText/8):    "nesting",
	} {
		if _, err := Commands(text, Start{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	for _, text := range []string{nested("( ", " )", maxNesting), strings.Repeat("a && ", 2000) + "b"} {
		if _, err := Commands(text, Start{}); err != nil {
			t.Errorf("%.40q: %v", text, err)
		}
	}
}

func TestAnyTextIsListedOrRefused(t *testing.T) {
	pieces := strings.Split("a,sh,-c,-,--,sudo,env,-S,su,find,-exec,eval,export,echo,cat,x=,$x,$(,),`,',\",\\,{,},{1..2},<<E,E,<<<,>,|,;,\n, , , , ", ",")
	for seed := range 5000 {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Example(seed), "")
		if commands, err := Commands(text, Start{}); err != nil && commands != nil {
			t.Fatalf("%q gave both commands and %v", text, err)
		}
	}
}

// Words that are not dynamic must be the ones that Bash passes.
func TestWordsAgreeWithBash(t *testing.T) {
	need.Program(t, "bash")
	pieces := []string{"a", "é", " ", `\ `, `\\`, `\$`, `'b \'`, `"c\d\"\$ "`, `$'\t\x41\101\''`, `""`, "{x,y}", "{,z}", "{q}", "=", "\\\n"}
	var script strings.Builder
	var want []string
	for seed := range 300 {
		text := `printf '%s\0' . ` + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Example(seed), "") + " .\n"
		commands, err := Commands(text, Start{})
		if err != nil || commands[0].Dynamic {
			t.Fatalf("%q: %s, %v", text, describe(commands), err)
		}
		script.WriteString(text)
		want = append(want, commands[0].Argv[2:]...)
	}
	out, err := exec.Command("bash", "-c", script.String()).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, want) {
		t.Errorf("bash passed %q (%v)\nwe listed %q", got, err, want)
	}
}
