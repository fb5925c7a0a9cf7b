package secrets

import "testing"

func TestIsCredentialPath(t *testing.T) {
	for file, want := range map[string]bool{
		".env": true, "app/.ENV.local": true, "tls/server.pem": true, "home/.ssh": true, ".aws/sso/token": true, "service-account-1.json": true,
		".env.example": false, "tls/fullchain.pem": false, "id_rsa.pub": false, ".env/bin/python": false, "docs/secrets.md": false,
	} {
		if got := IsCredentialPath(file); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}
