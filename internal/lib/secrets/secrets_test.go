package secrets

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"airsl/internal/need"
)

// maker makes up secrets, so that this file holds none.
type maker struct{ *rand.Rand }

func newMaker() maker {
	index.once.Do(buildIndex)
	return maker{rand.New(rand.NewPCG(1, 2))}
}

func (m maker) text(c class, length int) string {
	var made []byte
	for len(made) < length {
		if b := byte(m.IntN(128)); (c &^ equals).has(b) {
			made = append(made, b)
		}
	}
	return string(made)
}

func (m maker) fill(s string) (token string) {
	for _, f := range parseShape(s) {
		token += f.literal + m.text(f.class, f.min+m.IntN(min(f.max-f.min, 20)+1))
	}
	return token
}

func (m maker) armored(dashes, label, headers string) string {
	return fmt.Sprintf("%[1]sBEGIN %[2]s%[3]s\n%[4]s%[5]s\n%[6]s\nQ2c=\n%[1]sEND %[2]s%[3]s",
		dashes, label, reverse(dashes), headers, m.text(base64, 64), m.text(base64, 64))
}

func reverse(s string) string {
	b := []byte(s)
	slices.Reverse(b)
	return string(b)
}

// wantOnly fails unless secret is the one finding in before+secret+after.
func wantOnly(t *testing.T, what, before, secret, after string) {
	t.Helper()
	want := Finding{What: what, Start: len(before), End: len(before) + len(secret), Line: strings.Count(before, "\n") + 1}
	if got := Find(before + secret + after); len(got) != 1 || got[0] != want {
		t.Errorf("%q: got %v, want %v", before+secret+after, got, want)
	}
}

func TestEveryRuleFindsItsTokens(t *testing.T) {
	m := newMaker()
	services := map[string]bool{}
	for _, r := range &rules {
		services[strings.Fields(r.what)[1]] = true
		prefixes, places := strings.Split(r.prefixes, " "), [][2]string{{"", ""}, {"a\r\nKEY=", "\r\n"}, {`{"é": "`, `"}`}}
		if r.names != "" {
			name := strings.Fields(r.names)[0] + "_key"
			places = [][2]string{{strings.ToUpper(name) + "=", "\n"}, {`"` + name + `": "`, `",`}, {"\n" + name + " := '", "'"}}
			if bare := prefixes[0] + m.fill(r.shape); Find("checksum = "+bare) != nil {
				t.Errorf("%s was found under another name", r.what)
			}
		}
		for _, prefix := range prefixes {
			for _, place := range places {
				wantOnly(t, r.what, place[0], prefix+m.fill(r.shape), place[1])
			}
		}
	}
	if len(services) < 80 {
		t.Errorf("only %d services", len(services))
	}
}

func TestRandomTokensAreAlmostNeverTakenForPlaceholders(t *testing.T) {
	m := newMaker()
	for _, shape := range []string{"AKIA<upper 16>", "glpat-<url 20>", "SK<hex 32>", "xaat-" + uuid, "sk-proj-<url 156>"} {
		for range 2000 {
			if token := m.fill(shape); len(Find(token)) != 1 {
				t.Errorf("missed %s", token)
			}
		}
	}
}

func TestTokenAfterAnyBoundary(t *testing.T) {
	m := newMaker()
	for _, before := range []string{"\uFEFF", "https://x-access-token:", `"a\n`, "q%3D", "\x1b[1;32m", "\x00\xff", "MY_", "Bearer ", "/v1/"} {
		for pad := range minWord + 1 {
			wantOnly(t, "a GitHub token", strings.Repeat(" ", pad)+before, m.fill("ghp_<alnum 36>"), ".")
		}
	}
}

func TestTokenOfAnyLength(t *testing.T) {
	wantOnly(t, "a Fly.io token", "FlyV1 ", newMaker().fill("fm2_<alnum 20000>"), "\n")
}

func TestPrivateKeys(t *testing.T) {
	m := newMaker()
	const five = "-----"
	for _, test := range [][2]string{
		{"a PEM private key", m.armored(five, "PRIVATE KEY", "")},
		{"a PEM private key", m.armored(five, "RSA PRIVATE KEY", m.fill("Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,")+m.text(hex, 32)+"\n\n")},
		{"an OpenSSH private key", m.armored(five, "OPENSSH PRIVATE KEY", "")},
		{"a PGP private key", m.armored(five, "PGP PRIVATE KEY BLOCK", "Comment: the key that signs the releases of this project\n\n")},
		{"an SSH2 private key", m.armored("---- ", "SSH2 ENCRYPTED PRIVATE KEY", "Comment: \"rsa-key\"\n")},
		{"a PuTTY private key", "PuTTY-User-Key-File-3: ssh-ed25519\nPublic-Lines: 1\n" + m.text(base64, 64) + "\nPrivate-Lines: 1\n" + m.text(base64, 48)},
	} {
		for _, lineEnd := range []string{"\n", "\r\n", `\n`, "\n          ", "\\n\" +\n\t\""} {
			wantOnly(t, test[0], "x\nkey: \"", strings.ReplaceAll(test[1], "\n", lineEnd), "\"\n")
		}
	}
}

