package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/lib/shell"
	"airsl/internal/paths"
	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// This file gives the output of a failed command to the redactors, for the agents that ignore a redaction
// on their failure event. It changes neither the command that the user's rules judge, nor its exit code.

// FailureFlag makes airsl call RedactOwnOutput. The session's id and the shell's script follow it.
const FailureFlag = "--redact-failed-command"

// redactFailures does what the event allows toward that.
func (p *pipeline) redactFailures(ctx context.Context) {
	if prelude := p.in.event.ShellPrelude(); prelude != "" && p.Configs == nil && hasRedactors(ctx, p.Event.Host) {
		if err := p.trapFailures(prelude); err != nil {
			p.said.fail("airsl: the output of a failed command will not be redacted: "+err.Error(), false)
		}
	}
	for _, call := range p.in.event.FailedCalls() {
		redacted, hides := redact(ctx, Request{Event: failureEvent(p.Event.Host), Configs: p.Configs}, call.Payload)
		switch {
		case hides && call.IsReplaceable:
			p.said.say(hosts.Verdict{Decision: hosts.Deny, Text: redacted})
		case hides:
			p.said.say(hosts.EndTurn("airsl: a tool that failed printed a secret, which can't be taken out of the conversation. " +
				"The model has not seen it. Start a new conversation with /clear, or your next message will send it."))
			return // A deny beside that would keep the turn going.
		}
	}
}

func failureEvent(host hosts.Name) config.Event {
	return config.Event{Host: host, Name: host.FailureEvent()}
}

func hasRedactors(ctx context.Context, host hosts.Name) bool {
	src, err := openSource(ctx, Request{Event: failureEvent(host)})
	if err != nil {
		return false
	}
	redactors, _ := src.Protectors(src.resolver) // A fault is reported on their own event.
	return len(redactors) > 0
}

// trapFailures has the agent's shell start airsl whenever it ends with a code other than 0.
func (p *pipeline) trapFailures(prelude string) error {
	airsl, err := os.Executable()
	if err != nil {
		return err
	}
	call := fmt.Sprintf(`builtin cd -- %s && %s %s %s "${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}"`,
		term.QuoteForSh(p.space.Root), term.QuoteForSh(airsl), FailureFlag, term.QuoteForSh(p.in.event.Session))
	line := "trap " + term.QuoteForSh("{ [ $? = 0 ] || ("+call+") || :; } 2>/dev/null") + " EXIT\n"
	if strings.Contains(paths.ReadText(prelude), line) {
		return nil
	}
	file, err := os.OpenFile(prelude, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n" + line)
	return errors.Join(err, file.Close())
}

// RedactOwnOutput redacts, in place, the file in which Claude Code collects the output of the shell that has started airsl.
func RedactOwnOutput(ctx context.Context, stdout *os.File, session, script string) error {
	file, err := paths.OfDescriptor(stdout)
	if err != nil {
		return err
	}
	if !hosts.CollectsOutput(file) { // The command has sent its output to a file of the user's.
		return nil
	}
	output, err := readEnds(file)
	if err != nil {
		return err
	}
	payload := hosts.FailedCommand(session, commandIn(script), output)
	redacted, hides := redact(ctx, Request{Event: failureEvent(hosts.Claude)}, payload)
	if !hides {
		return nil
	}
	// The descriptor is writable even where the agent's sandbox keeps the path from being so. It appends.
	if err := stdout.Truncate(0); err != nil {
		return err
	}
	_, err = stdout.WriteString(redacted)
	return err
}

// endSize is more than Claude Code shows of either end of a long output, and little enough for a redactor's memory.
const endSize = 1 << 20

// readEnds returns a file's text, less the middle of a long one.
func readEnds(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	var kept io.Reader = io.NewSectionReader(file, 0, size)
	if size > 2*endSize {
		gap := strings.NewReader(fmt.Sprintf("\n[%d bytes are left out]\n", size-2*endSize))
		kept = io.MultiReader(io.NewSectionReader(file, 0, endSize), gap, io.NewSectionReader(file, size-endSize, endSize))
	}
	text, err := io.ReadAll(kept)
	return string(text), err
}

// commandIn returns the model's command, which Claude Code's own script gives to eval last.
func commandIn(script string) string {
	commands, _ := shell.Commands(script, shell.Start{}) // Without it, only a list of variables goes unnoticed.
	for _, command := range slices.Backward(commands) {
		if command.Parent == 0 && len(command.Argv) == 2 && command.Argv[0] == "eval" {
			return command.Argv[1]
		}
	}
	return script
}

// redact runs the redactors of a failure event, and reports whether they hide any of its output.
func redact(ctx context.Context, req Request, payload []byte) (redacted string, hides bool) {
	src, err := openSource(ctx, req)
	if err != nil { // The failure event itself reports that.
		return "", false
	}
	redactors, _ := src.Protectors(src.resolver)
	call := newAgentCall(req, src)
	defer call.close(ctx)

	p := &pipeline{agentCall: call, said: answer{event: req.Event}}
	host := hosts.Host{Name: req.Event.Host, Event: req.Event.Name}
	if p.in, err = readPayload(ctx, hosts.ExchangeWith(host, payload, nil, nil), call.space.Root); err != nil {
		p.said.takeUnrun(redactors, err)
	} else {
		p.run(ctx, redactors)
	}
	for _, s := range p.said.statements {
		if s.verdict.Decision == hosts.Redact {
			redacted, hides = s.verdict.Text, true
		}
	}
	return redacted, hides
}
