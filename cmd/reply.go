package cmd

import (
	"os"
	"reflect"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/launcher"
)

// replyFlags say who called the hook, and what a failure should tell them.
type replyFlags struct {
	Host       hosts.Host `group:"Run" placeholder:"HOST" help:"Who calls the hook: claude, codex, copilot, cursor, gemini, qwen or git:EVENT."`
	FailOpen   bool       `group:"Run" xor:"failure" help:"If the hook fails, exit 0 and let the action go ahead."`
	FailClosed bool       `group:"Run" xor:"failure" help:"If the hook fails, deny the action."`
}

// reply answers the host: with the script's verdict, or else as the flags say for a failure.
func (f replyFlags) reply(exchange *hosts.Exchange, outcome launcher.Outcome) hosts.Reply {
	if outcome.RanToItsEnd() {
		return exchange.Answer(outcome.Verdict)
	}
	message := diagnostic(outcome.Err)
	if f.FailClosed {
		return exchange.FailClosed(message)
	}
	verdict := hosts.Verdict{Decision: hosts.Exit, Code: int(exitFailure)}
	if f.FailOpen {
		verdict = hosts.Verdict{}
	}
	reply := exchange.Answer(verdict)
	if !f.FailOpen || outcome.Ending != launcher.Failed || os.Getenv(debugVariable) != "" {
		reply.Stderr = message + "\n" + reply.Stderr
	}
	return reply
}

// refuseToRun answers a run whose command line kong could not parse.
func (app *App) refuseToRun(args []string, err error) int {
	flags := salvageReplyFlags(args)
	exchange := hosts.NewExchange(flags.Host, app.Stdin, app.Stdout, app.Stderr)
	return exchange.Send(flags.reply(exchange, launcher.Fault(err)))
}

// salvageReplyFlags finds the reply flags in a command line that does not parse, so that
// --fail-closed still holds. It stops at the script: the first word that is no flag or flag's value.
func salvageReplyFlags(args []string) (flags replyFlags) {
	previous := ""
	for _, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		switch {
		case arg == "--fail-open":
			flags.FailOpen = true
		case arg == "--fail-closed":
			flags.FailClosed = true
		case previous == "--host":
			_ = flags.Host.UnmarshalText([]byte(arg)) // a bad host leaves none, whose replies suit all
		case name == "--host" && hasValue:
			_ = flags.Host.UnmarshalText([]byte(value))
		case arg == "--", !strings.HasPrefix(arg, "-") && !takesValue(previous):
			return flags
		}
		previous = arg
	}
	return flags
}

func takesValue(word string) bool {
	isSwitch := slices.ContainsFunc(reflect.VisibleFields(reflect.TypeFor[RunCmd]()), func(field reflect.StructField) bool {
		return field.Type.Kind() == reflect.Bool && mentions(word, field)
	})
	return strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && !isSwitch
}
