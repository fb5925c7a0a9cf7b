package worker

import "fmt"

// maxOutput is how much of each end of a hook's output is kept.
const maxOutput = 512 << 10

// An Output collects what a hook prints. Past a limit it keeps the start and the end,
// where tools put their first error and their summary.
type Output struct {
	head, tail []byte
	total      int64
}

func (o *Output) Write(p []byte) (int, error) {
	o.total += int64(len(p))
	fits := min(len(p), maxOutput-len(o.head))
	o.head = append(o.head, p[:fits]...)
	o.tail = append(o.tail, p[max(fits, len(p)-maxOutput):]...)
	if len(o.tail) > 2*maxOutput {
		o.tail = o.tail[:copy(o.tail, o.tail[len(o.tail)-maxOutput:])]
	}
	return len(p), nil
}

func (o *Output) String() string {
	tail := o.tail[max(len(o.tail)-maxOutput, 0):]
	if lost := o.total - int64(len(o.head)+len(tail)); lost > 0 {
		return fmt.Sprintf("%s\n[%d bytes left out]\n%s", o.head, lost, tail)
	}
	return string(o.head) + string(tail)
}
