package secrets

import (
	encoding "encoding/base64"
	"fmt"
	"strings"
	"testing"
)

// places are the ways in which applications hold a secret. VALUE stands for it, and ¶ for a line break.
const places = `
JWT_SECRET=VALUE
export SECRET_KEY="VALUE"
ENCRYPTION_KEY = 'VALUE'
DB_PASSWORD=VALUE # production
PGPASSWORD=VALUE psql -h db
SECRET_KEY_BASE: VALUE
STRIPE_API_KEY_PROD=VALUE
environment:¶  - REDIS_PASS=VALUE¶  - PORT=1
smtp:¶  password: "VALUE"
signing-key: >-¶  VALUE¶next: 1
api_keys:¶  - "VALUE"
- name: ADMIN_TOKEN¶  value: VALUE
spring.datasource.password=VALUE
CACHE_PASSWORD=VALUE
NEXT_AUTH_SECRET=VALUE
PAGE_ACCESS_TOKEN=VALUE
PASSWORD_DB_USER=VALUE
bindpw VALUE
[db]¶passwd = VALUE
{"clientSecret": "VALUE", "tenant": "a"}
{\"webhook_secret\":\"VALUE\"}
{"name": "SESSION_SECRET", "value": "VALUE"}
{¶  "key": "apiKey",¶  "value": "VALUE"¶}
<password>VALUE</password>
<add key="SmtpPassword" value="VALUE" />
<string name="maps_api_key" translatable="false">VALUE</string>
<key>API_KEY</key>¶<string>VALUE</string>
variable "db_password" {¶  type    = string¶  default = "VALUE"¶}
app.config["SECRET_KEY"] = "VALUE"
SECRET_KEY = os.environ.get("KEY", "VALUE")
SECRET_KEY = (¶    "VALUE"¶)
SECRET_KEY = env("SECRET_KEY", default="VALUE")
FERNET_KEY = b"VALUE"
password: Optional[str] = "VALUE"
connect(host="db", password="VALUE")
requests.get(url, auth=("deploy", "VALUE"))
server.login("alerts", "VALUE")
const cookieSecret = process.env.COOKIE || "VALUE";
const apiToken =¶  "VALUE";
app.use(session({ secret: 'VALUE' }))
jwt.sign(claims, "VALUE")
var hmacKey = []byte("VALUE")
const API_KEY: &'static str = "VALUE";
private static final String KEY = "VALUE";
source.setPassword("VALUE");
new NetworkCredential("svc", "VALUE")
define('AUTH_SALT', 'VALUE');
'password' => env('DB', 'VALUE'),
#define WIFI_PSK "VALUE"
static const char token[] = "VALUE";
NSString *const kAppSecret = @"VALUE";
ENV MASTER_KEY VALUE
ENV A=1 APP_KEY="VALUE"
deploy --api-token=VALUE --quiet
deploy --password 'VALUE'
CREATE USER app WITH PASSWORD 'VALUE';
CREATE USER app IDENTIFIED BY 'VALUE';
requirepass VALUE
machine ftp login deploy password VALUE
Server=db;User Id=sa;Password=VALUE;Encrypt=true
"Default": "Host=db;Pwd=VALUE"
host=db password=VALUE sslmode=require
curl -H "Authorization: Bearer VALUE" https://h.invalid
curl -H 'X-Api-Key: VALUE'
headers = {"Authorization": "Token VALUE"}
req.Header.Set("Authorization", "Bearer VALUE")
curl \¶  -u deploy:VALUE https://h.invalid
mysql -u root -pVALUE app
kind: Secret¶stringData:¶  signing: VALUE¶---¶data:¶  sum: 1
`

// placesInURLs take no punctuation.
const placesInURLs = `
jdbc:postgresql://db.invalid/app?user=app&password=VALUE&ssl=true
jdbc:oracle:thin:app/VALUE@db.invalid:1521:prod
app:VALUE@tcp(db.invalid:3306)/app
fetch("https://h.invalid/v1?q=1&access_token=VALUE")
POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-VALUE}
password: ${DB_PASSWORD:VALUE}
`

