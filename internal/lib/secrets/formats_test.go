package secrets

import (
	encoding "encoding/base64"
	"fmt"
	"regexp/syntax"
	"strings"
	"testing"
	"time"
)

// issued describes tokens as their services issue them, in the form in which a file holds them. It is
// written as regexes, apart from the table of rules, so that a mistake must be made twice to go unseen.
// In them, \w is a letter or a digit, \s is also - or _, \S is also + or /, and \h is a hex digit.
const issued = `
AWS           (AKIA|ASIA)[A-Z2-7]{16}
AWS           aws_secret_access_key = \S{40}
AWS           "SecretAccessKey": "\S{40}"
AWS           IQoJb3JpZ2luX2Vj\S{700}==
Bedrock       ABSKQmVkcm9ja0FQSUtleS\S{105}=
Bedrock       bedrock-api-key-YmVkcm9jay5hbWF6b25hd3MuY29t\S{900}
Alibaba       LTAI5t\w{18}
Alibaba       ALIBABA_CLOUD_ACCESS_KEY_SECRET=\w{30}
Azure         DefaultEndpointsProtocol=https;AccountName=a;AccountKey=\S{86}==;EndpointSuffix=core\.windows\.net
Azure         \S{76}(\+ASt|ACDb)\S{5}[AQgw]==
Azure         AZURE_STORAGE_KEY=\S{86}==
Azure         Endpoint=sb://a\.invalid/;SharedAccessKeyName=Root;SharedAccessKey=\S{43}=
Azure         \w{3}8Q~[\w_.~-]{33}\w
Azure         \w{52}JQQJ99\w[A-L]\w{16}(AZDO|ACOG)\w{4}(\w\w==)?
Azure         Ocp-Apim-Subscription-Key: \h{32}
Azure         AZURE_DEVOPS_EXT_PAT=[a-z2-7]{52}
Cloudflare    cf(k|ut|at)_\w{40}\h{8}
Cloudflare    CLOUDFLARE_API_KEY=\h{37,45}
Cloudflare    CF_API_TOKEN=\s{40}
Cloudflare    v1\.0-\h{24}-\h{146}
Deno          ddp_\w{36,40}
DigitalOcean  do[opr]_v1_\h{64}
Fastly        FASTLY_API_TOKEN=\s{32}
Fly.io        FlyV1 fm2_\S{400}=
Fly.io        fo1_\s{43}
Google        AIzaSy\s{33}
Google        AQ\.Ab8RN6\s{44}
Google        GOCSPX-\s{28}
Google        ya29\.a0\s{200}
Google        1//0\s{99}
Heroku        HRKU-(AA\s{58}|UUID)
Heroku        HEROKU_API_KEY=UUID
Netlify       nfp_\w{36}
OpenShift     sha256~\s{43}
Render        rnd_\w{28,32}
Tailscale     tskey-(api|auth|client)-k\w{6,12}CNTRL-\w{32,34}
Tencent       AKID\w{32}
Vercel        vc[piark]_\w{56}
Vercel        VERCEL_TOKEN=\w{24}
Yandex        AQVN\s{35,38}
1Password     ops_eyJ\S{600}
1Password     A3-[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(-[A-Z0-9]{5}){3}
Bitwarden     0\.UUID\.\w{30}:\S{22}==
Doppler       dp\.(pt|ct|sa|said|scim|audit|st|st\.dev_ci)\.\w{40,44}
Vault         hvs\.(\w{24}|CAES\s{90})
Vault         VAULT_TOKEN=s\.\w{24}
Okta          OKTA_API_TOKEN=00\s{40}
Pulumi        pul-\h{40}
Terraform     \w{14}\.atlasv1\.\w{67}
Atlassian     ATATT3xFfGF0\s{171}=[0-9A-F]{8}
Atlassian     JIRA_API_TOKEN=\w{24}
Bitbucket     ATBB\w{24}[0-9A-F]{8}
Buildkite     bkua_\h{40}
Buildkite     bk(aa|ct|ar)_\w{6}\.\w{66}
Buildkite     bkpat_\w{6}_\h{40}
CircleCI      CCIP(AT|RJ)_\w{22}_\h{40}
GitHub        gh[pous]_\w{36}
GitHub        ghr_\w{76}
GitHub        github_pat_\w{22}_\w{59}
GitHub        ghs_\d{6}_eyJ\s{40}\.eyJ\s{340}\.\s{86}
GitHub        GITHUB_TOKEN=\h{40}
GitLab        gl(pat|dt|rt|ft|soat|ffct)-\s{20}
GitLab        glpat-\s{27,60}\.(01\.)?[a-z0-9]{9}
GitLab        (glptt-\h{40}|gloas-\h{64}|glagent-\s{50}|GR1348941\s{20})
Octopus       API-[A-Z0-9]{25,32}
SonarQube     sq[uap]_\h{40}
Sourcegraph   sgp_(\h{16}_|local_)?\h{40}
Artifactory   (AKCp\w{69}|cmVmdGtu\w{56})
Clojars       CLOJARS_\h{60}
crates.io     cio(_tp_)?\w{32}
Docker        (dckr_pat_\s{27}|dckr_oat_\s{32})
npm           npm_\w{36}
npm           //registry\.invalid/:_authToken=UUID
NuGet         oy2[a-z0-9]{43}
PyPI          pypi-AgE(IcHlwaS5vcmc|NdGVzdC5weXBpLm9yZw)\s{150}
RubyGems      rubygems_\h{48}
Anthropic     sk-ant-(api03|admin01|oat01)-\s{93}AA
Cerebras      csk-[a-z0-9]{48}
Cohere        CO_API_KEY=\w{40}
DeepSeek      sk-\h{32}
Fireworks     fw_\w{22,24}
Groq          gsk_\w{52}
Hugging       hf_[A-Za-z]{34}
LangSmith     lsv2_(pt|sk)_\h{32}_\h{10}
Mistral       MISTRAL_API_KEY=\w{32}
OpenAI        sk-\w{20}T3BlbkFJ\w{20}
OpenAI        sk-(proj|svcacct|admin)-\s{58,74}T3BlbkFJ\s{58,74}
OpenRouter    sk-or-v1-\h{64}
Perplexity    pplx-\w{48}
Pinecone      pcsk_\w{5,6}_\w{63}
Replicate     r8_\w{37}
Tavily        tvly-(dev-)?\w{32}
Together      (tgp_v1_\s{43}|TOGETHER_API_KEY=\h{64})
Biases        (wandb_v1_\w{27}_\w{49}|WANDB_API_KEY=\h{40})
xAI           xai-\w{80}
Duffel        duffel_(live|test)_\s{43}
EasyPost      EZ[AT]K\w{54}
Paddle        pdl_(live|sdbx)_apikey_[a-z0-9]{26}_\w{22}_\w{3}
Polar         polar_oat_\w{43}
Shippo        shippo_live_\h{40}
Shopify       shp(at|ca|pa|ss)_\h{32}
Square        (sq0atp-\s{22}|sq0csp-\s{43}|SQUARE_ACCESS_TOKEN=EAAA\s{60})
Stripe        [sr]k_(live|test)_(\w{24}|51\w{97})
Stripe        whsec_(\w{32}|\h{64})
Brevo         xkeysib-\h{64}-\w{16}
Discord       MT\w{22,24}\.G\s{5}\.\s{38}
Discord       https://discord\.com/api/webhooks/\d{18,19}/\s{68}
Facebook      EAA[MC]\w{180}
Mailchimp     \h{32}-us\d\d?
MailerSend    mlsn\.\h{64}
Mailgun       (key-\h{32}|MAILGUN_API_KEY=\h{32}-\h{8}-\h{8})
Resend        re_\w{8}_\w{24}
SendGrid      SG\.\s{22}\.\s{43}
Slack         xoxb-\d{10,13}-\d{10,13}-\w{24}
Slack         xoxp-(\d{10,13}-){3}\h{32}
Slack         xapp-1-A[A-Z0-9]{10}-\d{13}-\h{64}
Slack         https://hooks\.slack\.com/services/T[A-Z0-9]{8,10}/B[A-Z0-9]{8,10}/\w{24}
Telegram      (https://api\.telegram\.org/bot)?\d{8,10}:AA\s{33}
Twilio        (SK|TWILIO_AUTH_TOKEN=)\h{32}
Airtable      pat\w{14}\.\h{64}
Astra         AstraCS:[A-Za-z]{24}:\h{64}
CockroachDB   CCDB1_\w{22}_\w{40}
Confluent     cflt\S{60}
Databricks    dapi\h{32}(-\d)?
MongoDB       mdb_sa_sk_\s{40}
Neon          napi_[a-z0-9]{64}
PlanetScale   pscale_(tkn|pw|oauth)_\s{43}
Prefect       pn[ub]_\w{36}
Supabase      (sbp_\h{40}|sb_secret_\s{22}_\s{8})
Xata          xa[uo]_\w{33}
Axiom         xa[ap]t-UUID
Datadog       (DD_API_KEY=\h{32}|DD-APPLICATION-KEY: \h{40}|ddapp_\w{34})
Dynatrace     dt0c01\.[A-Z2-7]{24}\.[A-Z2-7]{64}
Grafana       (glsa_\w{32}_\h{8}|glc_eyJ\S{120}=)
Honeycomb     hc[a-z]ik_[a-z0-9]{58}
Logfire       pylf_v1_(us|eu)_\w{44}
Relic         (NRAK-[A-Z0-9]{27}|\h{32}FFFFNRAL)
PostHog       phx_\w{43,48}
Sentry        (sntryu_\h{64}|sntrys_eyJ\S{130}=_\S{43})
Apify         apify_api_\w{36}
Asana         2/\d{16}/\d{16}:\h{32}
Dropbox       sl\.\s{136}
Figma         figd_\s{40}
Linear        lin_api_\w{40}
Slack         xwfp-\d{12}-\d{13}-\w{32}
Sentry        sntrym_eyJ\S{120}_\S{43}
Mapbox        sk\.eyJ\s{60}\.\s{22}
Notion        (ntn_\d{11}\w{35}|secret_\w{43})
Postman       PMAK-\h{24}-\h{34}
ReadMe        rdme_[a-z0-9]{70}
Salesforce    5Aep861[\w._]{79}\w
Typeform      tfp_\w{44}_\w{14}
WakaTime      waka_UUID
age           AGE-SECRET-KEY-1[02-9AC-HJ-NP-Z]{58}
WireGuard     PrivateKey = \S{43}=
`

