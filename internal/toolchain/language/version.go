package language

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"airsl/internal/term"
)

// A version is the numbers in a text such as "go1.22.3".
type version []int

func versionOf(text string) version {
	var v version
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		number, _ := strconv.Atoi(digits) // too large a one is as large as any
		v = append(v, number)
	}
	return v
}

// cut returns the first n numbers of v.
func (v version) cut(n int) version { return v[:min(n, len(v))] }

func (v version) String() string {
	numbers := make([]string, len(v))
	for i, number := range v {
		numbers[i] = strconv.Itoa(number)
	}
	return strings.Join(numbers, ".")
}

func newestFirst(a, b string) int { return slices.Compare(versionOf(b), versionOf(a)) }

// A wish is a parsed language_version.
type wish struct {
	program string // such as "pypy", or "" if it names none
	limits  []limit
	path    string // of the one interpreter that will do, or ""
}

// A limit is a comparison such as ">=3.10". Numbers that it leaves out match any.
type limit struct {
	operator string
	version  version
}

// CheckVersion returns an error for a language_version that no interpreter could match.
func CheckVersion(text string) error {
	_, err := parseWish(text)
	return err
}

// parseWish reads pre-commit's forms, such as "python3.12" and "22.1.0", and prek's ranges.
func parseWish(text string) (wish, error) {
	isAny := slices.Contains([]string{"", "default", "system", "latest", "lts"}, text) || strings.HasPrefix(text, "lts/")
	if isAny {
		return wish{}, nil
	}
	var w wish
	ranges := text[strings.LastIndexByte(text, '/')+1:]
	if ranges != text {
		w.path = text
	}
	for _, program := range [...]string{"python", "pypy", "node", "go", "v"} {
		if rest, ok := strings.CutPrefix(ranges, program); ok {
			w.program, ranges = program, strings.TrimPrefix(rest, "@")
			break
		}
	}
	for part := range strings.FieldsFuncSeq(ranges, func(r rune) bool { return r == ',' }) {
		part = strings.ReplaceAll(part, " ", "")
		numbers := strings.TrimLeft(part, "<>=")
		l := limit{operator: cmp.Or(strings.TrimSuffix(part, numbers), "="), version: versionOf(numbers)}
		isOperator := slices.Contains([]string{"=", "==", "<", "<=", ">", ">="}, l.operator)
		if !isOperator || numbers == "" || l.version.String() != numbers {
			return wish{}, fmt.Errorf(`language_version %s is no version; write one such as "3.12" or ">=3.10"`, term.Show(text))
		}
		w.limits = append(w.limits, l)
	}
	return w, nil
}

func (w wish) accepts(v version) bool {
	return !slices.ContainsFunc(w.limits, func(l limit) bool { return !l.accepts(v) })
}

func (l limit) accepts(v version) bool {
	switch order := slices.Compare(v.cut(len(l.version)), l.version); {
	case order < 0:
		return strings.Contains(l.operator, "<")
	case order > 0:
		return strings.Contains(l.operator, ">")
	}
	return strings.Contains(l.operator, "=")
}
