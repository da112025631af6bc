package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/chat"
	"github.com/outflank-reversi/outflank/internal/protocol/turn"
	"github.com/outflank-reversi/outflank/worker/internal/endpoint"
)

const (
	// The longest responses, in bytes. A model's holds its reasoning.
	maxReply, maxCompletion = 1 << 20, 8 << 20
	// maxShownBody is how many bytes of a request or a response go into the log of lines.
	maxShownBody = 16 << 10
)

// openEndpoint prepares the calls of an engine that is a service. It connects to nothing.
func (e *Engine) openEndpoint() error {
	u, err := spec.ParseURL(e.URL)
	if err != nil {
		return fmt.Errorf("engine %q has a url that %w", e.Name, err)
	}
	e.endpoint = &endpoint.Endpoint{URL: u, Key: e.key, MaxBody: maxReply}
	if !e.IsModel() {
		return nil
	} else if e.Model.Version != chat.Version {
		return fmt.Errorf("engine %q needs version %d of how models are asked, and this is %d; run the same Outflank everywhere, and submit the config again",
			e.Name, e.Model.Version, chat.Version)
	}
	u.Path, u.RawPath = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), chat.Path)+chat.Path, ""
	e.endpoint.MaxBody = maxCompletion
	return nil
}

// inspectService is Inspect for a service. Only a worker's own has a build, which is the hash of its settings.
func (e *Engine) inspectService() (spec.Build, error) {
	switch build := e.withSettings(spec.Build{}); {
	case e.Build.Hash == "":
		return build, nil
	case e.Build.Hash != build.Hash:
		return spec.Build{}, fmt.Errorf("engine %q %w: its entry in the --engines file differs; restore it, or submit the config again under a new engine name", e.Name, ErrOtherBuild)
	}
	return spec.Build{}, nil
}

// service plays an engine by posting each turn to its URL.
type service struct {
	engine   *Engine
	options  Options
	limit    spec.Limit
	told     protocol.Limit
	watchdog watchdog
	hide     func(string) string
	log      func(mark byte, line []byte) // may be nil
	// calls has a place for each call that the engine's concurrency allows. The players of a Group share it.
	calls chan struct{}

	game  GameSetup
	clock referee.Clock
	// request and response are those of the last call.
	request  []byte
	response endpoint.Response
}

func newService(host *Host, e *Engine, options Options, limit spec.Limit, w watchdog, calls chan struct{}) Player {
	scaled := e.Engine
	scaled.Limit = limit
	s := &service{
		engine: e, options: options, limit: limit, told: scaled.LimitToSend(), watchdog: w, calls: calls,
		hide: e.hider(nil), log: host.Trace.open(e, []string{"POST", e.ShownURL()}),
	}
	if e.IsModel() {
		return &model{service: s}
	}
	return s
}

func (s *service) NewGame(_ context.Context, g *GameSetup) error {
	s.game, s.clock = *g, referee.NewClock(s.limit)
	return nil
}

func (s *service) Move(ctx context.Context, p board.Position, moves []board.Square) (reply referee.Reply, err error) {
	id := s.engine.turns.Add(1)
	var answer protocol.Answer
	err = s.post(ctx, turn.Append(nil, id, s.game.turn(p, moves, &s.clock, s.told, s.options.Rules)), 0)
	if err == nil {
		answer, err = turn.ParseResponse(s.response.Body, id, p)
		if busy, ok := errors.AsType[*protocol.Retry](err); ok {
			busy.Why, busy.After = askedToRetry+busy.Why, s.response.RetryAfter
		}
	} else if errors.Is(err, endpoint.ErrLongBody) {
		err = &protocol.Violation{Reply: string(s.response.Body), Why: fmt.Sprintf("which is longer than %d MiB", maxReply>>20)}
	}
	return s.conclude(ctx, answer, s.response.Took, err)
}

// post makes one call, for a move that has used some of its time already.
func (s *service) post(ctx context.Context, request []byte, used time.Duration) (err error) {
	s.request = request
	s.trace('>', "", request)
	allowance := min(s.clock.Allowance(), s.watchdog.limit) - used
	s.game.Scheduler.await(func() {
		s.calls <- struct{}{}
		defer func() { <-s.calls }()
		s.response, err = s.engine.endpoint.Post(ctx, request, s.options.Timeouts.Start, allowance)
	})
	if s.response.Status != "" {
		s.trace('<', s.response.Status+" ", s.response.Body)
	}
	return err
}

func (s *service) trace(mark byte, prefix string, body []byte) {
	if s.log != nil {
		s.log(mark, []byte(prefix+hideAndCut(string(body), s.hide, maxShownBody)))
	}
}

// conclude charges a move's time, or else says whose fault err is.
func (s *service) conclude(ctx context.Context, answer protocol.Answer, took time.Duration, err error) (referee.Reply, error) {
	reply := toReply(answer, s.engine.Speaks().Reports, s.hide)
	reply.Took = max(1, took)
	if err == nil {
		s.clock.Charge(took)
		return reply, nil
	} else if _, retry := errors.AsType[*protocol.Retry](err); retry || ctx.Err() != nil {
		return reply, cmp.Or(ctx.Err(), err)
	}
	var fault *referee.Fault
	switch violation, violated := errors.AsType[*protocol.Violation](err); {
	case violated:
		violation.Reply = hideAndCut(violation.Reply, s.hide, referee.MaxCause)
		fault = &referee.Fault{Termination: referee.IllegalMove, Cause: violation.Error()}
	case !errors.Is(err, endpoint.ErrLate):
		return reply, &StartError{s.engine, errors.New(s.engine.ShownURL() + " " + s.hide(err.Error())), s.evidence()}
	case s.clock.Allowance() > s.watchdog.limit:
		fault = s.watchdog.expired()
	default:
		fault = s.clock.Overrun()
	}
	fault.Evidence = s.evidence()
	return reply, fault
}

// evidence returns the last call, cut so that both halves are kept.
func (s *service) evidence() referee.Evidence {
	const half = referee.MaxEvidence/2 - 50
	dialogue := "> " + hideAndCut(string(s.request), s.hide, half) + "\n"
	if r := s.response; r.Status != "" {
		dialogue += "< " + r.Status + " " + strings.Join(strings.Fields(hideAndCut(string(r.Body), s.hide, half)), " ") + "\n"
	}
	return referee.Evidence{Dialogue: dialogue}
}

func (s *service) EndGame() { s.request, s.response = nil, endpoint.Response{} }

func (*service) Pause() {}

func (*service) Close() {}
