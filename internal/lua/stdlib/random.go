package stdlib

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

// generator is xoshiro256**, seeded and used as in 5.4, so that a seed gives
// the same numbers in both. It is all zeros until it is seeded.
type generator [4]uint64

func (g *generator) seed(first, second int64) {
	*g = generator{uint64(first), 0xff, uint64(second), 0}
	for range 16 {
		g.next()
	}
}

func (g *generator) next() uint64 {
	result, shifted := bits.RotateLeft64(g[1]*5, 7)*9, g[1]<<17
	g[2] ^= g[0]
	g[3] ^= g[1]
	g[1] ^= g[2]
	g[0] ^= g[3]
	g[2] ^= shifted
	g[3] = bits.RotateLeft64(g[3], 45)
	return result
}

// upTo narrows a draw to the range 0 to limit without bias, drawing again if it must.
func (g *generator) upTo(limit, draw uint64) uint64 {
	mask := uint64(1)<<bits.Len64(limit) - 1
	for draw&mask > limit {
		draw = g.next()
	}
	return draw & mask
}

func freshSeed() (first, second int64) {
	return rand.Int64N(number.MaxInteger), rand.Int64N(number.MaxInteger)
}

func (l *library) random(c lua.Call) int {
	if l.generator == (generator{}) {
		if l.Deterministic {
			l.generator.seed(0, 0)
		} else {
			l.generator.seed(freshSeed())
		}
	}
	const spareBits = 64 - 53 // that a double has no room for
	draw, low, high := l.generator.next(), 1, 0
	switch len(c.Args) {
	case 0:
		return c.Return(lua.Number(float64(draw>>spareBits) / number.MaxInteger))
	case 1:
		high = c.CheckInt(1)
		if high == 0 {
			return c.Return(lua.Int(int64(draw) >> spareBits))
		}
	case 2:
		low, high = c.CheckInt(1), c.CheckInt(2)
	default:
		c.Errorf("wrong number of arguments")
	}
	if low > high {
		c.ArgError(1, "interval is empty")
	}
	return c.Return(lua.Int(low + int(l.generator.upTo(uint64(high-low), draw))))
}

func (l *library) randomSeed(c lua.Call) int {
	var first, second int64
	if len(c.Args) == 0 {
		l.refuseIfDeterministic(c, "math.randomseed without a seed")
		first, second = freshSeed()
	} else {
		var fits bool
		if first, fits = number.ToInt(math.Floor(c.CheckNumber(1))); !fits {
			c.ArgError(1, "number has no integer representation")
		}
		second = int64(c.OptInt(2, 0))
	}
	l.generator.seed(first, second)
	return c.Return(lua.Int(first), lua.Int(second))
}
