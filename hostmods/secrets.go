package hostmods

import (
	"airsl/internal/lib/secrets"
	"airsl/internal/lua"
)

var secretsModule = Module{
	Name: "secrets",
	Doc: "Finds credentials: the tokens of well-known services, private keys, passwords in URLs, and random values under the name of a secret. " +
		"A placeholder is not a secret, and neither is a key's header with no key. The text can be binary or UTF-16.",
	Funcs: []Func{
		{
			Name:   "find",
			Doc:    "Returns the secrets in the text, in order.",
			Params: textParams, Result: secretList, Run: secretsFind,
		},
		{
			Name:   "find_private_keys",
			Doc:    "Is `find` for PEM, OpenSSH, SSH2, PuTTY, PGP and age keys alone, and faster.",
			Params: textParams, Result: secretList, Run: secretsFindPrivateKeys,
		},
		{
			Name:   "is_credential_path",
			Doc:    "Returns whether a path is named as credentials are, such as `.env` or anything in `.ssh`. It reads nothing.",
			Params: []Param{{Name: "path", Type: stringType}}, Result: booleanType, Run: secretsIsCredentialPath,
		},
		{
			Name:   "redact",
			Doc:    "Returns the text with a note in place of each secret, such as `[redacted: a GitHub token]`.",
			Params: textParams, Result: stringType, Run: secretsRedact,
		},
	},
}

var secretList = &Type{Shape: ShapeList, Elem: &Type{Shape: ShapeRecord, Name: "Secret", Fields: []Param{
	{Name: "what", Type: stringType, Doc: "such as `a GitHub token`"},
	{Name: "line", Type: integerType, Doc: "where it starts"},
	{Name: "start", Type: integerType, Doc: "`text:sub(start, stop)` is the secret"},
	{Name: "stop", Type: integerType},
	{Name: "guess", Type: booleanType, Doc: "it has no known format, and is only a random value under the name of a secret"},
}}}

func secretsIn(c *Call, find func(string) []secrets.Finding) []secrets.Finding {
	text := c.String(1)
	c.ChargeBytes(len(text))
	if secrets.MayBeWide(text) {
		c.Reserve(len(text))
	}
	return find(text)
}

func secretsFind(c *Call) (lua.Value, error) {
	return secretRecords(c, secretsIn(c, secrets.Find)), nil
}

func secretsFindPrivateKeys(c *Call) (lua.Value, error) {
	return secretRecords(c, secretsIn(c, secrets.FindPrivateKeys)), nil
}

func secretRecords(c *Call, found []secrets.Finding) lua.Value {
	c.Reserve(len(found) * recordSize)
	list := lua.NewTable(len(found), 0)
	for _, f := range found {
		list.Append(tableFields{
			"what": lua.String(f.What), "line": lua.Int(f.Line), "start": lua.Int(f.Start + 1), "stop": lua.Int(f.End),
			"guess": lua.Bool(f.IsGuess),
		}.value())
	}
	return list.Value()
}

func secretsIsCredentialPath(c *Call) (lua.Value, error) {
	path := c.String(1)
	c.ChargeBytes(len(path))
	return lua.Bool(secrets.IsCredentialPath(path)), nil
}

func secretsRedact(c *Call) (lua.Value, error) {
	text := c.String(1)
	out := c.NewBuffer()
	secrets.Redact(text, secretsIn(c, secrets.Find), out.Add)
	return out.Value(), nil
}
