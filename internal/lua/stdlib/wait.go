package stdlib

import (
	"context"
	"io"

	"airsl/internal/lua"
)

// systemCallCost is the instructions that a read or a write is worth.
const systemCallCost = 20

// await runs an operation that may block, and stops the script if its time is
// up first. The operation is then left behind, so it must not touch the engine.
func await[T any](t *lua.Thread, operation func() (T, error)) (T, error) {
	t.Charge(systemCallCost)
	ctx := t.Context()
	if _, timed := ctx.Deadline(); !timed {
		return operation()
	}
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := operation()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		t.Settle()
		t.Halt(context.Cause(ctx))
		panic("unreachable")
	}
}

func write(t *lua.Thread, w io.Writer, text string) error {
	_, err := await(t, func() (int, error) { return io.WriteString(w, text) })
	return err
}