func TestRandomValuesUnderTheNameOfASecret(t *testing.T) {
	plain := []string{`\h{32}`, `\h{64}`, `\w{20}`, `\w{48}`, `\s{43}`, `UUID`, `[a-z0-9]{24}`, `[A-Z2-7]{32}`, `acme_live_\w{24}`}
	punctuated := []string{`\S{43}=`, `\S{86}==`, `[\w!#%*@^]{20}`, `[a-z0-9!@#$%^&*(_=+)-]{50}`}
	m := newMaker()
	try := func(places string, patterns []string) {
		const tries, mostMissed = 40, 4 // a random value now and then reads as words or as code
		for place := range strings.Lines(strings.TrimSpace(places)) {
			for _, pattern := range patterns {
				var missed []string
				for i := range tries {
					lineEnd := []string{"\n", "\r\n"}[i%2]
					before, after, _ := strings.Cut(strings.NewReplacer("¶", lineEnd, "\n", lineEnd).Replace(place), "VALUE")
					value := m.sample(t, pattern)
					got := Find(before + value + after)
					if len(got) != 1 || got[0].Start > len(before)+1 || got[0].End < len(before+value)-1 || got[0].End > len(before+value) {
						missed = append(missed, fmt.Sprintf("%q %v", before+value+after, got))
					}
				}
				if len(missed) > mostMissed {
					t.Errorf("missed %d of %d, such as %s", len(missed), tries, missed[0])
				}
			}
		}
	}
	try(places, append(plain, punctuated...))
	try(placesInURLs, plain)
}

func TestLongerValuesUnderAVagueName(t *testing.T) {
	m := newMaker()
	for _, pattern := range []string{
		`"Key": "\w{32}"`, `key = "\h{64}"`, `WEATHER_API=\h{32}`, `TOTP_SEED=[A-Z2-7]{32}`, `Fernet\(b"\s{43}="\)`,
		`https://\h{40}@git\.invalid/a\.git`, `JWT_SECRET=our-secret-\d[a-f]\h{10}`, `SMTP_PASSWORD = "qzxw vbjk fghq wxzk"`,
	} {
		if text := m.sample(t, pattern); len(Find(text)) != 1 {
			t.Errorf("%q: %v", text, Find(text))
		}
	}
}

func TestShortPasswords(t *testing.T) {
	m := newMaker()
	for _, pattern := range []string{`\w{12}`, `\w{16}`, `[\w!#$%&*@^]{12}`, `[a-z0-9]{16}`, `\h{16}`, `[a-z]{16}`} {
		const tries = 500
		missed := 0
		for range tries {
			if Find("DB_PASSWORD="+m.sample(t, pattern)+"\n") == nil {
				missed++
			}
		}
		if t.Log(pattern, missed); missed > tries/10 {
			t.Errorf("%s: missed %d of %d", pattern, missed, tries)
		}
	}
}

func TestEncodedCredentials(t *testing.T) {
	m := newMaker()
	const manifest = "apiVersion: v1\ndata:\n  %s\nkind: Secret\n"
	for _, test := range []struct {
		place, plain string
		want         int
	}{
		{"Authorization: Basic %s", `deploy:\w{20}`, 1},
		{`{"auth": "%s"}`, `deploy:\w{20}`, 1},
		{"Authorization: Basic %s", `Aladdin:open sesame`, 0},
		{fmt.Sprintf(manifest, "db: %s"), `\w{24}`, 1},
		{fmt.Sprintf(manifest, "url: %s"), `postgres://app:\w{20}@db/app`, 1},
		{fmt.Sprintf(manifest, "password: %s"), `Winter\d{2}HarbourLights`, 1},
		{fmt.Sprintf(manifest, "url: %s"), `postgres://db/app`, 0},
		{fmt.Sprintf(manifest, "username: %s"), `\w{24}`, 0},
		{fmt.Sprintf(manifest, "password: %s"), `(password|changeme|my-secret-value)`, 0},
		{"kind: ConfigMap\ndata:\n  db: %s\n", `\w{24}`, 0},
	} {
		text := fmt.Sprintf(test.place, encoding.StdEncoding.EncodeToString([]byte(m.sample(t, test.plain))))
		if got := Find(text); len(got) != test.want {
			t.Errorf("%q: %v", text, got)
		}
	}
}

