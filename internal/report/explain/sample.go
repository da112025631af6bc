package explain

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
)

// DefaultGames is the size of a sample, unless the user asks for another.
const DefaultGames = 200

// MinReportGames is the smallest part of a sample that a report file explains.
const MinReportGames = 20

// maxRemembered bounds the memory that finding repeated games takes.
const maxRemembered = 1 << 20

// game is what is kept of a sampled game.
type game struct {
	judge.Game
	id          string
	rules       board.Rules
	players     [2]string // by colour
	notes       []record.Note
	clocks      [2]gamefile.Clock
	result      float64 // Black's score
	hasResult   bool
	adjudicated bool
	// pair is the same for both games of a pair, and decides which games are sampled.
	pair uint64
}

// score returns a colour's points.
func (g *game) score(side board.Colour) float64 {
	if side == board.Black {
		return g.result
	}
	return 1 - g.result
}

// Sample is a choice among one engine's games.
type Sample struct {
	// Games is what the judge is to be given.
	Games []judge.Game

	engine   string
	games    []*game // as Games; a pair's games are neighbours
	counts   Counts
	forfeits []Forfeit
}

// Sampler chooses among an engine's games, in memory that does not grow with their number. It takes whole pairs,
// by a hash of their ids. So the same games give the same sample, and more games change only a part of it.
type Sampler struct {
	sample Sample
	size   int
	seen   map[uint64]bool
	points float64
}

// NewSampler returns a Sampler that keeps at most size games, or all if size is 0.
func NewSampler(engine string, size int) *Sampler {
	return &Sampler{sample: Sample{engine: engine}, size: size, seen: map[uint64]bool{}}
}

// Players returns the names of Black and White. A player without a name is called by its colour.
func Players(g *gamefile.Game) [2]string {
	return [2]string{cmp.Or(g.Black, board.Black.String()), cmp.Or(g.White, board.White.String())}
}

// Add offers a game, and copies what it keeps. It passes over other engines' games, and refuses anti-othello.
func (s *Sampler) Add(from *gamefile.Game) error {
	g := &game{
		Game: judge.Game{Start: from.Start, Moves: from.Moves, OpeningPlies: from.OpeningPlies},
		id:   from.ID, rules: from.Rules, players: Players(from), result: from.Result, hasResult: from.HasResult,
		adjudicated: from.Termination == referee.Adjudicated.String(),
	}
	sides := s.sample.sides(g)
	if len(sides) == 0 {
		return nil
	} else if g.rules == board.AntiOthello {
		return input.Errorf("these games are anti-othello, which cannot be explained: the judge plays to have the most discs")
	}
	if g.id == "" {
		g.id = fmt.Sprintf("#%d", from.Place)
	}
	counts := &s.sample.counts
	counts.Played++
	lost := false
	for _, side := range sides {
		if g.hasResult {
			s.points, counts.withResult = s.points+g.score(side), counts.withResult+1
			lost = lost || g.score(side) == 0
		}
	}
	switch {
	case from.Forfeit() && lost:
		s.countForfeit(g.id, from)
	case from.Forfeit():
		counts.OpponentsForfeited++
	case g.FirstJudged() == len(g.Moves):
		counts.WithoutMoves++
	default:
		s.keep(g, sides, from)
	}
	return nil
}

// sides returns the engine's colours in a game. It has both if it played under one name against itself.
func (s *Sample) sides(g *game) (sides []board.Colour) {
	for side, name := range g.players {
		if name == s.engine {
			sides = append(sides, board.Colour(side))
		}
	}
	return sides
}

func (s *Sampler) countForfeit(id string, g *gamefile.Game) {
	s.sample.counts.Forfeited++
	kind := slices.IndexFunc(s.sample.forfeits, func(f Forfeit) bool { return f.Termination == g.Termination })
	if kind < 0 {
		kind = len(s.sample.forfeits)
		s.sample.forfeits = append(s.sample.forfeits, Forfeit{Termination: g.Termination, Game: id, Cause: g.Cause})
	}
	s.sample.forfeits[kind].Games++
}

func (s *Sampler) keep(g *game, sides []board.Colour, from *gamefile.Game) {
	content := hash(fmt.Sprintf("%v %v", g.Start, sides) + record.FormatTranscript(canonical(g.Start, g.Moves)))
	if s.seen[content] {
		s.sample.counts.Repeated++
		return
	} else if len(s.seen) < maxRemembered {
		s.seen[content] = true
	}
	g.pair = content
	if from.Pair != "" {
		g.pair = hash(from.Pair)
	}
	g.Moves, g.notes, g.clocks = slices.Clone(g.Moves), slices.Clone(from.Notes), clocksOf(from)
	s.sample.games = append(s.sample.games, g)
	if s.size > 0 && len(s.sample.games)/4 > s.size {
		s.cut(2 * s.size) // the rest is a margin for pairs whose second game is still to come
	}
}

// cut sorts the games by pair, and keeps at most size of them, or all if size is 0.
func (s *Sampler) cut(size int) {
	games := s.sample.games
	slices.SortStableFunc(games, func(a, b *game) int { return cmp.Compare(a.pair, b.pair) })
	if size > 0 && len(games) > size {
		if size > 1 && games[size].pair == games[size-1].pair {
			size--
		}
		s.sample.games = games[:size]
	}
}

// Played counts the engine's games so far.
func (s *Sampler) Played() int64 { return s.sample.counts.Played }

// Sample returns the choice among the games so far.
func (s *Sampler) Sample() *Sample {
	s.cut(s.size)
	sample := s.sample
	sample.counts.Judged, sample.counts.Score = len(sample.games), ratio(s.points, float64(sample.counts.withResult))
	for _, g := range sample.games {
		sample.Games = append(sample.Games, g.Game)
	}
	return &sample
}

// First returns the sample of its first n games, which is the one that a smaller Sampler chooses.
func (s *Sample) First(n int) *Sample {
	first := *s
	first.Games, first.games, first.counts.Judged = s.Games[:n], s.games[:n], n
	return &first
}

// canonical turns moves from Othello's start so that they begin with f5, as books write them. Lines that
// differ only by a symmetry are then equal.
func canonical(start board.Position, moves []board.Square) []board.Square {
	if start != board.Othello.Start() || len(moves) == 0 {
		return moves
	}
	for turn := range opening.Symmetry(opening.Symmetries) {
		if turn.Square(moves[0]).String() == "f5" {
			return turn.AppendMoves(nil, moves)
		}
	}
	return moves
}

func hash(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.LittleEndian.Uint64(sum[:])
}
