package worker

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"airsl/hostmods"
	"airsl/internal/audit"
	"airsl/internal/format/wire"
	"airsl/internal/git"
	"airsl/internal/hosts"
	"airsl/internal/lib/editorconfig"
)

// A strictBatch holds three files, of which the job owns the first two. Like the
// runner's own, it panics on a position or a piece that makes no sense.
type strictBatch struct{}

const content = "content\n"

var ownFiles = []int{0, 1}

func (strictBatch) Record(audit.Call) {}

func (strictBatch) Files() []git.File { return make([]git.File, 3) }

func (strictBatch) AppendContent(to []byte, _ int) ([]byte, error) {
	return append(to, content...), nil
}

func (strictBatch) Read(file int, piece hostmods.Piece) (string, error) {
	_ = ownFiles[file]
	return piece.Of(content), nil
}

func (strictBatch) Write(file int, _ string) error       { _ = ownFiles[file]; return nil }
func (strictBatch) PreviousSize(file int) (int64, error) { return int64(ownFiles[file]), nil }
func (strictBatch) IsBrokenLink(file int) (bool, error)  { return ownFiles[file] == 0, nil }

func (strictBatch) EditorConfigs(file int) ([]editorconfig.Source, error) {
	return make([]editorconfig.Source, ownFiles[file]), nil
}

func (strictBatch) Uncommitted(context.Context, []string) ([]git.Uncommitted, bool, error) {
	return nil, true, nil
}

func (strictBatch) Existing(string) (string, bool, error)        { return content, true, nil }
func (strictBatch) Pending(context.Context) (git.Pending, error) { return git.Pending{}, nil }
func (strictBatch) Root(context.Context) (string, error)         { return "/", nil }
func (strictBatch) Branch(context.Context) (string, error)       { return "main", nil }
func (strictBatch) Tracked(context.Context) ([]string, error)    { return nil, nil }
func (strictBatch) Merging(context.Context) (bool, error)        { return false, nil }
func (strictBatch) Style(context.Context) (git.Style, error)     { return git.Style{}, nil }

func frame(body string) []byte {
	return append(binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body...)
}

func framed(messages ...message) []byte {
	var stream bytes.Buffer
	for _, m := range messages {
		if err := wire.NewConn(nil, &stream).Send(&m); err != nil {
			panic(err)
		}
	}
	return stream.Bytes()
}

func resultOf(v hosts.Verdict) message { return message{Result: &Result{Verdict: v}} }

// nestedClaims is a result whose verdicts nest, and each claims to have as many beside it as there are bytes.
func nestedClaims() []byte {
	const size = 20_000
	marked := resultOf(hosts.Verdict{Text: "mark"})
	start, _, _ := strings.Cut(string(framed(marked)[len(frame("")):]), "\x00\x04mark")
	claim := "\x00\x00\x00" + string(binary.AppendUvarint(nil, size))
	return frame(start + strings.Repeat(claim, 30) + strings.Repeat("\x00", size))
}

// FuzzWorkerMessages plays a worker that sends any bytes at all.
func FuzzWorkerMessages(f *testing.F) {
	done := resultOf(hosts.Verdict{Decision: hosts.Custom, Text: `{"a":1}`, Beside: []hosts.Verdict{{Decision: hosts.Custom, Text: "{"}}})
	for question := range askStyle + 2 {
		for _, q := range []query{
			{File: 1, Piece: hostmods.Piece{Offset: 2, Length: math.MaxInt64}, Text: "new"},
			{File: 2}, {File: -1}, {Piece: hostmods.Piece{Offset: -1}}, {Piece: hostmods.Piece{Length: -1}},
		} {
			q.Question = question
			f.Add(framed(message{Query: &q}, done))
		}
	}
	f.Add(framed(message{Call: &audit.Call{Needs: make([]audit.Need, 2), Refused: &audit.Need{}}}, done))
	f.Add(framed(message{}))
	f.Add(framed(resultOf(hosts.Verdict{Decision: hosts.Exit + 1})))
	f.Add(framed(resultOf(hosts.Verdict{Beside: []hosts.Verdict{{Decision: math.MaxUint8}}})))
	f.Add(binary.LittleEndian.AppendUint32(nil, 1<<30)) // a size, and nothing after it
	f.Add(nestedClaims())

	f.Fuzz(func(t *testing.T, sent []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		p := &Process{conn: wire.NewConn(bytes.NewReader(sent), io.Discard)}
		result, _ := p.converse(t.Context(), Job{Files: ownFiles}, strictBatch{})
		runtime.ReadMemStats(&after)

		const fixed, perByte = 1 << 20, 100
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > uint64(fixed+perByte*len(sent)) {
			t.Errorf("%d bytes made the runner allocate %d", len(sent), allocated)
		}
		// What the runner goes on to do with a verdict must not panic either.
		for _, part := range append(slices.Clip(result.Verdict.Beside), result.Verdict) {
			_ = part.Decision.String()
		}
		agent := hosts.ExchangeWith(hosts.Host{Name: hosts.Claude, Event: "PreToolUse"}, nil, nil, nil)
		agent.Answer(hosts.Merge(result.Verdict, result.Verdict))
	})
}
