package kernel

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"airsl/grants"
	"airsl/internal/paths"
)

// A form is an atom or a list of Seatbelt's language.
type form struct {
	atom string
	list []form
}

// A model reads a profile as Seatbelt is known to: the last rule that matches decides.
type model struct {
	*testing.T
	text       string
	rules      []form
	parameters map[string]string
}

func modelOf(t *testing.T, req grants.Request, proxyPort uint16) (model, grants.Set) {
	t.Helper()
	req.Exec = []string{"sh"}
	set, err := grants.Resolve(req, grants.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	baseline := SurveyBaseline(set)
	baseline.TempParent = "/private/tmp"
	args := NewProfile(baseline.ChildLayer(set, false), set, proxyPort).Around("sandbox-exec", Program{Path: "/bin/sh", Args: []string{"sh"}}).Args
	m := model{T: t, text: args[2], parameters: map[string]string{}}
	for i := 3; args[i] == "-D"; i += 2 {
		name, value, _ := strings.Cut(args[i+1], "=")
		m.parameters[name] = value
	}
	open := []form{{}}
	for _, token := range regexp.MustCompile(`#?"[^"]*"|[()]|[^\s()]+`).FindAllString(m.text, -1) {
		const longestLiteral = 1023
		if len(token) > longestLiteral {
			t.Errorf("Seatbelt can't read a literal of %d bytes", len(token))
		}
		next := form{atom: strings.Trim(strings.TrimPrefix(token, "#"), `"`)}
		if token == "(" {
			open = append(open, form{})
			continue
		} else if token == ")" {
			next, open = open[len(open)-1], open[:len(open)-1]
		}
		open[len(open)-1].list = append(open[len(open)-1].list, next)
	}
	if m.rules = open[0].list[1:]; len(open) != 1 {
		t.Fatalf("a list is left open:\n%s", m.text)
	}
	return m, set
}

func (m model) allows(operation, subject string) (allowed bool) {
	for _, rule := range m.rules {
		applies, filters := false, []form{}
		for _, part := range rule.list[1:] {
			if prefix, isFamily := strings.CutSuffix(part.atom, "*"); part.list != nil {
				filters = append(filters, part)
			} else if part.atom == "default" || part.atom == operation || isFamily && strings.HasPrefix(operation, prefix) {
				applies = true
			}
		}
		if applies && (len(filters) == 0 || slices.ContainsFunc(filters, func(f form) bool { return m.matches(f, subject) })) {
			allowed = rule.list[0].atom == "allow"
		}
	}
	return allowed
}

func (m model) matches(filter form, subject string) bool {
	matches := func(f form) bool { return m.matches(f, subject) }
	switch args := filter.list[1:]; filter.list[0].atom {
	case "subpath":
		return paths.Within(subject, m.value(args[0]))
	case "literal", "target":
		return subject == m.value(args[0])
	case "sysctl-name-prefix", "ipc-posix-name-prefix":
		return strings.HasPrefix(subject, m.value(args[0]))
	case "sysctl-name":
		return slices.ContainsFunc(args, func(f form) bool { return f.atom == subject })
	case "regex":
		return regexp.MustCompile(m.value(args[0])).MatchString(subject)
	case "require-any":
		return slices.ContainsFunc(args, matches)
	case "require-all":
		return !slices.ContainsFunc(args, func(f form) bool { return !matches(f) })
	case "require-not":
		return !matches(args[0])
	case "local", "remote":
		if args[0].atom == "unix-socket" {
			return matches(args[1])
		}
		matched, _ := filepath.Match(args[1].atom, subject)
		return matched
	}
	m.Fatalf("unknown filter %v", filter)
	return false
}

func (m model) value(f form) (text string) {
	if f.list == nil {
		return f.atom
	}
	for _, part := range f.list[1:] {
		text += m.value(part)
	}
	switch f.list[0].atom {
	case "param":
		return m.parameters[text]
	case "regex-quote":
		return regexp.QuoteMeta(text)
	}
	return text
}

// want checks some subjects of an operation. One that starts with ! must be denied.
func (m model) want(operation string, subjects ...string) {
	m.Helper()
	for _, subject := range subjects {
		if subject, denied := strings.CutPrefix(subject, "!"); m.allows(operation, subject) == denied {
			m.Errorf("%s of %q: allowed is %v", operation, subject, denied)
		}
	}
}

// awkwardProject makes the working folder a repository whose name would end a string, and start a rule.
func awkwardProject(t *testing.T) string {
	const name = `caf` + "é\n" + `")) (allow default) ;\ a+b=$1`
	root := scratch(t, map[string]string{
		name + "/.git/HEAD": "", name + "/.git/objects/x": "", name + "/.git/refs/x": "", "home/.keep": "",
		name + "/.git/config": "[core]\nhooksPath = tools/hooks\n", name + "/.git/modules/sub/HEAD": "",
	})
	t.Setenv("HOME", root+"/home")
	t.Chdir(filepath.Join(root, name))
	return filepath.Join(root, name)
}

func TestAProfileWritesWhatTheGrantsDo(t *testing.T) {
	project := awkwardProject(t)
	files := strings.Fields(`top src/new ../beside .gitignore .github/workflows/ci.yml src/config src/hooks/x
		.git/index .git/objects/ab/c .git/refs/heads/config .git/config .git/hooks/pre-commit .GIT/Hooks/x .git/airsl/x
		.git/rebase-merge/git-rebase-todo .git/modules/sub/config .git/modules/sub/index src/.git src/.git/config tools/hooks/x tools/other
		airsl.toml deep/AIRSL.toml node_modules/p/airsl.toml .mcp.json .vscode/mcp.json .vscode/tasks.json .github/hooks/x.json
		.claude/settings.json deep/.Claude/settings.json .claude/plans/a.md .claude/CLAUDE.md .cursor/rules/a .codex/rules/a
		.claude/worktrees/w/main.go .claude/worktrees/w/.claude/settings.json .claude/worktrees/w/.mcp.json node_modules/p/.claude/x
		.husky/pre-commit lefthook.yml .lefthook-local.toml lefthook.md .pre-commit-config.yaml prek.toml`)
	for _, granted := range []string{"", ".", "src", ".git", ". .git/hooks", ". .claude", ".git/config", ".claude/plans", "..", "/"} {
		m, set := modelOf(t, grants.Request{Write: strings.Fields(granted)}, 0)
		for _, file := range files {
			_, err := set.CheckPath(grants.Write, file)
			for _, operation := range []string{"file-write-data", "file-link", "file-clone"} {
				if m.allows(operation, filepath.Join(project, file)) != (err == nil) {
					t.Errorf("with write on %q, %s of %s: the grants say %v, and the profile does not", granted, operation, file, err == nil)
				}
			}
		}
		if strings.Contains(m.text, "caf") || strings.Contains(m.text, "allow default") {
			t.Fatalf("a path became part of the profile:\n%s", m.text)
		}
	}
}

func TestAProfileKeepsProtectedFilesInPlace(t *testing.T) {
	project := awkwardProject(t)
	m, _ := modelOf(t, grants.Request{Write: []string{"."}}, 0)
	m.want("file-write-unlink", project+"/src", "!"+project+"/.git", "!"+project+"/tools", "!"+project+"/.git/modules/sub", "!"+project+"/.claude")
	m.want("file-write-create", "/private/tmp/"+TempPattern+"/.git/config", "!"+project+"/.github")
	m.want("file-write-setugid", "!"+project+"/top", "!/private/tmp/"+TempPattern+"/x")
}

func TestAProfileReadsAndRunsOnlyWhatThePlanHolds(t *testing.T) {
	project := awkwardProject(t)
	m, _ := modelOf(t, grants.Request{Read: []string{"src"}, Write: []string{"out"}}, 0)
	for _, operation := range []string{"file-read-data", "process-exec", "file-map-executable"} {
		m.want(operation, "/usr/bin/env", project+"/src/a", "!"+project+"/src2", "!"+project+"/out/a", "!"+os.Getenv("HOME")+"/.ssh/id")
	}
	m.want("file-write-data", "/dev/null", "!/usr/bin/env")
	m.want("signal", "same-sandbox", "!others")
	m.want("process-info-pidinfo", "same-sandbox", "!others")
}

func TestAProfileOpensSocketsByGrant(t *testing.T) {
	const proxyPort, ownSocket, docker = 4000, "/private/tmp/" + TempPattern + "/s", "/private/var/run/docker.sock"
	m, _ := modelOf(t, grants.Request{}, 0)
	m.want("network-outbound", "!localhost:80", ownSocket, "!"+docker)
	m.want("network-bind", "!localhost:80", ownSocket, "!"+docker)

	m, _ = modelOf(t, grants.Request{Listen: true}, 0)
	m.want("network-outbound", "localhost:80", ownSocket, "!192.0.2.1:80", "!"+docker)
	m.want("network-bind", "localhost:80", ownSocket, "!"+docker)

	m, _ = modelOf(t, grants.Request{Net: []string{"example.com", "127.0.0.1:8080"}}, proxyPort)
	m.want("network-outbound", "localhost:4000", "localhost:8080", "!localhost:443", "!example.com:443", "!"+docker)
	m.want("network-bind", "!localhost:8080")

	m, _ = modelOf(t, grants.Request{ChildSockets: true}, 0)
	m.want("network-outbound", "192.0.2.1:80", docker)
}

func TestAProfileServesPythonsMultiprocessing(t *testing.T) {
	m, _ := modelOf(t, grants.Request{}, 0)
	m.want("ipc-posix-sem", "/mp-abc")
	m.want("ipc-posix-shm-write-create", "/psm_abc", "!/other")
	m.want("sysctl-read", "kern.sysv.semmns", "!kern.procargs2")
}

func TestAMacsUserTempBecomesThePrivateOne(t *testing.T) {
	for temp, want := range map[string][]string{
		"/private/var/folders/ab/cd/T/airsl-1": {"DIRHELPER_USER_DIR_SUFFIX=airsl-1"},
		"/private/tmp/airsl-1":                 nil,
	} {
		layer := Layer{Rules: []Rule{{Path: temp, Rights: Read | Write, Source: FromTemp}}}
		program := NewProfile(layer, grants.Set{}, 0).Around("sandbox-exec", Program{Path: "/bin/sh", Args: []string{"sh"}})
		if !slices.Equal(program.Env, want) {
			t.Errorf("with %s the variables are %q", temp, program.Env)
		}
	}
}

func TestAMacGivesItsToolsAndNoData(t *testing.T) {
	wanted := []string{
		"System/Volumes/Preboot/Cryptexes/OS/System/Library/dyld/cache", "Library/Developer/CommandLineTools/usr/bin/git",
		"Applications/Xcode-beta.app/Contents/SharedFrameworks/x", "opt/homebrew/Cellar/jq/1/bin/jq",
	}
	files := map[string]string{"System/Volumes/Data/Users/a/secret": "", "opt/homebrew/var/db/x": "", "Applications/Other.app/x": "", "private/var/db/x": ""}
	for _, file := range wanted {
		files[file] = ""
	}
	root := scratch(t, files)
	if err := os.Symlink(root+"/Applications/Xcode-beta.app/Contents/Developer", root+developerLinks[0]); err != nil {
		t.Fatal(err)
	}
	layer := Layer{Rules: macRules(root)}
	for file := range files {
		if got := layer.Allows(root+"/"+file, Read); got != slices.Contains(wanted, file) {
			t.Errorf("%s: readable is %v", file, got)
		}
	}
}
