package runner

import (
	"airsl/internal/paths"
	"airsl/internal/runner/files"
)

// protectedFrom tells which files j may not fix. Such a file decides what runs outside any
// sandbox, so a fix needs the write grant that replacing it would.
func (e *executor) protectedFrom(j *job) files.Protected {
	return func(name string) string {
		path := paths.Join(e.Root, name)
		why := e.protection().WhyWhole(path)
		if why == "" {
			return ""
		}
		if _, err := j.Policy.Grants.CheckTree(path); err == nil {
			return ""
		}
		return why
	}
}