// sample makes up a text that fits one of those regexes.
func (m maker) sample(t *testing.T, pattern string) string {
	t.Helper()
	pattern = strings.ReplaceAll(pattern, "UUID", `\h{8}-\h{4}-4\h{3}-[89ab]\h{3}-\h{12}`)
	pattern = strings.NewReplacer(`[\w`, "[A-Za-z0-9", `\w`, "[A-Za-z0-9]", `\s`, "[A-Za-z0-9_-]", `\S`, "[A-Za-z0-9+/]", `\h`, "[0-9a-f]").Replace(pattern)
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		t.Fatal(err)
	}
	return m.fitting(parsed)
}

func (m maker) fitting(re *syntax.Regexp) (text string) {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		for {
			for i, c := 0, m.Int32N(128); i < len(re.Rune); i += 2 {
				if re.Rune[i] <= c && c <= re.Rune[i+1] {
					return string(c)
				}
			}
		}
	case syntax.OpAlternate:
		return m.fitting(re.Sub[m.IntN(len(re.Sub))])
	case syntax.OpQuest:
		times = m.IntN(2)
	case syntax.OpRepeat:
		times = re.Min + m.IntN(re.Max-re.Min+1)
	}
	for range times {
		for _, part := range re.Sub {
			text += m.fitting(part)
		}
	}
	return text
}

