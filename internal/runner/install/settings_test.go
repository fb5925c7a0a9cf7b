package install

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"airsl/internal/format/jsonedit"
	"airsl/internal/hosts"
)

func testHooks(events ...string) (hooks []handler) {
	for _, event := range events {
		hooks = append(hooks, handler{event: event, command: "airsl hook x", timeout: 35 * time.Second})
	}
	return hooks
}

func edited(t *testing.T, a hosts.Name, before []byte, hooks []handler) []byte {
	t.Helper()
	after, err := settings{a.Settings()}.edit(before, tag, hooks)
	if err != nil {
		t.Fatalf("%s: %q: %v", a, before, err)
	}
	return after
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	const foreign = `{"matcher": "Edit", "hooks": [{"type": "command", "command": "lint"}]}`
	for _, a := range hosts.Agents() {
		for _, members := range []string{
			``, ` `, "\n", `"hooks":{}`, `"hooks": {"A": [ ]}`, `"hooks": {"B": [], "C": []}`, `"hooks": {"A": [], "B": []}`,
			"\r\n\t\"z\": 1.0e3,\r\n\t\"a\": \"\\u00e9<\"\r\n",
			"\n    \"hooks\": {\n        \"A\": [\n        ]\n    },\n    \"x\": [[[[[[[[1]]]]]]]]\n",
			`"hooks": {"A": [` + foreign + `], "Z": [` + foreign + `]}`,
		} {
			if a.Settings().Flat {
				members = strings.TrimSuffix(`"version": 1,`+strings.TrimSpace(members), ",")
			}
			for _, before := range []string{"{" + members + "}", "\uFEFF{" + members + "}\n"} {
				hooks := testHooks("A", "B", "A")
				once := edited(t, a, []byte(before), hooks)
				if n := strings.Count(string(once), "hook x"); n != len(hooks) || !json.Valid([]byte(strings.TrimPrefix(string(once), "\uFEFF"))) {
					t.Errorf("%s: %q became %s", a, before, once)
				}
				if strings.Contains(before, "\r\n") && !a.Settings().Flat && strings.Count(string(once), "\n")-strings.Count(string(once), "\r\n") > 1 {
					t.Errorf("%s: line ends are mixed in %q", a, once)
				}
				if twice := edited(t, a, once, hooks); string(twice) != string(once) {
					t.Errorf("%s: a second install changed %s to %s", a, once, twice)
				}
				if restored := edited(t, a, once, nil); string(restored) != before {
					t.Errorf("%s: %q came back as %q", a, before, restored)
				}
			}
		}
		if left := edited(t, a, edited(t, a, nil, testHooks("A", "B")), nil); left != nil {
			t.Errorf("%s: a file that install made was left as %q", a, left)
		}
	}
}

func TestEachAgentGetsItsShapeAndUnit(t *testing.T) {
	const command = `"command":"` + tag + `airsl hook x"`
	grouped := func(timeout string) string {
		return `{"hooks":{"E":[{"hooks":[{` + command + `,"timeout":` + timeout + `,"type":"command"}]}]}}`
	}
	want := map[hosts.Name]string{
		hosts.Claude: grouped("35"), hosts.Codex: grouped("35"), hosts.Gemini: grouped("35000"),
		hosts.Cursor: `{"hooks":{"E":[{` + command + `,"timeout":35,"type":"command"}]},"version":1}`,
	}
	for a := range want {
		doc, err := jsonedit.Parse(edited(t, a, nil, testHooks("E")))
		if err != nil {
			t.Fatal(err)
		}
		if got := doc.Root().Canonical(); got != want[a] {
			t.Errorf("%s:\n got %s\nwant %s", a, got, want[a])
		}
		gating := string(edited(t, a, nil, []handler{{event: "E", failsClosed: true}}))
		if strings.Contains(gating, `"failClosed": true`) != (a == hosts.Cursor) {
			t.Errorf("%s: %s", a, gating)
		}
	}
}

func TestHandlersAddedLaterSurvive(t *testing.T) {
	claude, hooks := hosts.Claude, testHooks("A")
	mine := `{"type": "command", "command": "mine"}`
	shared := strings.Replace(string(edited(t, claude, nil, hooks)), `"hooks": [`, `"hooks": [`+mine+`,`, 1)
	if again := edited(t, claude, []byte(shared), hooks); string(again) != shared {
		t.Errorf("installing again moved things: %s", again)
	}
	if left := string(edited(t, claude, []byte(shared), nil)); !strings.Contains(left, mine) || strings.Contains(left, "airsl") {
		t.Errorf("uninstall left %s", left)
	}
}

func TestBrokenSettingsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\n// note\n}":          "line 2 is not plain JSON",
		"{\"a\": 1,\n\"a\": 2}":  "line 2 is not plain JSON",
		`{"a": [1}`:              "line 1",
		`{"a": `:                 "line 1",
		`{} {}`:                  "more follows",
		`[]`:                     "not a JSON object",
		"{\x00}\x00":             "UTF-16",
		`{"hooks": []}`:          `"hooks" must be an object`,
		`{"hooks": {"A": null}}`: `"hooks.A" must be a list`,
	} {
		if _, err := (settings{hosts.Claude.Settings()}).edit([]byte(text), tag, testHooks("A")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
		if same := edited(t, hosts.Claude, []byte(text), nil); string(same) != text {
			t.Errorf("%q, which holds no hook of ours, became %q", text, same)
		}
	}
}
