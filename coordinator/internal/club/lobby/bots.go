package lobby

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	// A bot's move is shown no sooner than this, so that the last one can be seen.
	leastThought = 500 * time.Millisecond
	// A built-in is played here if no worker takes it so soon.
	offerBuiltin = 150 * time.Millisecond
	// Any other is offered again and again for this long at a time.
	offerEngine = 3 * time.Second
	builtinTime = 30 * time.Second
)

// botRoster is the bots that can take a seat.
type botRoster struct {
	// names is in the order of the menu, and ranked in that of a new ladder.
	names, ranked []string
	matches       map[string]*spec.Tournament // by club.Key; the bot is the first engine
	queue         botMoveQueue
	// cores bounds the built-ins that think here.
	cores chan struct{}
}

func newBotRoster(listed *spec.Tournament, wake func()) *botRoster {
	s := &botRoster{matches: map[string]*spec.Tournament{}, queue: botMoveQueue{wake: wake}, cores: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))}
	builtin := func(b engine.Builtin, name string, level int) spec.Engine {
		return spec.Engine{Name: name, Builtin: b.Name, Version: b.Version, Level: level, Limit: spec.BuiltinLimit(b, spec.Limit{})}
	}
	greedy, _ := engine.Lookup("greedy")
	add := func(e spec.Engine, from spec.Tournament) {
		if s.find(e.Name) == nil {
			s.names = append(s.names, e.Name)
		}
		// Workers take engines only as parts of a tournament.
		s.matches[club.Key(e.Name)] = &spec.Tournament{
			Name: "room", Format: spec.Match, Games: 2, Timeouts: from.Timeouts, Circumstances: spec.Circumstances{Dir: from.Dir},
			Engines: []spec.Engine{e, builtin(greedy, e.Name+" ", 0)},
		}
	}
	own := spec.Tournament{Timeouts: spec.Timeouts{Start: builtinTime, Move: builtinTime}}
	for level := 1; level <= engine.Levels; level++ {
		b, _ := engine.Level(level)
		add(builtin(b, fmt.Sprint("Level ", level), level), own)
	}
	s.ranked = slices.Clone(s.names)
	slices.Reverse(s.ranked)
	for _, b := range engine.Builtins() {
		if level, _ := engine.Level(1); b.Name != level.Name {
			add(builtin(b, b.Name, 0), own)
		}
	}
	for i := 0; listed != nil && i < len(listed.Engines); i++ {
		add(listed.Engines[i], *listed)
	}
	return s
}

func (s *botRoster) find(name string) *spec.Tournament { return s.matches[club.Key(name)] }

func (s *botRoster) identify(name string, rules board.Rules) (room.Identity, error) {
	t := s.find(name)
	if t == nil {
		return room.Identity{}, input.Errorf("there is no bot %.70q", name)
	}
	e := &t.Engines[0]
	if e.CanStart(&spec.Tournament{Rules: rules}, 0) != nil {
		return room.Identity{}, input.Errorf("the bot %s cannot play from the empty board of reversi", e.Name)
	}
	return room.Identity{ID: idOf("bot", e.Name), Name: e.Name, Bot: true}, nil
}

// menu names those that can play under the rules.
func (s *botRoster) menu(rules board.Rules) []string {
	return slices.DeleteFunc(slices.Clone(s.names), func(name string) bool {
		_, err := s.identify(name, rules)
		return err != nil
	})
}

// think tells of a bot's move, and meanwhile of what keeps it, until ctx ends.
func (s *botRoster) think(ctx context.Context, turn room.BotTurn, tell func(room.BotAnswer)) {
	t, began := s.find(turn.Bot), time.Now()
	if t == nil {
		tell(room.BotAnswer{Waiting: turn.Bot + " is no longer one of this coordinator's bots."})
		return
	}
	errand := wire.BotMoveRequest{Spec: *t, Seed: mathrand.Uint64(), Moves: turn.Moves}
	errand.Spec.Rules = turn.Rules
	for ctx.Err() == nil {
		errand.ID = rand.Text()
		answer := s.ask(ctx, &errand)
		if retry.Sleep(ctx, leastThought-time.Since(began)) != nil {
			return
		} else if tell(answer); answer.Waiting == "" {
			return
		}
		_ = retry.Sleep(ctx, time.Second) // the loop sees to ctx
	}
}

func (s *botRoster) ask(ctx context.Context, errand *wire.BotMoveRequest) room.BotAnswer {
	e, offer := &errand.Spec.Engines[0], offerEngine
	b, isBuiltin := e.Player()
	if isBuiltin {
		offer = offerBuiltin
	}
	report := s.queue.post(ctx, errand, offer)
	switch cause := fmt.Sprintf("%.200s", spec.HideEnv(*e)(report.Cause)); {
	case cause == "":
		return room.BotAnswer{Move: report.Move}
	case isBuiltin:
		return room.BotAnswer{Move: s.playHere(ctx, b, errand)}
	case report.Termination < referee.Terminations && report.Termination.GivenUp():
		return room.BotAnswer{Fault: &referee.Fault{Termination: report.Termination, Cause: cause}}
	default:
		return room.BotAnswer{Waiting: fmt.Sprintf("Waiting for %s: %s.", e.Name, cause)}
	}
}

// playHere gives any square once ctx has ended.
func (s *botRoster) playHere(ctx context.Context, b engine.Builtin, errand *wire.BotMoveRequest) board.Square {
	select {
	case s.cores <- struct{}{}:
		defer func() { <-s.cores }()
	case <-ctx.Done():
		return 0
	}
	e := &errand.Spec.Engines[0]
	p, _ := errand.Position() // it is the room's own
	player := b.NewWith(e.Limit.PerMove(), e.Numbers())
	player.NewGame(errand.Seed)
	ctx, cancel := context.WithTimeout(ctx, builtinTime)
	defer cancel()
	return player.Move(ctx, p)
}
