package number

import "math"

// Go's Pow, Exp and Log can be several digits off where C's are right to the
// last: math.Pow(1.0001, 1e5) is wrong in the twelfth, and math.Pow(27, 1.0/3)
// is not 3. These work with twice the precision and round once.

// Pow is x ^ y.
func Pow(x, y float64) float64 {
	const longestProduct = 1 << 20
	estimate := math.Pow(x, y)
	switch {
	case !isOrdinary(estimate) || !isOrdinary(x) || !isOrdinary(y):
		return estimate
	case y != math.Trunc(y) || math.Abs(y) > longestProduct:
		return math.Copysign(log(math.Abs(x)).times(pair{y, 0}).exp().high, estimate)
	}
	product, square := pair{1, 0}, pair{x, 0}
	for n := int(math.Abs(y)); n > 0; n >>= 1 {
		if n&1 == 1 {
			product = product.times(square)
		}
		square = square.times(square)
	}
	if y < 0 {
		return pair{1, 0}.over(product).high
	}
	return product.high
}

// Exp is e ^ x.
func Exp(x float64) float64 {
	if estimate := math.Exp(x); !isOrdinary(estimate) {
		return estimate
	}
	return pair{x, 0}.exp().high
}

// Log is the natural logarithm.
func Log(x float64) float64 {
	if x < 0 || !isOrdinary(x) {
		fraction, twos := math.Frexp(x) // on amd64, math.Log is wrong below 2^-1022
		return math.Log(fraction) + float64(twos)*math.Ln2
	}
	return log(x).high
}

// isOrdinary leaves out zero, NaN, and sizes at the very ends of a double's range.
func isOrdinary(f float64) bool { return math.Abs(f) > 0x1p-1022 && math.Abs(f) < 0x1.fp1023 }

// A pair is a number of about 106 bits: a double, and what it is off by.
// The conversions to float64 below keep the compiler from fusing operations.
type pair struct{ high, low float64 }

// sum adds two doubles exactly.
func sum(a, b float64) pair {
	high := a + b
	fromB := high - a
	return pair{high, (a - (high - fromB)) + (b - fromB)}
}

func (a pair) plus(b pair) pair {
	s := sum(a.high, b.high)
	return sum(s.high, s.low+a.low+b.low)
}

func (a pair) times(b pair) pair {
	high := float64(a.high * b.high)
	return sum(high, math.FMA(a.high, b.high, -high)+float64(a.high*b.low)+float64(a.low*b.high))
}

func (a pair) over(b pair) pair {
	quotient := a.high / b.high
	return sum(quotient, a.plus(b.times(pair{-quotient, 0})).high/b.high)
}

// exp takes out powers of two, sums the series for a small fraction of the
// rest, and squares that back up.
func (a pair) exp() pair {
	const halvings, terms = 8, 8
	twos := math.Round(a.high / math.Ln2)
	rest := a.plus(pair{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}.times(pair{-twos, 0})).times(pair{1.0 / (1 << halvings), 0})
	var excess pair // over 1, which keeps its small digits
	for n := float64(terms); n > 0; n-- {
		excess = excess.plus(pair{1, 0}).times(rest).over(pair{n, 0})
	}
	for range halvings {
		excess = excess.times(excess.plus(pair{2, 0}))
	}
	result := excess.plus(pair{1, 0})
	return pair{math.Ldexp(result.high, int(twos)), math.Ldexp(result.low, int(twos))}
}

// log improves math.Log by one step of Newton's method.
func log(x float64) pair {
	estimate := math.Log(x)
	return pair{-estimate, 0}.exp().times(pair{x, 0}).plus(pair{-1, 0}).plus(pair{estimate, 0})
}
