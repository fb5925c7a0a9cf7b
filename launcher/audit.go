package launcher

import (
	"errors"
	"fmt"

	"airsl/ceilings"
	"airsl/internal/audit"
	"airsl/internal/kernel"
)

// Audit says where the audit log goes, and how it describes the policy.
type Audit struct {
	Path   string
	Policy any
}

// audited runs body between the start line and the end line of the audit log.
func (l Launch) audited(rules kernel.Plan, body func(Launch) Outcome) Outcome {
	log, err := audit.Open(l.Audit.Path, l.Policy.Grants)
	if err != nil {
		return Fault(err)
	}
	record, err := log.Start(audit.Start{
		Script: l.Script.Path,
		SHA256: audit.Digest(l.Script.Text),
		Kernel: string(rules.Probed().Level()),
		Policy: l.Audit.Policy,
	})
	if err != nil {
		return Fault(log.Close())
	}
	l.onCall = record.Call
	outcome := body(l)
	record.End(outcome.auditEnd())
	if err := log.Close(); err != nil && outcome.Ending == Finished {
		return Fault(err) // a verdict or the script's own error matters more
	}
	return outcome
}

// ceiling returns the one that was reached, or "".
func (o Outcome) ceiling() ceilings.Ceiling {
	if breach, ok := errors.AsType[*ceilings.Breach](o.Err); ok {
		return breach.Ceiling
	}
	return ""
}

func (o Outcome) auditEnd() audit.End {
	end := audit.End{
		Outcome: string(o.Ending),
		Ceiling: o.ceiling(),
		Usage:   &audit.Usage{Instructions: o.Usage.Instructions, PeakMemory: o.Usage.PeakMemory},
		Seconds: o.Usage.Elapsed.Seconds(),
	}
	if o.Ending == Decided {
		end.Verdict = fmt.Sprint(o.Verdict.Decision)
	}
	return end
}
