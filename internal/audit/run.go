package audit

import "time"

// A Run writes the lines of one script, program or hook. A nil Run records nothing.
type Run struct {
	log *Log
	id  string
}

// A header opens every line.
type header struct {
	Event string    `json:"event"`
	Run   string    `json:"run"`
	Time  time.Time `json:"time"`
}

func (r *Run) header(event string) header { return header{event, r.id, time.Now().UTC()} }

// Start records the start of a run. After an error nothing should run, since it would leave no trace.
func (l *Log) Start(start Start) (*Run, error) {
	if l == nil {
		return nil, nil
	}
	r := &Run{log: l, id: l.newRunID()}
	return r, l.write(struct {
		header
		Start
	}{r.header("start"), start})
}

// Skip records that a hook did not run, and why. If the line is lost, closing the log says so.
func (l *Log) Skip(hook, event, reason string) {
	if l == nil {
		return
	}
	r := &Run{log: l, id: l.newRunID()}
	_ = l.write(struct {
		header
		Hook   string `json:"hook"`
		On     string `json:"on"`
		Reason string `json:"reason"`
	}{r.header("skip"), hook, event, reason})
}

// Call records a checked call. If the line is lost, closing the log says so.
func (r *Run) Call(call Call) {
	if r == nil {
		return
	}
	if call.Needs == nil {
		call.Needs = []Need{}
	}
	decision := "allowed"
	if call.Refused != nil {
		decision = "denied"
	}
	_ = r.log.write(struct {
		header
		Function string `json:"function"`
		At       string `json:"at"`
		Decision string `json:"decision"`
		Call
	}{r.header("call"), call.Function, call.At, decision, call})
}

// End records the end of the run. If the line is lost, closing the log says so.
func (r *Run) End(end End) {
	if r == nil {
		return
	}
	_ = r.log.write(struct {
		header
		End
	}{r.header("end"), end})
}
