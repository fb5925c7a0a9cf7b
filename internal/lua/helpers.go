package lua

import (
	"slices"
	"strconv"
	"strings"

	"airsl/internal/lua/lower"
)

// helpers holds the functions that lowered code calls; see lower.Helper.
var helpers [lower.HelperCount]Value

func init() { // error messages look at helpers, so it can't be initialised in place
	for h, fn := range [lower.HelperCount]Func{
		lower.Closure:   freshClosure,
		lower.Store:     store,
		lower.Concat:    concat,
		lower.Operate:   operate,
		lower.ForLimit:  func(c Call) int { return c.Return(c.forNumber(1, "limit")) },
		lower.ForRange:  forRange,
		lower.ForValues: forValues,
		lower.Open:      openVariable,
		lower.Close:     closeVariables,
		lower.AnyKey:    cheaperNext,
		lower.Sized:     chargeItems,
		lower.Renumber:  renumber,
		lower.Shed:      shedVarargs,
		lower.Rest:      func(c Call) int { return max(0, len(c.Args)-1-c.CheckInt(1)) },
	} {
		helpers[h] = NewFunction("", fn)
	}
}

// isHelperFrame reports whether frame is a call that 5.4 would not have made.
func (t *Thread) isHelperFrame(frame *callInfo) bool {
	fn := t.stack[frame.function]
	return fn == forwardNewIndex || fn == forwardCall || slices.Contains(helpers[:], fn)
}

// freshClosure empties go-lua's closure cache, which would hand this closure out
// again for other variables, and prunes its list of open upvalues.
func freshClosure(c Call) int {
	closure, _ := unbox[luaClosure](luaClosureType, c.Args[0])
	closure.prototype.cache = nil
	c.Charge(c.closeUpValues(len(c.stack)) / upValuesPerInstruction)
	return 1
}

// shedVarargs moves its caller's registers down over that function's "...", which
// it has done with. go-lua panics on a tail call that ends up below the registers.
func shedVarargs(c Call) int {
	own, caller := c.callInfo, c.callInfo.previous
	from, to := caller.top-len(caller.frame), caller.function+1
	if shift := from - to; shift > 0 {
		c.Charge(c.closeUpValues(from) / upValuesPerInstruction)
		copy(c.stack[to:], c.stack[from:c.top])
		c.top, own.function, own.top, caller.top = c.top-shift, own.function-shift, own.top-shift, caller.top-shift
		caller.frame = c.stack[to:caller.top]
	}
	return len(c.Args)
}

func store(c Call) int {
	object, key, v := c.Args[0], c.Args[1], c.Args[2]
	switch table, isTable := object.AsTable(); {
	case isTable && table.metaTable == nil:
		c.RawSet(table, key, v)
	case !isTable && c.Metamethod(object, "__newindex").IsNil():
		c.operandError("index", object, c.argumentName(1))
	default:
		c.SetIndex(object, key, v)
	}
	return 0
}

func (c Call) forNumber(n int, role string) Value {
	if c.Args[n-1].Type() == TypeNumber {
		return c.Args[n-1]
	}
	f, ok := c.Args[n-1].ToNumber()
	if !ok {
		c.Errorf("bad 'for' %s (number expected, got %s)", role, c.Args[n-1].TypeName())
	}
	return Number(f)
}

func forRange(c Call) int {
	limit, step, start := c.forNumber(2, "limit"), c.forNumber(3, "step"), c.forNumber(1, "initial value")
	if step == Int(0) {
		c.Errorf("'for' step is zero")
	}
	return c.Return(start, limit, step)
}

func forValues(c Call) int {
	c.openVariable(c.Arg(4), "(for state)")
	return c.Return(c.Arg(1), c.Arg(2), c.Arg(3))
}

func openVariable(c Call) int {
	c.openVariable(c.Args[0], c.CheckString(2))
	return 0
}

func closeVariables(c Call) int {
	for range c.CheckInt(1) {
		c.closeVariable(Nil)
	}
	return len(c.Args) - 1
}

func cheaperNext(c Call) int {
	if c.Args[0] == Next {
		return c.Return(anyKey)
	}
	return 1
}

// chargeItems meters {...}, which can allocate megabytes in one instruction.
func chargeItems(c Call) int {
	c.Reserve(len(c.CheckTable(1).array) * ValueSize)
	return 1
}

func renumber(c Call) int {
	table := c.CheckTable(1)
	for key, v := range table.All() {
		name, _ := key.AsString()
		numeral, disguised := strings.CutPrefix(name, lower.NumberKey)
		if f, err := strconv.ParseFloat(numeral, 64); disguised && err == nil {
			table.Set(key, Nil)
			if table.Get(Number(f)).IsNil() { // a list item wins, as in Lua
				c.RawSet(table, Number(f), v)
			}
		}
	}
	return 1
}
