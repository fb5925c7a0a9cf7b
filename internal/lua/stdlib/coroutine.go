package stdlib

import "airsl/internal/lua"

func (l *library) openCoroutine() {
	l.module("coroutine", []function{
		{"coroutine.close", coroutineClose},
		{"coroutine.create", coroutineCreate},
		{"coroutine.isyieldable", coroutineIsYieldable},
		{"coroutine.resume", coroutineResume},
		{"coroutine.running", coroutineRunning},
		{"coroutine.status", coroutineStatus},
		{"coroutine.wrap", coroutineWrap},
		{"coroutine.yield", coroutineYield},
	})
}

func checkCoroutine(c lua.Call) *lua.Coroutine {
	co, ok := c.Arg(1).AsCoroutine()
	if !ok {
		c.TypeError(1, "thread")
	}
	return co
}

func coroutineCreate(c lua.Call) int { return c.Return(c.NewCoroutine(c.CheckFunction(1)).Value()) }

func coroutineResume(c lua.Call) int {
	results, err := c.Resume(checkCoroutine(c), argsFrom(c, 2)...)
	return returnStatus(c, results, err)
}

func coroutineYield(c lua.Call) int { return c.Return(c.Yield(c.Args...)...) }

func coroutineClose(c lua.Call) int { return returnStatus(c, nil, c.CloseCoroutine(checkCoroutine(c))) }

func coroutineStatus(c lua.Call) int { return c.Return(lua.String(string(checkCoroutine(c).Status()))) }

func coroutineRunning(c lua.Call) int {
	co := c.Coroutine()
	return c.Return(co.Value(), lua.Bool(co.IsMain()))
}

func coroutineIsYieldable(c lua.Call) int {
	co := c.Coroutine()
	if len(c.Args) > 0 {
		co = checkCoroutine(c)
	}
	return c.Return(lua.Bool(!co.IsMain()))
}

func coroutineWrap(c lua.Call) int {
	co := c.NewCoroutine(c.CheckFunction(1))
	return c.Return(lua.NewFunction("?", func(c lua.Call) int {
		results, err := c.Resume(co, c.Args...)
		if err == nil {
			return c.Return(results...)
		}
		if co.Status() == lua.Dead {
			if closing := c.CloseCoroutine(co); closing != nil {
				err = closing
			}
		}
		if message, ok := err.Value.AsString(); ok {
			err.Value = prefixed(c, c.Where(1), message)
		}
		c.Rethrow(err)
		return 0
	}))
}
