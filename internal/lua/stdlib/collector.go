package stdlib

import (
	"runtime/metrics"

	"airsl/internal/lua"
)

// collectionCost is the instructions that collecting an empty heap is worth.
const collectionCost = 20_000

// collector remembers what a script has asked of the collector, only to
// report it back. Go's collector serves the whole process and is not retuned.
type collector struct {
	stopped           bool
	mode              string
	pause, multiplier int
}

func defaultCollector() collector { return collector{mode: "incremental", pause: 200, multiplier: 100} }

func (l *library) collectGarbage(c lua.Call) int {
	state, result := &l.collector, lua.Int(0)
	switch option := checkOption(c, 1, "collect", "collect", "count", "step", "stop", "restart",
		"isrunning", "incremental", "generational", "setpause", "setstepmul"); option {
	case "collect", "step":
		c.Charge(collectionCost)
		c.ChargeBytes(heapBytes())
		c.Engine().Collect()
		if option == "step" {
			result = lua.Bool(true)
		}
	case "count":
		l.refuseIfDeterministic(c, `collectgarbage("count")`)
		result = lua.Number(float64(heapBytes()) / 1024)
	case "stop", "restart":
		state.stopped = option == "stop"
	case "isrunning":
		result = lua.Bool(!state.stopped)
	case "incremental", "generational":
		result, state.mode = lua.String(state.mode), option
	case "setpause":
		result, state.pause = lua.Int(state.pause), c.OptInt(2, 0)
	case "setstepmul":
		result, state.multiplier = lua.Int(state.multiplier), c.OptInt(2, 0)
	}
	return c.Return(result)
}

func heapBytes() int {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
