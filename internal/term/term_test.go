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

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{"raed": "read", "wirte": "write", "read_line": "read_lines", "socket": "", "": ""} {
		if got, _ := Nearest(word, []string{"read", "read_lines", "write"}); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
