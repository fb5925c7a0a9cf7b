package term

import "testing"

func TestTextCannotDriveATerminal(t *testing.T) {
	const hostile = "é\x1b[2J\u009b\u202e\xff\r\n\tb"
	if got, want := Line(hostile), `é\x1b[2J\u009b\u202e\xff\r\n\tb`; got != want {
		t.Errorf("Line: got %q, want %q", got, want)
	}
	if got, want := Text(hostile), `é\x1b[2J\u009b\u202e\xff`+"\n\tb"; got != want {
		t.Errorf("Text: got %q, want %q", got, want)
	}
}

func TestOneSuggestion(t *testing.T) {
	names := []string{"read", "read_lines", "write", "--allow-env", "--allow-exec", "--memory-limit"}
	for word, want := range map[string]string{
		"raed": "read", "WIRTE": "write", "read_line": "read_lines", "--allow-exe": "--allow-exec",
		"--memory": "--memory-limit", "--env": "--allow-env", "-allow-env": "--allow-env",
		"--allow": "", "socket": "", "-x": "", "": "",
	} {
		if want != "" {
			want = `; did you mean "` + want + `"?`
		}
		if got := DidYouMean(word, names); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}

func TestFoldKeepsWhatIsCopiedWhole(t *testing.T) {
	for text, want := range map[string]string{
		"one two three four five six":       "one two three\n  four five\n  six",
		"it can't; use --read 'a b c' then": "it can't; use\n  --read 'a b c'\n  then",
		"  --a-long-switch --b 1\n\nx  y":   "  --a-long-switch\n  --b 1\n\nx  y",
		"é é é é é é é é":                   "é é é é é é é\n  é",
	} {
		if got := fold(text, "  ", 14); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
