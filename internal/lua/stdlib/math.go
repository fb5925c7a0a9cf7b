package stdlib

import (
	"math"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

func (l *library) openMath() {
	table := l.module("math", []function{
		{"math.abs", unary(math.Abs)},
		{"math.acos", unary(math.Acos)},
		{"math.asin", unary(math.Asin)},
		{"math.atan", mathAtan},
		{"math.ceil", unary(func(x float64) float64 { return unsignedZero(math.Ceil(x)) })},
		{"math.cos", unary(math.Cos)},
		{"math.deg", unary(func(x float64) float64 { return x * (180 / math.Pi) })},
		{"math.exp", unary(number.Exp)},
		{"math.floor", unary(func(x float64) float64 { return unsignedZero(math.Floor(x)) })},
		{"math.fmod", mathFmod},
		{"math.log", mathLog},
		{"math.max", mathMax},
		{"math.min", mathMin},
		{"math.modf", mathModf},
		{"math.rad", unary(func(x float64) float64 { return x * (math.Pi / 180) })},
		{"math.random", l.random},
		{"math.randomseed", l.randomSeed},
		{"math.sin", unary(math.Sin)},
		{"math.sqrt", unary(math.Sqrt)},
		{"math.tan", unary(math.Tan)},
		{"math.tointeger", mathToInteger},
		{"math.type", mathType},
		{"math.ult", mathUlt},

		// A stock build of 5.4 still has these, and code that finds "Lua 5.2" in _VERSION expects them.
		{"math.atan2", mathAtan},
		{"math.cosh", unary(math.Cosh)},
		{"math.frexp", mathFrexp},
		{"math.ldexp", mathLdexp},
		{"math.log10", unary(log10)},
		{"math.pow", mathPow},
		{"math.sinh", unary(math.Sinh)},
		{"math.tanh", unary(math.Tanh)},
	})
	table.SetField("huge", lua.Number(math.Inf(1)))
	table.SetField("pi", lua.Number(math.Pi))
	table.SetField("maxinteger", lua.Number(number.MaxInteger))
	table.SetField("mininteger", lua.Number(-number.MaxInteger))
}

func unary(f func(float64) float64) lua.Func {
	return func(c lua.Call) int { return c.Return(lua.Number(f(c.CheckNumber(1)))) }
}

// unsignedZero turns -0 into 0, since zero is an integer and those have no such sign.
func unsignedZero(f float64) float64 {
	if f == 0 {
		return 0
	}
	return f
}

func mathAtan(c lua.Call) int {
	y, x := c.CheckNumber(1), 1.0
	if !c.Arg(2).IsNil() {
		x = c.CheckNumber(2)
	}
	return c.Return(lua.Number(math.Atan2(y, x)))
}

func mathFmod(c lua.Call) int {
	y, x := c.CheckNumber(2), c.CheckNumber(1)
	if !number.IsInteger(x) || !number.IsInteger(y) {
		return c.Return(lua.Number(math.Mod(x, y)))
	}
	if y == 0 {
		c.ArgError(2, "zero")
	}
	return c.Return(lua.Int(int64(x) % int64(y)))
}

func mathLog(c lua.Call) int {
	x := c.CheckNumber(1)
	if c.Arg(2).IsNil() {
		return c.Return(lua.Number(number.Log(x)))
	}
	switch base := c.CheckNumber(2); base {
	case 2:
		return c.Return(lua.Number(math.Log2(x)))
	case 10:
		return c.Return(lua.Number(log10(x)))
	default:
		return c.Return(lua.Number(number.Log(x) / number.Log(base)))
	}
}

// log10 is exact at the powers of ten, where scripts count digits with it. Go's is not.
func log10(x float64) float64 {
	log := math.Log10(x)
	if whole := math.Round(log); math.Abs(whole) <= 308 && math.Pow10(int(whole)) == x {
		return whole
	}
	return log
}

func mathMax(c lua.Call) int { return extreme(c, c.Less) }

func mathMin(c lua.Call) int { return extreme(c, func(a, b lua.Value) bool { return c.Less(b, a) }) }

func extreme(c lua.Call, losesTo func(a, b lua.Value) bool) int {
	best := c.CheckAny(1)
	c.Charge(len(c.Args))
	for _, v := range c.Args[1:] {
		if losesTo(best, v) {
			best = v
		}
	}
	return c.Return(best)
}

func mathModf(c lua.Call) int {
	x := c.CheckNumber(1)
	whole, fraction := math.Trunc(x), 0.0
	if whole != x {
		fraction = x - whole
	}
	return c.Return(lua.Number(unsignedZero(whole)), lua.Number(fraction))
}

func mathToInteger(c lua.Call) int {
	f, isNumber := c.CheckAny(1).ToNumber()
	if n, whole := number.ToInt(f); isNumber && whole {
		return c.Return(lua.Int(n))
	}
	return c.Return(lua.Nil)
}

func mathType(c lua.Call) int {
	switch f, isNumber := c.CheckAny(1).AsNumber(); {
	case !isNumber:
		return c.Return(lua.Nil)
	case number.IsInteger(f):
		return c.Return(lua.String("integer"))
	}
	return c.Return(lua.String("float"))
}

func mathUlt(c lua.Call) int { return c.Return(lua.Bool(uint(c.CheckInt(1)) < uint(c.CheckInt(2)))) }

func mathFrexp(c lua.Call) int {
	fraction, exponent := math.Frexp(c.CheckNumber(1))
	return c.Return(lua.Number(fraction), lua.Int(exponent))
}

func mathLdexp(c lua.Call) int {
	return c.Return(lua.Number(math.Ldexp(c.CheckNumber(1), int(int32(c.CheckInt(2))))))
}

func mathPow(c lua.Call) int {
	return c.Return(lua.Number(number.Pow(c.CheckNumber(1), c.CheckNumber(2))))
}
