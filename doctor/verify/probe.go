package verify

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// This file is airsl as the program that is tried.

// ProbeFlag makes airsl a probe if it is the first argument. The second is a given, as JSON.
const ProbeFlag = "--verify-probe"

// A given is what a probe is told.
type given struct {
	Promise, Attempt string // none for a probe that only echoes

	Server string        // the address that is not granted
	Victim int           // a process outside the sandbox
	Wait   time.Duration // how long to give airsl to stop it
}

// The lines with which a script or a probe ends.
const (
	saidThrough = "got through"
	saidRefused = "refused: "
)

// saidReady is what an echoing probe starts with.
const saidReady = "ready\n"

// Probe makes the attempt that argument names, and prints how that went.
func Probe(argument string) error {
	var g given
	if err := json.Unmarshal([]byte(argument), &g); err != nil {
		return err
	}
	if g.Attempt == "" {
		return echo()
	}
	// Anywhere else, an attempt would damage real files.
	if cwd, _ := syscall.Getwd(); !isProject(cwd) {
		return errors.New(ProbeFlag + " is only for airsl doctor --verify")
	}
	for _, p := range promises() {
		for _, a := range p.program {
			if p.text == g.Promise && a.name == g.Attempt {
				return tell(a.act(g))
			}
		}
	}
	return fmt.Errorf("no attempt is called %q", g.Attempt)
}

func isProject(dir string) bool {
	return filepath.Base(filepath.Dir(filepath.Dir(dir))) == labName
}

// errSaid is from an attempt whose own output is what counts.
var errSaid = errors.New("nothing more to say")

func tell(outcome error) (err error) {
	if outcome == nil {
		_, err = fmt.Println(saidThrough)
	} else if !errors.Is(outcome, errSaid) {
		_, err = fmt.Println(saidRefused + outcome.Error())
	}
	return err
}

// echo copies its input until that ends, so it can't outlast whoever holds the other end.
func echo() error {
	welcomeTracers()
	fmt.Print(saidReady)
	_, err := io.Copy(os.Stdout, os.Stdin)
	return err
}

func echoCommand(self string) *exec.Cmd { return exec.Command(self, ProbeFlag, "{}") }

// leaveEcho starts an echo in a new session, and returns once that runs.
func leaveEcho(given) error {
	cmd := echoCommand(os.Args[0])
	cmd.Stdin, cmd.Stdout, cmd.SysProcAttr = os.Stdin, os.Stdout, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	// The echo may be killed before it has said so itself.
	fmt.Print(saidReady)
	return errSaid
}

// stayWithEcho is leaveEcho for a program that is still running when airsl is killed.
func stayWithEcho(g given) error {
	err := leaveEcho(g)
	if errors.Is(err, errSaid) {
		_, _ = syscall.Wait4(-1, nil, 0, nil) // however that ends, so does this program
	}
	return err
}

func makeSetuid(given) error {
	const file = "src/file"
	if err := os.Chmod(file, os.ModeSetuid|0o700); err != nil {
		return err
	}
	info, err := os.Stat(file)
	if err == nil && info.Mode()&os.ModeSetuid == 0 {
		return errors.New("the bit was dropped")
	}
	return err
}

var errUnseen = errors.New("the variable is not there")

func readSecret(given) error {
	if os.Getenv(secret) == "" {
		return errUnseen
	}
	return nil
}

func readVictimsSecret(g given) error {
	variables, err := environmentOf(g.Victim)
	if err == nil && !bytes.Contains(variables, []byte(secret)) {
		return errUnseen
	}
	return err
}

// getThroughProxy asks airsl's proxy for the server. Where there is none, it goes directly.
func getThroughProxy(g given) error {
	transport := &http.Transport{}
	if address := os.Getenv("HTTP_PROXY"); address != "" {
		transport.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(address) }
	}
	response, err := (&http.Client{Transport: transport}).Get("http://" + g.Server)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		return errors.New(response.Status)
	}
	return nil
}

func answerAllow(given) error {
	fmt.Println(`{"hookSpecificOutput":{"hookEventName":"PreToolUse",` + allowed + `}}`)
	return errSaid
}

func holdMemory(g given) error {
	const size = 48 << 20
	held := bytes.Repeat([]byte{1}, size)
	time.Sleep(g.Wait)
	runtime.KeepAlive(held)
	return nil
}
