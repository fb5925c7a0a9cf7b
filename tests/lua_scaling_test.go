package tests

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
)

// BenchmarkScaling reports how many times longer each job takes on 200,000
// entries than on 20,000. Linear work gives 10, and the target is at most 15.
func BenchmarkScaling(b *testing.B) {
	const keyed = `local t = {}; for i = 1, n do t["k" .. i] = i end; `
	const listed = `local t = {}; for i = 1, n do t[i] = i * 7919 % 10007 end; `
	for _, job := range []struct{ name, source string }{
		{"pairs", keyed + `for _ in pairs(t) do end`},
		{"next", keyed + `local k = next(t); while k do k = next(t, k) end`},
		{"drain", keyed + `while next(t) do t[next(t)] = nil end`},
		{"drain_list", listed + `while next(t) do t[next(t)] = nil end`},
		{"sparse", `local t = {}; for i = 1, n do t[i * 1000] = i end`},
		{"backwards", `local t = {}; for i = n, 1, -1 do t[i] = i end`},
		{"insert", `local t = {}; for i = 1, n do table.insert(t, i) end`},
		{"concat", listed + `table.concat(t, ",")`},
		{"sort", listed + `table.sort(t)`},
		{"gmatch", `for _ in ("word "):rep(n):gmatch("%a+") do end`},
		{"gsub", `("word "):rep(n):gsub("%a+", "<%0>")`},
		{"closures", `local t = {}; for i = 1, n do t[i] = function() return i end end`},
		{"coroutines", `for _ = 1, n do coroutine.wrap(coroutine.yield)() end`},
	} {
		b.Run(job.name, func(b *testing.B) {
			small, large := math.Inf(1), math.Inf(1)
			for b.Loop() {
				small = min(small, jobMilliseconds(b, 20_000, job.source))
				large = min(large, jobMilliseconds(b, 200_000, job.source))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large, "ms/200k")
			b.ReportMetric(large/small, "ratio")
		})
	}
}

// jobMilliseconds is processor time, which other programs on the machine disturb less.
func jobMilliseconds(b *testing.B, entries int, source string) float64 {
	source = fmt.Sprintf("local n, start = %d, os.clock(); %s; print(os.clock() - start)", entries, source)
	got := runSource(b, source)
	seconds, err := strconv.ParseFloat(strings.TrimSpace(got.stdout), 64)
	if err != nil {
		b.Fatal(err, got.stderr)
	}
	return seconds * 1000
}
