package approval

import "strings"

// Warnings says which of the draft's programs could not run as things stand, such as one that is not installed.
func (d Draft) Warnings() (warnings []string) {
	for _, h := range d.hooks {
		isInstalledByAirsl := h.Hook.Environment.Language != ""
		if h.Fault != nil && h.IsProgram() && !isInstalledByAirsl {
			cause, _, _ := strings.Cut(h.Fault.Error(), "\n")
			warnings = append(warnings, h.Title+" will fail: "+cause)
		}
	}
	return warnings
}
