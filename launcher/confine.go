package launcher

import (
	"airsl/grants"
	"airsl/internal/kernel"
	"airsl/preset"
)

// Plan returns the kernel rules for running scripts from these folders under
// policy. Read the scripts and open the audit log before applying it.
func Plan(policy preset.Policy, folders ...string) kernel.Plan {
	if policy.Grants.Access()&grants.Require == 0 {
		folders = nil
	}
	return kernel.Prepare(policy.Grants, kernel.Mode(policy.Sandbox), folders...)
}
