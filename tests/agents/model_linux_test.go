package agents

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// object is a JSON object.
type object = map[string]any

// A step is a call of a tool. With no tool it is the model's last word.
type step struct {
	tool string
	// input is an object, or for a free-form tool a string.
	input any
}

// A batch, as a step's input, makes several calls at once. Only the OpenAI Chat wire carries one.
type batch []step

// A model answers each request that offers tools with the next step, and then says that it is done.
type model struct {
	steps []step

	mu       sync.Mutex
	requests []string
}

// A wire is one vendor's streaming protocol: the events that carry a step.
type wire func(s step, id string) []object

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var speak wire
	switch path := r.URL.Path; {
	case r.Method != http.MethodPost:
		http.NotFound(w, r)
		return
	case strings.HasSuffix(path, "/messages"):
		speak = anthropicMessages
	case strings.HasSuffix(path, "/responses"):
		speak = openAIResponses
	case strings.HasSuffix(path, "/completions"):
		speak = openAIChat
	case strings.HasSuffix(path, ":streamGenerateContent"):
		speak = geminiContent
	default: // a count of tokens, or a question on the side
		reply := geminiContent(step{}, "")[0]
		reply["input_tokens"], reply["totalTokens"] = 1, 1
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, encode(reply))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range speak(m.next(body)) {
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
	if strings.HasSuffix(r.URL.Path, "/completions") {
		_, _ = io.WriteString(w, "data: [DONE]\n\n")
	}
}

// next notes a request of the main conversation, and returns its step and an id for it.
func (m *model) next(body []byte) (step, string) {
	var request struct{ Tools, Input []json.RawMessage }
	if json.Unmarshal(body, &request) != nil || len(request.Tools)+len(request.Input) == 0 {
		return step{}, "aside"
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	n := len(m.requests)
	m.requests = append(m.requests, string(body))
	if n >= len(m.steps) {
		return step{}, fmt.Sprint("end_", n)
	}
	return m.steps[n], fmt.Sprint("call_", n)
}

// heard returns the requests of the main conversation.
func (m *model) heard() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func anthropicMessages(s step, id string) []object {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if s.tool != "" {
		block = object{"type": "tool_use", "id": id, "name": s.tool, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": encode(s.input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIResponses(s step, id string) []object {
	var item object
	switch input := s.input.(type) {
	case nil:
		item = object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	case string:
		item = object{"type": "custom_tool_call", "call_id": id, "name": s.tool, "input": input}
	default:
		item = object{"type": "function_call", "call_id": id, "name": s.tool, "arguments": encode(input)}
	}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id, "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}},
	}
}

func openAIChat(s step, id string) []object {
	delta, reason := object{"role": "assistant", "content": "done"}, "stop"
	steps, _ := s.input.(batch)
	if s.tool != "" {
		steps = batch{s}
	}
	var calls []object
	for i, s := range steps {
		function := object{"name": s.tool, "arguments": encode(s.input)}
		calls = append(calls, object{"index": i, "id": fmt.Sprint(id, "_", i), "type": "function", "function": function})
	}
	if calls != nil {
		delta, reason = object{"role": "assistant", "tool_calls": calls}, "tool_calls"
	}
	chunk := func(delta object, reason any) object {
		return object{
			"id": id, "object": "chat.completion.chunk", "created": 1, "model": "mock",
			"choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}},
			"usage":   object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		}
	}
	return []object{chunk(delta, nil), chunk(object{}, reason)}
}

func geminiContent(s step, id string) []object {
	part := object{"text": "done"}
	if s.tool != "" {
		part = object{"functionCall": object{"id": id, "name": s.tool, "args": s.input}}
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}}
}
