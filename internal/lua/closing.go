package lua

import "airsl/ceilings"

// The lowering tells a thread when a <close> variable opens, and how many of
// them each exit from a block leaves. After an error, protect closes the rest.

// closable is an open <close> variable, and the block that it was declared in.
type closable struct {
	value Value
	scope any
	meter *ceilings.Meter
}

func (t *Thread) openVariable(v Value, name string) {
	if v.Truthy() && t.Metamethod(v, "__close").IsNil() {
		t.Errorf("variable '%s' got a non-closable value", name)
	}
	t.toClose = append(t.toClose, closable{v, t.Scope, t.meter})
}

// closeVariable closes the newest open variable, giving it the error's value.
func (t *Thread) closeVariable(errValue Value) {
	last := len(t.toClose) - 1
	open := t.toClose[last]
	t.toClose[last], t.toClose = closable{}, t.toClose[:last]
	if !open.value.Truthy() {
		return
	}
	closeIt := func() { t.Call1(t.Metamethod(open.value, "__close"), open.value, errValue) }
	if open.meter == t.meter {
		closeIt()
	} else { // a coroutine is being closed that had yielded inside a block
		t.Block(open.scope, open.meter, closeIt)
	}
}

// closeDownTo closes all but count variables. An error in one replaces err,
// after inspect has seen it.
func (t *Thread) closeDownTo(count int, err *Error, inspect func(*Error)) *Error {
	for len(t.toClose) > count {
		errValue := Nil
		if err != nil {
			errValue = err.Value
		}
		if again := t.protect(func() { t.closeVariable(errValue) }, inspect); again != nil {
			err = again
		}
	}
	return err
}
