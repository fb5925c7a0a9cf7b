package toolchain

// shellTools belong to no language's package manager, so both PyPI and npm carry them.
var shellTools = ecosystem{
	folders: []string{nodeFolder, pythonFolder},
	tools: []tool{
		{
			names:     []string{"shellcheck"},
			reads:     []string{"$HOME/.shellcheckrc", "$XDG_CONFIG_HOME/shellcheckrc", "$PARENTS/.shellcheckrc", "$PARENTS/shellcheckrc"},
			variables: []string{"XDG_CONFIG_HOME", "SHELLCHECK_OPTS"},
		},
		{names: []string{"shfmt"}, reads: []string{"$PARENTS/.editorconfig"}},
		{names: []string{"just", "task"}, role: taskRunner},
	},
}