// harmless are regexes, as in issued, for lines that look like a secret under its name.
const harmless = `
apt-key adv --recv-keys [0-9A-F]{16}
curl --pinnedpubkey 'sha256//\w{43}='
tmux send-keys "printf '\\\\033kbad\\\\302name\\\\033\\\\\\\\'" Enter
<value>Uzyskaj token uwierzytelniania</value>
password = "correct-horse-battery-staple"
SECRET_KEY=change-me-in-production-2024
API_KEY=(your_api_key_here|<\w{20}>|\$\{\w{20}\}|\$API_KEY_V2|%\w{20}%|\{\{ \w{20} \}\})
API_KEY=\w{20}\.\.\.
password: (P@ssw0rd123!|MyS3cr3tPw1|Passwort|Wachtwoordherstel|Zmień-hasło-123)
secret: k8s-db-creds-v2
token = sha256WithRSAEncryption
PWD=/tmp/tmp\.\w{10}/\w{10}
private_key = "keys/\h{32}\.pem"
token_url = "https://h\.invalid/UUID/token"
(secret_id|key_fingerprint|tokenAddress|password_hash|cacheKey|idempotency_key|nextPageToken|GPG_KEY|keyCode|key) = "\h{40}"
"key": "(UUID|\w{20})"
x:Key="/Default/Rules/=\h{8}_\h{8}/@Value"
\{apiKey: "AIzaSy\w{33}", authDomain: "a\.firebaseapp\.com"\}
RECAPTCHA_SITE_KEY=\s{40}
password: "(\$2b\$12\$\w{53}|ENC\[AES256_GCM,data:\S{40}\]|\{cipher\}\h{64}|pbkdf2_sha256\$600000\$\w{22})"
token = "0x\h{40}"
token: /\^\[a-zA-Z0-9_\]\{8,64\}\$/
t\.password=e\.a1\|\|n\(3\),r\.token=o\.x2\(t,n\)&&i\[4\];
auth = Client\(id="\h{32}"\)
names = \[password, "\h{32}"\]
"auth-library": "npm:x-auth@1\.2\.3-\h{7}"
flags=z\(F\.dotToken\)\|Bn\(F\.name\)\|z\(F\.q\)
label = getShortcutKey\("\w{20}"\)
-----BEGIN PUBLIC KEY-----\\n\S{64}
/\w{20}_PWL\w{20}=/\w{30}
golang\.org/x/oauth2 v0\.0\.0-\d{14}-\h{12}/go\.mod
\(https://h\.invalid/badge\.svg\?branch=main&token=\w{20}\)
key=r\[P2\]\x00IdxDelete\x00k=r\[P2@P5\]\x00Q7\x00Zx9
token:¶  commit: \h{40}
`

func TestValuesThatOnlyLookLikeSecrets(t *testing.T) {
	m := newMaker()
	for pattern := range strings.Lines(strings.TrimSpace(harmless)) {
		for range 100 {
			if text := m.sample(t, strings.ReplaceAll(pattern, "¶", "\n")); Find(text) != nil {
				t.Errorf("%q: %v", text, Find(text))
				break
			}
		}
	}
}

func TestAnyMixOfNamesAndPunctuationIsSafe(t *testing.T) {
	m := newMaker()
	parts := strings.Split("key|password|_pw|Token|curl| -u |mysql| -p|value|string|Bearer|kind: Secret\n|data:\n|  |\n|\r|\x00|é|=|:|'|\"|`|\\|(|)|[|]|{|}|<|>|,|;|.|-|/|$|@|://|eyJ|tcp(| = |jdbc:oracle:", "|")
	for range 100_000 {
		var text string
		for range 1 + m.IntN(10) {
			text += parts[m.IntN(len(parts))]
			if m.IntN(6) == 0 {
				text += m.text(base64, m.IntN(24))
			}
		}
		for _, f := range Find(text) {
			if f.Start < 0 || f.Start >= f.End || f.End > len(text) {
				t.Fatalf("%q: %v", text, f)
			}
		}
	}
}
