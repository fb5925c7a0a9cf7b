package lua

// The lowering tells a thread when a <close> variable opens, and how many of
// them each exit from a block leaves. After an error, protect closes the rest.

func (t *Thread) openVariable(v Value, name string) {
	if v.Truthy() && t.Metamethod(v, "__close").IsNil() {
		t.Errorf("variable '%s' got a non-closable value", name)
	}
	t.toClose = append(t.toClose, v)
}

// closeVariable closes the newest open variable, giving it the error's value.
func (t *Thread) closeVariable(errValue Value) {
	last := len(t.toClose) - 1
	v := t.toClose[last]
	t.toClose[last], t.toClose = Nil, t.toClose[:last]
	if v.Truthy() {
		t.Call1(t.Metamethod(v, "__close"), v, errValue)
	}
}

// closeDownTo closes all but count variables. An error in one replaces err.
func (t *Thread) closeDownTo(count int, err *Error) *Error {
	for len(t.toClose) > count {
		errValue := Nil
		if err != nil {
			errValue = err.Value
		}
		if again := t.Try(func() { t.closeVariable(errValue) }); again != nil {
			err = again
		}
	}
	return err
}
