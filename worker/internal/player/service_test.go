package player

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol/chat"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// respond answers with a status, a body, and headers as names and values in turn.
func respond(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func says(content string) http.HandlerFunc {
	return respond(200, fmt.Sprintf(`{"choices": [{"message": {"content": %q}}], "usage": {"prompt_tokens": 100, "completion_tokens": 5}}`, content))
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// serveInTurn starts a server that uses each handler once, and then keeps to the last. It returns its URL.
func serveInTurn(t *testing.T, handlers ...http.HandlerFunc) string {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		handlers[min(int(calls.Add(1)), len(handlers))-1](w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func modelAt(url string) spec.Engine {
	return spec.Engine{Name: "m", URL: url, Model: spec.Model{Name: "m", Prompt: chat.DefaultPrompt, Tries: 3, Version: chat.Version}}
}

// askFirstMove plays Black's first move. It returns the delays too, and gives up at the fifth.
func askFirstMove(t *testing.T, host *Host, e spec.Engine) (_ referee.Reply, delays []Delay, _ error) {
	t.Helper()
	options := patient
	options.Warn = func(string) {}
	options.Waiter = WaitWhile(func(d *Delay) bool {
		delays = append(delays, *d)
		d.Next = 0
		return len(delays) < 5
	})
	p := newPlayer(t, host, e, options)
	check.NoError(t, p.NewGame(t.Context(), &GameSetup{Start: board.Othello.Start()}))
	defer p.EndGame()
	reply, err := p.Move(t.Context(), board.Othello.Start(), nil)
	return reply, delays, err
}

func TestABusyServiceIsAskedAgain(t *testing.T) {
	for why, busy := range map[string]http.HandlerFunc{
		"answered 429 Too Many Requests (slow down)": respond(429, `{"error": {"message": "slow down"}}`),
		"answered 500 Internal Server Error (oops)":  respond(500, "oops\n"),
		"answered 502 Bad Gateway":                   respond(502, "<html>", "Content-Type", "text/html"),
		"answered 408":                               respond(408, ""),
		"answered 400":                               respond(400, "", "X-Should-Retry", "true"),
		"has no quota left":                          respond(429, `{"error": {"code": "insufficient_quota"}}`),
		"asks to be tried again: loading":            respond(200, `{"retry": "loading"}`),
		"dropped the connection":                     hangUp,
		" dropped the connection":                    respond(200, `{"move"`, "Content-Length", "100"),
	} {
		reply, delays, err := askFirstMove(t, new(Host), spec.Engine{URL: serveInTurn(t, busy, busy, respond(200, `{"move": "D3", "eval": 1.5, "note": "hi"}`))})
		if err != nil || len(delays) != 2 || !strings.Contains(delays[0].Why, why) || delays[1].Next <= delays[0].Next {
			t.Fatalf("%s: got %v after %+v", why, err, delays)
		}
		check.Equal(t, why, []any{reply.Move.String(), reply.Eval, reply.Note}, []any{"d3", int16(150), "hi"})
	}
}

func TestAProgramsRetryIsWaitedOutToo(t *testing.T) {
	e := scriptEngine(t, "jsonl", `*'"id":1,'*) echo '{"id":1,"retry":"no GPU"}';; *) echo '{"id":2,"move":"d3"}'`)
	reply, delays, err := askFirstMove(t, new(Host), e)
	check.NoError(t, err)
	check.Equal(t, "the move and the wait", []any{reply.Move.String(), len(delays), delays[0].Why}, []any{"d3", 1, "asks to be tried again: no GPU"})
}

func TestAWaitKeepsToRetryAfterAndIsNoForfeit(t *testing.T) {
	_, delays, err := askFirstMove(t, new(Host), spec.Engine{URL: serveInTurn(t, respond(503, "", "Retry-After", "600"))})
	if _, gaveUp := errors.AsType[*Delay](err); !gaveUp || delays[0].Next < 9*time.Minute {
		t.Fatalf("got %v after %+v", err, delays)
	}
}

func TestOnlyTheAnsweredCallIsCharged(t *testing.T) {
	const slow = 300 * time.Millisecond
	slowlyBusy := func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(slow)
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	began := time.Now()
	reply, _, err := askFirstMove(t, new(Host), spec.Engine{URL: serveInTurn(t, slowlyBusy, respond(200, `{"move": "d3"}`))})
	if total := time.Since(began); err != nil || reply.Took > total-slow {
		t.Fatalf("charged %v of %v: %v", reply.Took, total, err)
	}
}

func TestAWrongAddressOrKeyIsNoScore(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(respond(200, `{"move": "d3"}`))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	for why, e := range map[string]spec.Engine{
		"answered 401":                    {URL: serveInTurn(t, respond(401, ""))},
		"403 Forbidden; check the key":    {URL: serveInTurn(t, respond(403, ""))},
		"404 Not Found; check the url":    {URL: serveInTurn(t, respond(404, ""))},
		"does not take the request":       {URL: serveInTurn(t, respond(422, ""))},
		"where it leads: /move/":          {URL: serveInTurn(t, respond(307, "", "Location", "/move/"), respond(200, `{"move": "d3"}`))},
		"a web page":                      {URL: serveInTurn(t, respond(200, "<!DOCTYPE html><p>Sign in"))},
		"certificate that is not trusted": {URL: untrusted.URL},
		"does not speak TLS":              {URL: strings.Replace(serveInTurn(t, hangUp), "http", "https", 1)},
		"is not a chat completion":        modelAt(serveInTurn(t, respond(200, `{"choices": []}`))),
		"too many bytes":                  modelAt(serveInTurn(t, says(strings.Repeat("x", maxCompletion)))),
	} {
		_, delays, err := askFirstMove(t, new(Host), e)
		if _, ok := errors.AsType[*StartError](err); !ok || len(delays) > 0 || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %v after %+v", why, err, delays)
		}
	}
}

func TestAServicesOwnFaultForfeitsWithItsReply(t *testing.T) {
	for body, why := range map[string]string{
		`{"move": "a1"}`:           "which is illegal",
		`{"move": "pass"}`:         "although it has a move",
		`{"id": 99, "move": "d3"}`: "of another turn",
		`{}`:                       `which has no "move"`,
		`d3`:                       "which is not a JSON object",
		``:                         "which is not a JSON object",
		`{"move": "d3", "note": "` + strings.Repeat("x", maxReply) + `"}`: "longer than 1 MiB",
	} {
		_, _, err := askFirstMove(t, new(Host), spec.Engine{URL: serveInTurn(t, respond(200, body))})
		fault, ok := errors.AsType[*referee.Fault](err)
		if !ok || fault.Termination != referee.IllegalMove || len(fault.Evidence.Dialogue) > referee.MaxEvidence {
			t.Fatalf("%s: got %v", why, err)
		}
		check.Contains(t, fault.Cause, why)
		check.Contains(t, fault.Evidence.Dialogue, `> {"id":1,`, "< 200 OK "+body[:min(len(body), 100)])
	}
	stallInBody := func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		stall(w, r)
	}
	for _, late := range []http.HandlerFunc{stall, stallInBody} {
		_, _, err := askFirstMove(t, new(Host), spec.Engine{URL: serveInTurn(t, late), Limit: spec.Limit{MoveTime: 50 * time.Millisecond}})
		if fault, ok := errors.AsType[*referee.Fault](err); !ok || fault.Termination != referee.Time {
			t.Fatalf("a late answer gives %v", err)
		}
	}
}

func TestAModelKeepsItsTriesAndTokensThroughAWait(t *testing.T) {
	busy := respond(200, `{"error": {"code": 429, "message": "upstream"}}`)
	reply, delays, err := askFirstMove(t, new(Host), modelAt(serveInTurn(t, says("a1"), busy, says("?"), says("Central.\nMove: d3"))))
	check.NoError(t, err)
	check.Equal(t, "the reply", []any{reply.Move.String(), reply.Note, *reply.Usage, len(delays)},
		[]any{"d3", "Central. Move: d3", referee.Usage{InputTokens: 300, OutputTokens: 15, IllegalTries: 2}, 1})

	reply, _, err = askFirstMove(t, new(Host), modelAt(serveInTurn(t, says("a1"), says("a1"), busy, says("a1"), says("d3"))))
	check.Equal(t, "the forfeit", []any{fmt.Sprint(err), *reply.Usage},
		[]any{`answered "a1", which plays a1, where no disc would be flipped, in try 3 of 3`, referee.Usage{InputTokens: 300, OutputTokens: 15, IllegalTries: 3}})
}

func TestAServerCannotEchoASecret(t *testing.T) {
	t.Setenv("TEST_KEY", "sk-0123456789abcdefghij\n")
	for _, form := range []struct {
		status int
		body   string
	}{{401, `{"error": {"message": "%s"}}`}, {503, "%s"}, {200, `{"retry": "%s"}`}, {200, `{"move": "%s"}`}, {200, `{"move": "d3", "note": "%s"}`}} {
		url := serveInTurn(t, func(w http.ResponseWriter, r *http.Request) {
			_, password, _ := r.BasicAuth()
			respond(form.status, fmt.Sprintf(form.body, "got "+r.Header.Get("Authorization")+" "+password+" "+r.URL.RawQuery+" "+r.FormValue("token")))(w, r)
		})
		for _, e := range []spec.Engine{{URL: url, KeyEnv: "TEST_KEY"}, {URL: strings.Replace(url, "//", "//ann:hunter2@", 1) + "?token=open%2Fsesame"}} {
			var trace strings.Builder
			reply, _, err := askFirstMove(t, &Host{Trace: NewTrace(&trace)}, e)
			check.Contains(t, fmt.Sprint(reply.Note, err), "got B", spec.Hidden)
			shown := fmt.Sprint(reply.Note, err, trace.String())
			if fault, ok := errors.AsType[*referee.Fault](err); ok {
				shown += fault.Evidence.Dialogue
			} else if failure, ok := errors.AsType[*StartError](err); ok {
				shown += failure.Evidence.Dialogue
			}
			for _, secret := range []string{"sk-0", "ghij", "hunter2", "sesame", "YW5uOmh1bnRlcjI"} {
				if strings.Contains(shown, secret) {
					t.Fatalf("%s is in %s", secret, shown)
				}
			}
		}
	}
}

func TestAServiceNeedsTrustAndItsKey(t *testing.T) {
	t.Setenv("OUTFLANK_CREDS", "private")
	t.Setenv("TEST_KEY", "two\nlines")
	refusal := func(host Host, keyEnv string) string {
		_, _, err := host.Accept(&spec.Tournament{Engines: []spec.Engine{{URL: serveInTurn(t, hangUp), KeyEnv: keyEnv}}}, 0)
		return fmt.Sprint(err)
	}
	check.Contains(t, refusal(Host{}, "TEST_UNSET"), "without --trust")
	check.Contains(t, refusal(Host{Trust: true}, "TEST_UNSET"), "TEST_UNSET, which is not set")
	check.Contains(t, refusal(Host{Trust: true}, "TEST_KEY"), "control character")
	check.Contains(t, refusal(Host{Trust: true}, "OUTFLANK_CREDS"), "the worker's own")
}

func TestAProgramGetsNoKeyButItsOwn(t *testing.T) {
	t.Setenv("MODEL_KEY", "the model's key")
	t.Setenv("BOT_KEY", "the bot's key")
	e := scriptEngine(t, "jsonl", `*) echo "[$MODEL_KEY] $BOT_KEY."`)
	e.KeyEnv = "BOT_KEY"
	_, _, err := askFirstMove(t, &Host{Roster: spec.Roster{Engines: []spec.Engine{{KeyEnv: "MODEL_KEY"}, {KeyEnv: "BOT_KEY"}}}}, e)
	check.Contains(t, fmt.Sprint(err), `"[] [hidden]."`)
}

func TestAConnectionServesManyMoves(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(respond(200, `{"move": "d3"}`))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	for range 10 {
		_, _, err := askFirstMove(t, new(Host), spec.Engine{URL: server.URL})
		check.NoError(t, err)
	}
	check.Equal(t, "connections", connections.Load(), 1)
}

func TestAProgramsNoteAndLogCannotShowItsKey(t *testing.T) {
	t.Setenv("BOT_KEY", "sk-0123456789abcdefghij")
	e := scriptEngine(t, "jsonl", `*) echo "{\"id\": 1, \"move\": \"d3\", \"note\": \"I used $BOT_KEY.\"}"`)
	e.KeyEnv = "BOT_KEY"
	var lines strings.Builder
	trace := NewTrace(&lines)
	reply, _, err := askFirstMove(t, &Host{Trace: trace}, e)
	check.NoError(t, err)
	check.Equal(t, "the note", reply.Note, "I used [hidden].")
	trace.mu.Lock()
	defer trace.mu.Unlock()
	check.Contains(t, lines.String(), `< {"id": 1, "move": "d3", "note": "I used [hidden]."}`)
}

func TestGamesWaitForABusyServiceSideBySide(t *testing.T) {
	const games = 3
	busy, host := respond(503, ""), &Host{Trust: true}
	e, _, err := host.Accept(&spec.Tournament{Engines: []spec.Engine{{URL: serveInTurn(t, busy, busy, busy, respond(200, `{"move": "d3"}`))}}}, 0)
	check.NoError(t, err)
	var waiting atomic.Int32
	all, options := make(chan struct{}), patient
	options.Waiter = WaitWhile(func(*Delay) bool {
		if waiting.Add(1) == games {
			close(all)
		}
		select {
		case <-all:
			return true
		case <-time.After(10 * time.Second):
			return false
		}
	})
	group, scheduler, errs := host.NewGroup(e, options), new(Scheduler), make([]error, games)
	scheduler.Run(games, func(i int) {
		p := group.Player(i)
		if errs[i] = p.NewGame(t.Context(), &GameSetup{Start: board.Othello.Start(), Scheduler: scheduler}); errs[i] == nil {
			_, errs[i] = p.Move(t.Context(), board.Othello.Start(), nil)
		}
	})
	check.NoError(t, errors.Join(errs...))
}
