package secrets

import (
	"path"
	"slices"
	"strings"
)

// IsCredentialPath reports whether a path is that of credentials, by its last name or a folder's.
func IsCredentialPath(file string) bool {
	names := strings.Split(strings.ToLower(file), "/")
	isInFolder := slices.ContainsFunc(names, func(name string) bool { return IsCredentialName(name, true) })
	return isInFolder || IsCredentialName(names[len(names)-1], false)
}

// IsCredentialName reports whether a name in lower case is one under which people keep credentials.
func IsCredentialName(name string, isFolder bool) bool {
	if isFolder {
		return slices.Contains([]string{".ssh", ".aws", ".gnupg", ".kube", ".azure", ".password-store"}, name)
	}
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	switch extension {
	case ".example", ".sample", ".template", ".dist", ".defaults", ".pub":
		return false
	case ".env":
		return stem != "example" && stem != "sample"
	case ".pem":
		return !isCertificate(stem)
	case ".key", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".kdbx", ".tfstate":
		return true
	}
	switch name {
	case ".envrc", ".dev.vars", ".netrc", ".pgpass", ".git-credentials", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519",
		"credentials.json", "secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml":
		return true
	}
	isAccount := strings.HasPrefix(name, "service-account") || strings.HasPrefix(name, "service_account")
	return strings.HasPrefix(name, ".env.") || isAccount && extension == ".json"
}

func isCertificate(stem string) bool {
	isUsual := slices.Contains([]string{"cert", "fullchain", "chain", "ca", "cacert"}, stem)
	saysSo := strings.HasPrefix(stem, "ca-") || strings.HasSuffix(stem, "-cert") || strings.Contains(stem, "public")
	return isUsual || saysSo
}
