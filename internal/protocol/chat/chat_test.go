package chat

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// A change to these answers, or to the texts in the tests below, needs a higher Version.
func TestTheMoveIsTheOneThatAnAnswerSettlesOn(t *testing.T) {
	for answer, want := range map[string]string{
		"d3":                           "d3",
		"**D3**.":                      "d3",
		"c4 is weak.\nMove: d3":        "d3",
		"c4 is weak. Move: d3":         "d3",
		"c4?\n**Move:** `d3`":          "d3",
		"c4?\n### Final answer:\n\nd3": "d3",
		"Move: <d3>, not c4":           "d3",
		"Move: d3 (flips d4)":          "d3",
		"Move: c4\nNo, wait.\nMove: d3\nThat keeps e6 free.":    "d3",
		"```json\n{\"why\": \"not c4\", \"move\": \"d3\"}\n```": "d3",
		`Not c4, so $\boxed{\text{d3}}$`:                        "d3",
		"c4 and f5 look alike.\nd3":                             "d3",
		"I will play d3, which flips d4.":                       "d3",
		"I play d3. If I play c4, you take c3.":                 "d3",
		"Your last move: c4. My move is d3.":                    "d3",
		"Let us go with d3, since d3 is central.":               "d3",
		"<think>Move: c4</think>d3":                             "d3",
		"Move: c4 seems good</think>\nd3":                       "d3",
		"Move: a1\nThe legal moves were d3 and c4.":             "a1",
		"<think>Move: d3":                                       "",
		"Move: d3 or c4":                                        "",
		"The legal moves are d3, c4, f5 and e6.":                "",
		"Move: d33":                                             "",
		"Move: i9":                                              "",
		"pass":                                                  "",
	} {
		got := ""
		if move, found := findMove(withoutReasoning(answer), false); found {
			got = move.String()
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", answer, got, want)
		}
	}
}

func TestAModelIsToldWhatWasWrong(t *testing.T) {
	for choice, why := range map[string]string{
		`"message": {"content": "d4"}`:                                    "which plays d4, a square that is taken",
		`"message": {"content": [{"type": "text", "text": "a1"}]}`:        "which plays a1, where no disc would be flipped",
		`"message": {"content": "Hello"}`:                                 "which does not name one move",
		`"message": {"content": null}`:                                    "which is empty",
		`"message": {"content": null, "refusal": "Not even d3."}`:         "which is a refusal",
		`"message": {"content": null}, "finish_reason": "content_filter"`: "which a content filter stopped",
		`"message": {"content": "Maybe d3"}, "finish_reason": "length"`:   "which reached the limit on its length before it named a move",
	} {
		c := Begin(board.Othello.Start(), "Your move?")
		completion, err := ParseCompletion(nil, []byte(`{"choices": [{`+choice+`}]}`))
		check.NoError(t, err)
		if _, err := c.Answer(completion); err == nil || !strings.HasSuffix(err.Error(), why) {
			t.Fatalf("%s gives %v", choice, err)
		}
		var request struct {
			Model       string
			Temperature float64
			Messages    []message
		}
		check.NoError(t, json.Unmarshal(c.Request("m", `{"temperature":0.5}`), &request))
		check.Equal(t, "the fields", []any{request.Model, request.Temperature, request.Messages[1].Content != ""}, []any{"m", 0.5, true})
		check.Equal(t, "the messages", request.Messages, []message{
			{"user", "Your move?"}, {"assistant", request.Messages[1].Content},
			{"user", "You gave an answer " + why + `. The legal moves are: d3, c4, f5, e6. End your answer with a line of the form "Move: <square>".`},
		})
	}
}

func TestTokensAreTheServersCountsOrElseEstimates(t *testing.T) {
	for usage, want := range map[string]Completion{
		`{"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}`: {InputTokens: 10, OutputTokens: 2, Counted: true},
		`{"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 50}`: {InputTokens: 10, OutputTokens: 40, Counted: true},
		`{"prompt_tokens": -5, "completion_tokens": 1e99}`:                  {OutputTokens: maxTokens, Counted: true},
		`{"prompt_tokens": 0, "completion_tokens": 0}`:                      {InputTokens: 101, OutputTokens: 6},
		`null`: {InputTokens: 101, OutputTokens: 6},
	} {
		got, err := ParseCompletion(make([]byte, 300), []byte(`{"choices": [{"message": {"content":"d3"}}], "usage": `+usage+`}`))
		if want.Text = "d3"; err != nil || got != want {
			t.Errorf("%s gives %+v, %v", usage, got, err)
		}
	}
}

func TestPlaceholdersDescribeTheGame(t *testing.T) {
	f5, _ := board.ParseSquare("f5")
	p, _ := board.Othello.Start().Play(f5)
	values := Placeholders(protocol.Turn{Position: p, Moves: []board.Square{f5}}, board.Othello)
	check.Equal(t, "the words", []string{values["side"], values["legal"], values["history"]}, []string{"White (O)", "f4, d6, f6", "f5"})
	check.Contains(t, values["board"], "  a b c d e f g h\n1 - -", "\n4 - - - O X - - -\n5 - - - X X X - -\n")
	check.Contains(t, values["rules"], "most discs wins")
	check.Contains(t, rulesText(board.Reversi), "centre", "most discs wins")
	anti := strings.Replace(DefaultPrompt, "{rules}", rulesText(board.AntiOthello), 1)
	check.Equal(t, "anti-othello", []bool{strings.Contains(anti, "FEWEST discs wins"), strings.Contains(anti, "most")}, []bool{true, false})
}

func FuzzCompletion(f *testing.F) {
	f.Add(`{"choices": [{"message": {"content": "<think>c4</think> **Move:** d3"}}], "usage": {"total_tokens": 3}}`)
	f.Fuzz(func(t *testing.T, response string) {
		completion, err := ParseCompletion(nil, []byte(response))
		if err != nil {
			return
		}
		p := board.Othello.Start()
		c := Begin(p, "?")
		answer, err := c.Answer(completion)
		if _, legal := p.Play(answer.Move); err == nil && !legal || completion.InputTokens+completion.OutputTokens < 1 || !json.Valid(c.Request("m", "")) {
			t.Fatalf("got %+v from %+v", answer, completion)
		}
	})
}
