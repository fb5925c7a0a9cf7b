package term

// DidYouMean returns `; did you mean "x"?` for the candidate that is nearest to
// a mistyped word, or "" if none is near.
func DidYouMean(word string, candidates []string) string {
	if nearest, ok := Nearest(word, candidates); ok {
		return `; did you mean "` + nearest + `"?`
	}
	return ""
}

// Nearest returns the first candidate that the fewest slips turn word into.
func Nearest(word string, candidates []string) (nearest string, ok bool) {
	fewest := min(len(word)/3, 2) + 1
	for _, candidate := range candidates {
		if len(word) >= len(candidate)+fewest {
			continue
		}
		if n := slips(word, candidate); n < fewest {
			nearest, fewest, ok = candidate, n, true
		}
	}
	return nearest, ok
}

// slips counts the bytes added, dropped, changed or swapped between a and b.
func slips(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			if i == 0 || j == 0 {
				rows[i][j] = i + j
				continue
			}
			change := rows[i-1][j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			rows[i][j] = min(change, rows[i-1][j]+1, rows[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				rows[i][j] = min(rows[i][j], rows[i-2][j-2]+1)
			}
		}
	}
	return rows[len(a)][len(b)]
}
