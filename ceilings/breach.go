package ceilings

import "fmt"

// Ceiling names one of the three limits.
type Ceiling string

// The three ceilings.
const (
	Memory       Ceiling = "memory"
	Instructions Ceiling = "instruction"
	Time         Ceiling = "time"
)

// Breach reports that a script reached a ceiling.
type Breach struct {
	Ceiling Ceiling
	// Meter is the meter whose limit was reached.
	Meter *Meter
	// Refused is the size of an allocation that was turned down beforehand,
	// which a script can recover from. It is zero for a final breach.
	Refused int
}

// Error names the ceiling, its value and what would raise it.
func (b *Breach) Error() string {
	if b.Ceiling == Memory && b.Meter.limits.Memory == 0 {
		return fmt.Sprintf("not enough memory for a request for %d bytes", b.Refused)
	}
	var value fmt.Stringer
	var flag, option string
	switch limits := b.Meter.limits; b.Ceiling {
	case Memory:
		value, flag, option = limits.Memory, "--memory-limit", "memory"
	case Instructions:
		value, flag, option = limits.Instructions, "--instruction-limit", "instructions"
	case Time:
		value, flag, option = limits.Timeout, "--timeout", "timeout"
	}
	message := fmt.Sprintf("%s ceiling of %s exceeded", b.Ceiling, value)
	if b.Refused > 0 {
		message += fmt.Sprintf(" by a request for %d bytes", b.Refused)
	}
	if block := b.Meter.block; block != "" {
		return fmt.Sprintf("%s in %s; raise it with the block's %q option", message, block, option)
	}
	return message + "; raise it with " + flag
}
