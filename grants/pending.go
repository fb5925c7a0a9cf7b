package grants

import (
	"airsl/internal/paths"
	"airsl/internal/protected"
	"airsl/internal/protected/survey"
)

// Protection is protected.Files.
type Protection = protected.Files

// SurveyProtection is survey.Run in the working folder.
func SurveyProtection(writable ...string) *Protection { return survey.Run("", writable...) }

// StateDir is paths.StateDir.
func StateDir() string { return paths.StateDir() }
