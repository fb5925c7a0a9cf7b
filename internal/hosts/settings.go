package hosts

import "time"

// Settings says how an agent is told to run a hook.
type Settings struct {
	// File holds the project's hooks, as a list for each event under "hooks".
	File string
	// TeamFile is set where File is one user's own, and stays out of git. It is the one to commit.
	TeamFile string
	// OtherFiles are globs for more files, in a project or the home folder, from which the agent takes hooks.
	OtherFiles []string
	// OtherCommandKey is a key that holds a handler's command, as "command" does.
	OtherCommandKey string
	// FromMainWorktree says that a linked worktree also gets the main one's File.
	FromMainWorktree bool
	// Flat says that a list holds handlers, and not groups of them.
	Flat bool
	// TimeoutUnit is what a handler's timeout counts.
	TimeoutUnit time.Duration
	// FailClosedKey, in a handler, has the agent itself deny if the command fails or is too slow.
	FailClosedKey string
	// Limits tells users when the agent runs no hook.
	Limits []string
}

// AllFiles returns globs for each file, in a project or the home folder, from which the agent takes hooks.
func (s Settings) AllFiles() []string {
	files := append([]string{s.File}, s.OtherFiles...)
	if s.TeamFile != "" {
		files = append(files, s.TeamFile)
	}
	return files
}

// IsCommandKey reports whether the value of a key is a shell command.
func (s Settings) IsCommandKey(key string) bool {
	return key != "" && (key == "command" || key == s.OtherCommandKey)
}

// Settings returns how n is told to run a hook. It is zero for git.
func (n Name) Settings() Settings { return n.agent().settings }

// ProjectVariable names the variable that holds the folder in which a session began, or is "".
func (n Name) ProjectVariable() string { return n.agent().projectVariable }

// DeniesByExitCode reports whether exit code 2 is the only way to deny on an event.
func (n Name) DeniesByExitCode(event string) bool { return n.contract(event).deny == "" }

// DeniesByAnswer reports whether a deny must be written out: there exit code 2 is ignored, or loses its reason.
// That holds for Claude Code's settings too, since Copilot runs them.
func (n Name) DeniesByAnswer(event string) bool {
	mayReachCopilot := n == Copilot || n == Claude
	return !n.DeniesByExitCode(event) && (mayReachCopilot || event == "PermissionRequest")
}

// FailureDenies reports whether every exit code but 0 is a deny on an event.
func (n Name) FailureDenies(event string) bool { return n.contract(event).failureDenies }
