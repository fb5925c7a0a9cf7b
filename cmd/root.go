// Package cmd is airsl's command line: the kong grammar, a file per command,
// and the only place that picks an exit code.
package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"airsl/doctor/verify"
	"airsl/internal/lua"
	"airsl/internal/paths"
	"airsl/internal/runner"
	"airsl/internal/runner/applet"
	"airsl/internal/runner/worker"
	"airsl/internal/term"
)

// command is one entry of the grammar.
type command struct {
	name, help string
	grammar    func() any
}

var commands = []command{
	{"init", "Write airsl.toml for this repository, and install it.", func() any { return new(InitCmd) }},
	{"install", "Approve a config's hooks, and wire them into git and agents.", func() any { return new(InstallCmd) }},
	{"uninstall", "Take a config's hooks out of git and agents.", func() any { return new(UninstallCmd) }},
	{"hook", "Run the hooks of an event.", func() any { return new(HookCmd) }},
	{"undo", "Put back the files that the last fixes replaced.", func() any { return new(UndoCmd) }},
	{"try", "Show what the guards say to a command, without running it.", func() any { return new(TryCmd) }},
	{"lock", "Write the commits and package versions of the hooks to airsl.lock.", func() any { return new(LockCmd) }},
	{"clean", "Show and free what airsl keeps in your cache folder.", func() any { return new(CleanCmd) }},
	{"list", "Show the hooks that are built in.", func() any { return new(ListCmd) }},
	{"doctor", "Show what a policy allows, and what this kernel enforces.", func() any { return new(DoctorCmd) }},
	{"exec", "Run one program under a policy.", func() any { return new(ExecCmd) }},
	{"run", "Run one Lua script under a policy.", func() any { return new(RunCmd) }},
	{"test", "Run the *_test.lua and test_*.lua files.", func() any { return new(TestCmd) }},
	{"check", "Compile every .lua file, and run none.", func() any { return new(CheckCmd) }},
	{"caps", "Say what a script can reach, without running it.", func() any { return new(CapsCmd) }},
	{"bundle", "Write a script, its modules and its data as one file.", func() any { return new(BundleCmd) }},
	{"ext", "Inspect or run an extension.", func() any { return new(ExtCmd) }},
	{"lua", "Set up an editor for writing hooks.", func() any { return new(LuaCmd) }},
	{"generate", "Print the man page, or completions for a shell.", func() any { return new(GenerateCmd) }},
}

// App is what every command runs with.
type App struct {
	Stdin          *os.File
	Stdout, Stderr io.Writer
}

// exitCode ends a command that has already said all it has to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

// exitFailure is the code for our own failures. Never 2, which agents read as "deny".
const exitFailure exitCode = 1

// Main runs the command line and returns the exit code.
func Main() int {
	debug.SetTraceback("crash") // a fatal error in the runtime would otherwise exit 2
	app := &App{os.Stdin, os.Stdout, os.Stderr}
	if os.Args[0] == worker.Name {
		return app.work()
	}
	if len(os.Args) == 3 && os.Args[1] == verify.ProbeFlag {
		return app.probe(os.Args[2])
	}
	if len(os.Args) > 1 && os.Args[1] == applet.Flag {
		return app.runApplet(os.Args[2:])
	}
	if len(os.Args) == 4 && os.Args[1] == runner.FailureFlag {
		return app.redactFailure(os.Args[2], os.Args[3])
	}
	args := withCommand(os.Args[1:])
	err := app.execute(args)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if args[0] == "run" {
		return app.refuseToRun(args[1:], err)
	}
	app.printError(err)
	return int(exitFailure)
}

func (app *App) execute(args []string) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case exitCode: // kong has printed the help or the version
			err = thrown
		default:
			err = &lua.Fault{Panic: thrown, Stack: debug.Stack()}
		}
	}()
	if run := new(RunCmd); args[0] == "run" && parseLean(run, args[1:]) {
		return run.Run(app)
	}
	if hook := new(HookCmd); args[0] == "hook" && parseLean(hook, args[1:]) {
		return hook.Run(app)
	}
	if exec := new(ExecCmd); args[0] == "exec" && parseLean(exec, args[1:]) {
		return exec.Run(app)
	}
	needed := commands
	if at := commandIndex(args[0]); at >= 0 {
		needed = commands[at : at+1]
	} else if !strings.HasPrefix(args[0], "-") {
		return fmt.Errorf("%q is neither a command nor a file%s", args[0], term.DidYouMean(args[0], commandNames()))
	}
	parser, err := newParser(needed, kong.Writers(app.Stdout, app.Stderr), kong.Exit(func(code int) { panic(exitCode(code)) }))
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return reword(err)
	}
	if err := refuseRepeats(parsed); err != nil {
		return err
	}
	return parsed.Run(app)
}

// refuseRepeats refuses a second value for a flag that is tagged "once". kong would
// keep the last, and so drop the checks or limits that the first one names.
func refuseRepeats(parsed *kong.Context) error {
	given := map[*kong.Flag]bool{}
	for _, step := range parsed.Path {
		if step.Flag == nil || !step.Flag.Tag.Has("once") {
			continue
		}
		if given[step.Flag] {
			return fmt.Errorf("--%s is given twice, and takes one value", step.Flag.Name)
		}
		given[step.Flag] = true
	}
	return nil
}

func newParser(commands []command, options ...kong.Option) (*kong.Kong, error) {
	options = append(options, kong.Name("airsl"), kong.Description(description), kong.Help(printHelp),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoAppSummary: true, WrapUpperBound: 80}),
		kong.Groups{"Policy": "Policy:", "Grants": "Grants:", "Ceilings": "Ceilings:", "Run": "Run:", "Hooks": "Hooks:", "Files": "Files:"},
		kong.PostBuild(func(k *kong.Kong) error { k.Model.HelpFlag.Help = "Print this help."; return nil }))
	for _, c := range commands {
		options = append(options, kong.DynamicCommand(c.name, c.help, "", c.grammar()))
	}
	return kong.New(new(globalFlags), options...)
}

type globalFlags struct {
	Version versionFlag `help:"Print the version."`
}

// withCommand makes "airsl SCRIPT" mean "airsl run SCRIPT", for shebangs and hook managers.
func withCommand(args []string) []string {
	if len(args) == 0 {
		return []string{"--help"}
	}
	switch first := args[0]; {
	case first == "help":
		return append(slices.Clone(args[1:]), "--help")
	case commandIndex(first) >= 0, first == "-h", first == "--help", first == "--version":
		return args
	case !strings.HasPrefix(first, "-") && !strings.ContainsAny(first, "./"):
		if !paths.Resolves(first) {
			return args // more likely a mistyped command
		}
	}
	return append([]string{"run"}, args...)
}

func commandIndex(name string) int {
	return slices.IndexFunc(commands, func(c command) bool { return c.name == name })
}

func commandNames() (names []string) {
	for _, c := range commands {
		names = append(names, c.name)
	}
	return names
}
