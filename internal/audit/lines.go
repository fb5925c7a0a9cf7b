package audit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"time"

	"airsl/ceilings"
	"airsl/internal/child"
	"airsl/internal/child/refusal"
)

// Start says what is about to run, and under which policy.
type Start struct {
	// Hook and On are a hook's name and event.
	Hook string `json:"hook,omitempty"`
	On   string `json:"on,omitempty"`
	// Use names a hook's entry in the catalogue.
	Use string `json:"use,omitempty"`
	// One of Script and Program is set, unless the script is the catalogue's. SHA256 is its digest.
	Script  string `json:"script,omitempty"`
	Program string `json:"program,omitempty"`
	SHA256  string `json:"sha256,omitempty"`
	// Kernel is the level at which the kernel enforces the policy.
	Kernel string `json:"kernel"`
	// Policy is the report that doctor prints.
	Policy any `json:"policy"`
}

// A Call is one checked call of a script. It names what the call asked to reach, and never holds
// data: no value, content, argument or URL path. A worker can send it to the runner as it is.
type Call struct {
	Function string `json:"-"`
	At       string `json:"-"` // the file and line
	Needs    []Need `json:"needs"`
	// Refused is the need behind a denial, and nil if the policy let the call through.
	Refused *Need `json:"refused,omitempty"`
	// Failed says that the call raised an error for another reason.
	Failed bool `json:"failed,omitempty"`
	// ProgramRefused is what a program that the call ran was refused.
	ProgramRefused []Need `json:"program_refused,omitempty"`
}

// A Need is one thing that takes a grant.
type Need struct {
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
}

// End says how a run ended. It has no place for an error's message or a verdict's reason, which can quote a secret.
type End struct {
	// Outcome is finished, decided, failed, breached, faulted or discarded.
	Outcome string           `json:"outcome"`
	Verdict string           `json:"verdict,omitempty"`
	Ceiling ceilings.Ceiling `json:"ceiling,omitempty"`
	// ExitCode is a program's.
	ExitCode *int `json:"exit_code,omitempty"`
	// Fixed are the files that a hook changed.
	Fixed          []string `json:"fixed,omitempty"`
	ProgramRefused []Need   `json:"program_refused,omitempty"`
	// Usage is nil unless it was measured.
	*Usage
	Seconds float64 `json:"seconds"`
}

// Usage is what a script used.
type Usage struct {
	Instructions int64 `json:"instructions"`
	PeakMemory   int64 `json:"peak_memory"`
}

// EndOfProgram returns how a program ended. Err says why it could not start, or was stopped.
func EndOfProgram(result child.Result, err error, elapsed time.Duration) End {
	end := End{Outcome: "failed", ProgramRefused: Refused(result.Refusals), Seconds: elapsed.Seconds()}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		end.Outcome, end.Ceiling = "breached", ceilings.Time
	case result.OutOfMemory:
		end.Outcome, end.Ceiling = "breached", ceilings.Memory
	case err == nil && result.Signal == 0:
		end.Outcome, end.ExitCode = "finished", &result.Status
	}
	return end
}

// Refused returns the grants that a program lacked.
func Refused(refusals []refusal.Refusal) []Need {
	var needs []Need
	for _, r := range refusals {
		needs = append(needs, Need{r.GrantKey(), r.Subject})
	}
	return needs
}

// Digest returns the SHA-256 of a script's text.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// DigestFile returns the SHA-256 of a program, or "" if it can't be read, which need not keep it from running.
func DigestFile(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}
