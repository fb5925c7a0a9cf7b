package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// breadthInput is a repository, and a payload for the functions that read stdin.
var breadthInput = input{name: "breadth", staged: true, generate: func(s source) files {
	f := sources(200).generate(s)
	f[stdinFile] = `{"hook_event_name":"PostToolUse","tool_response":` + s.jsonRecords(s.count(1e6)) + "}"
	return f
}}

// timeFunctions prints the tables of scripts/breadth.lua, for the functions that filter matches.
func (w *workspace) timeFunctions(out io.Writer, filter *regexp.Regexp, shrink int) error {
	folder, err := w.materialize(breadthInput, shrink)
	if err != nil {
		return err
	}
	// It answers /N with N bytes.
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body)
		size, _ := strconv.Atoi(request.URL.Path[1:])
		_, _ = io.WriteString(reply, strings.Repeat("x", size))
	}))
	defer server.Close()
	stdin, err := os.Open(filepath.Join(folder, stdinFile))
	if err != nil {
		return err
	}
	defer stdin.Close()

	scratch := w.path("scripts", "scratch") // embed reads only below the script
	if err := os.Mkdir(scratch, 0o755); err != nil {
		return err
	}
	// The ceilings are raised and not lifted, so that metering is still paid for.
	cmd := w.command(folder, w.airsl, "run", "--memory-limit", "256MiB", "--instruction-limit", "1000000000000", "--timeout", "30m",
		"--allow-read", ".", "--allow-read", scratch, "--allow-write", scratch, "--embed", "scratch",
		"--allow-exec", "git", "--allow-exec", "cat", "--allow-env", "SAMPLE", "--allow-net", server.Listener.Addr().String(),
		w.path("scripts", "breadth.lua"), scratch, server.URL, strconv.Itoa(shrink), filter.String())
	cmd.Stdin, cmd.Env = stdin, append(cmd.Env, "TMPDIR="+scratch)
	// The functions under test write to both streams, so the tables come back in a file.
	runErr := cmd.Run()
	report, err := os.ReadFile(filepath.Join(scratch, "report.md"))
	if err != nil {
		return fmt.Errorf("%s left no report: %w", cmd, cmp.Or(runErr, err))
	}
	if _, err := out.Write(report); err != nil {
		return err
	}
	return runErr
}
