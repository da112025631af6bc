// Package chat asks a language model for a move through a chat-completions API. It writes the requests and reads
// the responses; the worker sends them.
//
// The wire format is that of github.com/openai/openai-go. That library is not used: we need one of its hundreds of
// calls, and neither its retries nor the OPENAI_* variables that it reads by default.
package chat

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// Protocol declares what a language model can do. It is told no limit.
var Protocol = protocol.Protocol{
	Name:        "chat",
	Title:       "chat completions",
	Takes:       protocol.Takes{Position: true},
	Stateless:   true,
	NoHandshake: true,
}

// Version is a part of a model's identity. It must rise with any change to the words that a model is sent, other
// than to DefaultPrompt, or to how a move is found in its answer.
const Version = 1

// Path is where the API takes requests, beneath its base URL.
const Path = "/chat/completions"

// OwnFields are the fields of a request that a config cannot set.
func OwnFields() []string { return []string{"model", "messages", "stream"} }

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Conversation is the messages about one move: the prompt, and each wrong answer with its correction.
type Conversation struct {
	position board.Position
	messages []message
}

// Begin starts a conversation about the move in p.
func Begin(p board.Position, prompt string) *Conversation {
	return &Conversation{p, []message{{"user", prompt}}}
}

// Request returns the body that asks for the model's next answer. extra is a JSON object of further fields, or empty.
func (c *Conversation) Request(model, extra string) []byte {
	fields := map[string]any{}
	for name, value := range gjson.Parse(extra).Map() {
		fields[name] = json.RawMessage(value.Raw)
	}
	fields["model"], fields["messages"] = model, c.messages
	body, _ := json.Marshal(fields) // a config's extra has been checked to be JSON
	return body
}

// Completion is what we use of a response.
type Completion struct {
	// Text is the answer or the refusal, without any reasoning that the model set apart.
	Text string
	// InputTokens and OutputTokens are the server's own counts, if Counted is true.
	InputTokens, OutputTokens int64
	Counted                   bool

	refused bool
	finish  string
}

// errNotCompletion means that a response has no message from a model.
var errNotCompletion = errors.New("is not a chat completion")

// maxTokens bounds a count from a server, so that sums cannot overflow.
const maxTokens = 1 << 24

// ParseCompletion reads the body of a successful response. If that has no usage, the tokens are estimated from the
// lengths of the request and the answer.
func ParseCompletion(request, response []byte) (c Completion, err error) {
	if !gjson.ValidBytes(response) {
		return c, errNotCompletion
	}
	choice, usage := gjson.GetBytes(response, "choices.0"), gjson.GetBytes(response, "usage")
	answer := choice.Get("message")
	if !answer.IsObject() {
		return c, errNotCompletion
	}
	c.Text, c.finish = withoutReasoning(textOf(answer.Get("content"))), choice.Get("finish_reason").Str
	if refusal := strings.TrimSpace(answer.Get("refusal").Str); refusal != "" && c.Text == "" {
		c.Text, c.refused = refusal, true
	}
	count := func(field string) int64 { return int64(max(0, min(maxTokens, usage.Get(field).Float()))) }
	// Some servers count reasoning in the total alone.
	c.InputTokens = count("prompt_tokens")
	c.OutputTokens = max(count("completion_tokens"), count("total_tokens")-c.InputTokens)
	if c.Counted = c.InputTokens+c.OutputTokens > 0; !c.Counted {
		c.InputTokens, c.OutputTokens = int64(len(request)/BytesPerToken+1), int64(len(answer.Raw)/BytesPerToken+1)
	}
	return c, nil
}

// BytesPerToken is for estimates. Prose has about four bytes to a token, and a board fewer.
const BytesPerToken = 3

// textOf reads content that is a string, null, or a list of parts.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var text strings.Builder
	for _, part := range content.Get(`#(type=="text")#.text`).Array() {
		text.WriteString(part.Str)
	}
	return text.String()
}

// maxEcho is how many bytes from the end of a wrong answer are sent back with its correction.
const maxEcho = 4000

// Answer returns the legal move in a completion. If there is none, the error is a *protocol.Violation, and the next
// Request tells the model what was wrong.
func (c *Conversation) Answer(answer Completion) (protocol.Answer, error) {
	move, why := c.judge(answer)
	words := strings.Join(strings.Fields(answer.Text), " ")
	if why == "" {
		return protocol.Answer{Move: move, Note: words}, nil
	}
	echo := strings.ToValidUTF8(answer.Text[max(0, len(answer.Text)-maxEcho):], "")
	if echo == "" {
		echo = "(no answer)" // some servers refuse an empty message
	}
	correction := fmt.Sprintf("You gave an answer %s. The legal moves are: %s. %s", why, legalMoves(c.position), answerForm)
	c.messages = append(c.messages, message{"assistant", echo}, message{"user", correction})
	return protocol.Answer{}, &protocol.Violation{Reply: words, Why: why}
}

func (c *Conversation) judge(answer Completion) (move board.Square, why string) {
	cutOff := answer.finish == "length"
	move, found := findMove(answer.Text, cutOff)
	switch {
	case answer.refused:
		return 0, "which is a refusal"
	case !found && cutOff:
		return 0, "which reached the limit on its length before it named a move"
	case !found && answer.finish == "content_filter":
		return 0, "which a content filter stopped"
	case answer.Text == "":
		return 0, "which is empty"
	case !found:
		return 0, "which does not name one move"
	case (c.position.Mover|c.position.Other)&move.Bit() != 0:
		return 0, fmt.Sprintf("which plays %v, a square that is taken", move)
	case c.position.Moves()&move.Bit() == 0:
		return 0, fmt.Sprintf("which plays %v, where no disc would be flipped", move)
	}
	return move, ""
}