func TestUTF16(t *testing.T) {
	m := newMaker()
	token := m.fill("npm_<alnum 36>")
	var little, big []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF上\r\n" + token + "\r\n" + m.armored("-----", "EC PRIVATE KEY", ""))) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	for _, text := range []string{string(little), string(big)} {
		got := Find(text)
		if len(got) != 2 || got[0].Line != 2 || got[1].Line != 3 || withoutZeros(text[got[0].Start:got[0].End]) != token {
			t.Errorf("got %v", got)
		}
	}
}

func TestPasswordsInURLs(t *testing.T) {
	m := newMaker()
	wantOnly(t, "a password in a URL", "postgres://app:", m.fill("<alnum 14>%40<digit 2>"), "@db.example.com/app")
	wantOnly(t, "a password in a URL", "redis://:", m.fill("<letter 5><digit 2>!(;"), "@cache.invalid:6379")
}

func TestLookalikesPass(t *testing.T) {
	m := newMaker()
	const header = "-----BEGIN RSA PRIVATE KEY-----"
	for _, text := range []string{
		"EUR" + m.fill("ASIA<upper 16>"),
		m.fill("AKIA<upper 17>"),
		m.fill("ghp_<alnum 35>"),
		"AKIAIOSFODNN7EXAMPLE",
		"ghp_" + strings.Repeat("x", 36),
		"ghp_" + strings.Repeat("a1", 18),
		"ghp_bcdefghijklmnopqrstuvwxyzBCDEFGHIJKL",
		"task-proj-" + m.fill("<url 60>"),
		"sk-proj-migrate-the-billing-service-to-postgres-17-in-march",
		"sk-ant-api03-YOUR_KEY_GOES_HERE_AND_THEN_Restart_The_Server",
		"xoxb-000000000000-000000000000-XXXXXXXXXXXXXXXXXXXXXXXX",
		"url(data:font/woff2;base64," + m.text(base64, 80) + m.fill("/AKIA<upper 16>+") + m.text(base64, 1<<20) + ")",
		"datadog_key_id = " + m.text(hex, 32),
		header,
		header + "\nMIIEpAIBAAKCAQEA...\n-----END RSA PRIVATE KEY-----",
		header + "\n" + strings.Repeat("X", 64) + "\n-----END RSA PRIVATE KEY-----",
		`if strings.HasPrefix(text, "` + header + "\") {\n\treturn errors.New(\"this is not the public key\")\n}\nconst sum = " + m.text(hex, 64),
		m.armored("-----", "PUBLIC KEY", ""),
		m.armored("-----", "CERTIFICATE", ""),
		"postgres://user:password@db.invalid", "postgres://postgres:postgres@db.invalid", "amqp://app:devpw1@localhost",
		"https://u:${TOKEN}@h.invalid", "https://u:$TOKEN_1@h.invalid", "https://%s:%s@h.invalid", "https://u:<a1b2c3>@h.invalid",
		"https://u:he%2F%2Fo@h.invalid", "https://u:********@h.invalid", "mysql://root:MySecretPassword123@h.invalid", "https://h.invalid:8443/a@b", "ssh://git@h.invalid:22",
	} {
		if got := Find(text); got != nil {
			t.Errorf("%.120q: %v", text, got)
		}
	}
}

func TestTextThatIsCutAnywhereIsSafe(t *testing.T) {
	m := newMaker()
	text := "%[;\\" + m.fill("ghp_<alnum 36> a://b:<alnum 20>@c ") + m.armored("-----", "PRIVATE KEY", "Comment: \\\n") + "\x00"
	for i := range len(text) {
		for _, part := range []string{text[:i], text[i:]} {
			for _, f := range Find(part) {
				if f.Start < 0 || f.Start >= f.End || f.End > len(part) {
					t.Fatalf("%q: %v", part, f)
				}
			}
		}
	}
}

// goSource visits each file of Go's standard library that is not a test.
func goSource(t testing.TB, visit func(path, text string)) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		need.Missing(t, "go")
	}
	err = filepath.WalkDir(strings.TrimSpace(string(root))+"/src/", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case !entry.Type().IsRegular() || strings.HasSuffix(path, "_test.go"):
			return nil
		case entry.Name() == "platform_root_key.pem": // a real key, for the tests of crypto/x509
			return nil
		}
		text, err := os.ReadFile(path)
		visit(path, string(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoAlarmOnTheStandardLibrary(t *testing.T) {
	files := 0
	goSource(t, func(path, text string) {
		files++
		for _, f := range Find(text) {
			t.Errorf("%s:%d: %s", path, f.Line, f.What)
		}
	})
	if files < 1000 {
		t.Errorf("read only %d files", files)
	}
}

func BenchmarkFind(b *testing.B) {
	var texts []string
	size := 0
	goSource(b, func(path, text string) {
		if strings.HasSuffix(path, ".go") && !strings.Contains(path, "/cmd/") && size < 20<<20 {
			texts, size = append(texts, text), size+len(text)
		}
	})
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, text := range texts {
			Find(text)
		}
	}
}
