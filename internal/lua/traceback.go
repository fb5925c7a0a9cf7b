package lua

import "strconv"

// A long traceback keeps this many calls from each end.
const tracebackEnds = 10

// recordTraceback notes the open Lua calls in err, unless it has them already.
func (t *Thread) recordTraceback(err *Error) {
	if err.Traceback != nil {
		return
	}
	var frames []*callInfo
	for frame := t.callInfo; frame != nil; frame = frame.previous {
		if t.closureOf(frame) != nil {
			frames = append(frames, frame)
		}
	}
	for i, frame := range frames {
		switch skipped := len(frames) - 2*tracebackEnds; {
		case i < tracebackEnds || i >= tracebackEnds+skipped:
			err.Traceback = append(err.Traceback, t.positionOf(frame)+"in "+t.describeFunction(frame))
		case i == tracebackEnds:
			err.Traceback = append(err.Traceback, "... ("+strconv.Itoa(skipped)+" more calls)")
		}
	}
}

func (t *Thread) describeFunction(frame *callInfo) string {
	p := t.closureOf(frame).prototype
	if p.lineDefined == mainChunkLine {
		return "main chunk"
	}
	switch site := t.callSite(frame); site.kind {
	case "":
		return "function <" + p.position(p.lineDefined) + ">"
	case "global":
		return "function '" + site.name + "'"
	default:
		return site.kind + " '" + site.name + "'"
	}
}
