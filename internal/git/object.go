package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"strconv"
	"strings"
)

// NewObjectHash starts the hash of an object of that type and size, with the
// algorithm of the repository that the object name like comes from.
func NewObjectHash(like, objectType string, size int64) hash.Hash {
	h := sha1.New()
	if len(like) == 2*sha256.Size {
		h = sha256.New()
	}
	_, _ = io.WriteString(h, objectType+" "+strconv.FormatInt(size, 10)+"\x00")
	return h
}

// objectName returns the name of an object, with the algorithm that NewObjectHash picks.
func objectName(like, objectType, content string) string {
	h := NewObjectHash(like, objectType, int64(len(content)))
	_, _ = io.WriteString(h, content)
	return hex.EncodeToString(h.Sum(nil))
}

func isObjectName(word string) bool { return strings.Trim(word, "0123456789abcdef") == "" }

// isNone reports whether a name is git's name for no object, which is all zeros.
func isNone(object string) bool { return strings.Trim(object, "0") == "" }
