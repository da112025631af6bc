// Package index indexes a run's games for the dashboard, at about 14 bytes a
// game. It is a cache of the log, and does no IO.
package index

import (
	"maps"
	"sort"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Index is one run's index. It is not safe for concurrent use.
type Index struct {
	// score decides which stored pairs count, just as it does for the standings.
	score    *scoring.Score
	reporter *scoring.Reporter // nil when out of date
	source   *opening.Source

	rows []row
	// rowsByEngine has the numbers of each engine's rows.
	rowsByEngine [][]uint32
	// hasTermination has the terminations that occur, which spares a search for forfeits.
	hasTermination [referee.Terminations]bool
	// entries says where in the log the rows are.
	entries []entry
	// openings has each once, and numbers their places by their moves.
	openings       []string
	openingNumbers map[string]uint32
	thinkTimes     []thinkTime // by engine
	history        history
	key            []byte
}

// row is a pair. In game i, engine i of its pairing has Black.
type row struct {
	pairing, rep, opening uint32
	margins               [2]int8 // Black's
	terminations          [2]referee.Termination
}

type entry struct {
	firstRow int
	position uint64
}

// New starts with no games, and expects about so many. The openings are the run's.
func New(run *tournament.Run, openings *opening.Source, games int64) *Index {
	n := len(run.Spec.Engines)
	return &Index{
		score: scoring.New(run), source: openings, openingNumbers: map[string]uint32{},
		rows: make([]row, 0, games/2), rowsByEngine: make([][]uint32, n), thinkTimes: make([]thinkTime, n), history: newHistory(n, games/2),
	}
}

// Run is what is indexed.
func (g *Index) Run() *tournament.Run { return g.score.Run() }

// Follow takes in the run's latest events. It reports false if those call for a new Gallery.
func (g *Index) Follow(run *tournament.Run) bool {
	if run == g.Run() {
		return true
	}
	g.reporter = nil
	return maps.Equal(run.Withdrawn, g.Run().Withdrawn) && g.score.Follow(run)
}

// Add takes the log's next pair.
func (g *Index) Add(from scoring.Origin, p *referee.Pair) {
	if !g.score.Add(p, from) {
		return
	}
	g.reporter = nil
	plan := g.score.Plan()
	at, _ := plan.Index(p.Key)
	if !g.Run().Plays(plan.Pairings[at]) {
		return
	}
	if n := len(g.entries); n == 0 || g.entries[n-1].position != from.Position {
		g.entries = append(g.entries, entry{len(g.rows), from.Position})
	}
	r := row{pairing: uint32(at), rep: uint32(p.Rep), opening: g.openingOf(p)}
	start, engines := g.Start(p), plan.Pairings[at].Engines
	for i := range p.Games {
		game := &p.Games[i]
		g.rowsByEngine[engines[i]] = append(g.rowsByEngine[engines[i]], uint32(len(g.rows)))
		r.margins[i], r.terminations[i], g.hasTermination[game.Termination] = int8(game.Margin), game.Termination, true
		addThinkTime([2]*thinkTime{&g.thinkTimes[engines[i]], &g.thinkTimes[engines[1-i]]}, start, p, game)
	}
	g.rows = append(g.rows, r)
	g.history.update(g)
}

// Start is the board before a pair's opening.
func (g *Index) Start(p *referee.Pair) board.Position {
	if t := &g.Run().Spec; !t.Openings.Positions {
		return t.Rules.Start()
	}
	start, _ := g.source.Append(nil, p.Key, p.Rep)
	return start
}

func (g *Index) openingOf(p *referee.Pair) uint32 {
	setUp, moves := "", p.Games[0].Squares[:p.OpeningPlies]
	if start := g.Start(p); start != g.Run().Spec.Rules.Start() {
		setUp = start.String() + " "
	}
	g.key = append(g.key[:0], setUp...)
	for _, move := range moves {
		g.key = append(g.key, 'a'+byte(move%8), '1'+byte(move/8))
	}
	number, known := g.openingNumbers[string(g.key)]
	if !known {
		name := setUp + record.FormatTranscript(moves)
		number = uint32(len(g.openings))
		g.openings, g.openingNumbers[name] = append(g.openings, name), number
	}
	return number
}

// Reporter rates the games that have been added.
func (g *Index) Reporter() *scoring.Reporter {
	if g.reporter == nil {
		g.reporter = g.score.Reporter()
	}
	return g.reporter
}

// repLimit is the first repetition that does not count: a test reads its pairs in order.
func (g *Index) repLimit() uint32 {
	if g.Run().Spec.SPRT != nil {
		return uint32(g.score.Pairs)
	}
	return 1<<32 - 1
}

func (g *Index) positionOf(row int) uint64 {
	return g.entries[sort.Search(len(g.entries), func(i int) bool { return g.entries[i].firstRow > row })-1].position
}
