package hosts

// AnswerWithNotice is Answer, with a sentence for the user. Where the agent has no way to
// show one, the model is told. An empty notice adds nothing.
func (x *Exchange) AnswerWithNotice(v Verdict, notice string) Reply {
	if notice == "" {
		return x.Answer(v)
	}
	s := x.speaker()
	if !s.host.agent().showsMessages() {
		return x.Answer(Merge(v, Verdict{Decision: Inform, Text: notice}))
	}
	return x.Answer(v).plus(s.fill(systemMessage, quote(notice)))
}

// showsMessages reports whether an agent knows the form systemMessage. Those that do take it on every event.
func (a *agent) showsMessages() bool {
	for _, c := range a.events {
		if c.inform == systemMessage {
			return true
		}
	}
	return false
}