func TestTokensAsTheyAreIssued(t *testing.T) {
	m := newMaker()
	for line := range strings.Lines(strings.TrimSpace(issued)) {
		service, pattern, _ := strings.Cut(line, " ")
		for range 200 {
			text := m.sample(t, strings.TrimSpace(pattern))
			got := Find(text)
			// What is left of the token after redaction must be too short to matter.
			if len(got) != 1 || !strings.Contains(got[0].What, service) || alnum.span(strings.TrimLeft(text[got[0].End:], "._-=")) > 2 {
				t.Errorf("%s: %q gives %v", service, text, got)
				break
			}
		}
	}
}

func TestWaysToAssignAName(t *testing.T) {
	m := newMaker()
	for _, before := range []string{
		"ENV DD_API_KEY ", `os.getenv("DD_API_KEY", "`, `process.env.DD_API_KEY || '`, `ENV["DD_API_KEY"] ||= "`, "DD_API_KEY ?= ",
		`DD_API_KEY: str = "`, `const DATADOG_KEY: &str = "`, `var dataDogAPIKey string = "`, "${DD_API_KEY:-", "<datadog.apiKey>",
		"- name: DD_API_KEY\r\n  value: ", `<add key="DatadogKey" value="`, `{"name": "DD_API_KEY", "value": "`, "--datadog-key ",
		`'datadog_key' => '`, `{\"ddApiKey\":\"`, "DATADOG_SHARED_KEY=",
	} {
		wantOnly(t, "a Datadog key", before, m.sample(t, `\h{32}`), "\n")
	}
}

func TestValuesUnderANameThatAreNoSecret(t *testing.T) {
	m := newMaker()
	for _, pattern := range []string{
		`vercelToken = readVercelTokenFromStore`, `clientSecret = DEFAULT_OAUTH_CLIENT_SECRET_FOR_THE_APP`,
		`aws_cache_key: \h{40}`, `datadog_key_sha256 = \h{32}`, `apiKey: '\h{32}', indexName: 'docs'`,
		`NEXT_PUBLIC_MAPS_API_KEY=\w{40}`, `DD_API_KEY=\n\h{32}`, `STRIPE_API_KEY=pk_live_\w{24}`,
		`AccountKey=Eby8vdM02xNOcqFlqUwJ\S{66}==`,
	} {
		if text := m.sample(t, pattern); Find(text) != nil {
			t.Errorf("%q: %v", text, Find(text))
		}
	}
}

func TestJSONWebTokens(t *testing.T) {
	m := newMaker()
	encode := func(text string) string { return encoding.RawURLEncoding.EncodeToString([]byte(text)) }
	for claims, want := range map[string]int{
		`{"role":"service_role"}`: 1, `{"some":"payload"}`: 0,
		`{"iss":"supabase","role":"anon"}`: 0, `{"sub":"1234567890","admin":true}`: 0,
		fmt.Sprintf(`{"sub": "a", "exp": %d}`, time.Now().Unix()+3600): 1, fmt.Sprintf(`{"sub": "a", "exp": %d}`, time.Now().Unix()-3600): 0,
	} {
		if got := Find(encode(`{"alg":"HS256"}`) + "." + encode(claims) + m.sample(t, `\.\s{43}`)); len(got) != want {
			t.Errorf("%s: %v", claims, got)
		}
	}
}
