package hostmods

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"strings"

	"airsl/grants"
	"airsl/internal/lua"
)

var hashModule = Module{
	Name: "hash",
	Doc:  "Digests, in lower-case hex.",
	Funcs: []Func{
		{
			Name: "hash_file",
			Doc:  "Returns the digest of a file of any size.",
			Params: []Param{
				{Name: "path", Type: stringType, Needs: grants.Read},
				{Name: "algorithm", Type: &Type{Shape: ShapeString, OneOf: []string{"sha256", "sha1"}}, Optional: true, Doc: "SHA-256 by default"},
			},
			Result: stringType, Run: hashFile,
		},
		{Name: "hex", Doc: "Returns two hex digits for each byte.", Params: bytesParams, Result: stringType, Run: hashHex},
		{Name: "sha1", Doc: "Returns the SHA-1 digest, which is no defence against forgery.", Params: bytesParams, Result: stringType, Run: hashSHA1},
		{Name: "sha256", Doc: "Returns the SHA-256 digest.", Params: bytesParams, Result: stringType, Run: hashSHA256},
	},
}

var bytesParams = []Param{{Name: "bytes", Type: stringType}}

func hashHex(c *Call) (lua.Value, error) {
	data, digits := c.String(1), c.NewBuffer()
	digits.Grow(hex.EncodedLen(len(data)))
	// Hiding the reader's WriteTo makes the copy go in pieces.
	_, err := io.Copy(hex.NewEncoder(&digits), io.LimitReader(strings.NewReader(data), int64(len(data))))
	return digits.Value(), err
}

func hashSHA1(c *Call) (lua.Value, error) {
	return digestOf(c, sha1.New(), strings.NewReader(c.String(1)))
}
func hashSHA256(c *Call) (lua.Value, error) {
	return digestOf(c, sha256.New(), strings.NewReader(c.String(1)))
}

func hashFile(c *Call) (lua.Value, error) {
	file, err := c.disk().Open(c.String(1))
	if err != nil {
		return lua.Nil, err
	}
	defer file.Close()
	if c.String(2) == "sha1" {
		return digestOf(c, sha1.New(), file)
	}
	return digestOf(c, sha256.New(), file)
}

// hashBuffer is what a session's digests read through.
type hashBuffer [32 << 10]byte

// digestOf reads source in pieces, so that its size takes no memory and the
// meter can stop it.
func digestOf(c *Call, digest hash.Hash, source io.Reader) (lua.Value, error) {
	buffer := stateOf[hashBuffer](c.Session)
	for {
		n, err := source.Read(buffer[:])
		c.ChargeBytes(n)
		digest.Write(buffer[:n])
		if errors.Is(err, io.EOF) {
			return lua.String(hex.EncodeToString(digest.Sum(buffer[:0]))), nil
		} else if err != nil {
			return lua.Nil, err
		}
	}
}
