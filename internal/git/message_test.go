package git

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"
)

func TestMessageAgreesWithStripspace(t *testing.T) {
	need.Program(t, "git")
	for _, text := range []string{
		"", "\n \n", "no newline", "\n\nfix: é  \t\n\n\n# note\n\nbody\n # indented\n;other\n\n#\n", "a\r\n\r\n# c\r\nb\r\n", "a\n#\nb",
	} {
		for _, comment := range []string{"#", ";"} {
			git := exec.Command("git", "-c", "core.commentChar="+comment, "stripspace", "--strip-comments")
			git.Stdin = strings.NewReader(text)
			want, err := git.Output()
			if err != nil {
				t.Fatal(err)
			}
			if got := Message(text, Style{Comment: comment}); got != string(want) {
				t.Errorf("Message(%q, %q) = %q, want %q", text, comment, got, want)
			}
		}
	}
}

func TestMessage(t *testing.T) {
	for _, c := range []struct{ text, comment, want string }{
		{"\ufeffsubject\n", "#", "subject\n"},
		{"subject\n#" + scissors + "\r\ndiff --git\n", "#", "subject\n"},
		{"subject\n;" + scissors + "\nkept\n", "#", "subject\n;" + scissors + "\nkept\n"},
		{"#1 fixed\n; note\n;" + scissors + "\n; Do not modify\ndiff --git\n", "", "#1 fixed\n"},
		{"#1 fixed\n\n; On branch main\n;\n", "", "#1 fixed\n"},
		{"#1 fixed\n\n@ Lines starting\n@ with '@' will be ignored\n", "", "#1 fixed\n"},
		{"subject\n# note\n\n@someone wrote this\n", "", "subject\n\n@someone wrote this\n"},
	} {
		if got := Message(c.text, Style{Comment: c.comment}); got != c.want {
			t.Errorf("Message(%q, %q) = %q, want %q", c.text, c.comment, got, c.want)
		}
	}
}

func TestPushes(t *testing.T) {
	got, err := Pushes("HEAD@{1 day ago} ab refs/heads/é 00\r\n\n(delete) 00 refs/heads/x cd")
	want := []Push{{"HEAD@{1 day ago}", "ab", "refs/heads/é", "00"}, {"(delete)", "00", "refs/heads/x", "cd"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := Pushes("these are four words\n"); err == nil {
		t.Error("other input was taken for a push")
	}

	t.Setenv("PRE_COMMIT_REMOTE_BRANCH", "refs/heads/main")
	if got, _ := Pushes(""); len(got) != 1 || got[0].RemoteRef != "refs/heads/main" {
		t.Errorf("under pre-commit, got %v", got)
	}
}
