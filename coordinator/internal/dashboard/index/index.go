// Package index indexes a run's games for the dashboard, at about 14 bytes a
// game. It is a cache of the log, and does no IO.
package index

import (
	"iter"
	"maps"
	"math"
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
	// score decides which stored pairs count, by the same code as the driver's score. The index has a
	// score of its own because it reads the log at its own pace, and for earlier runs too.
	score    *scoring.Score
	reporter *scoring.Reporter // nil when out of date
	source   *opening.Source

	rows []row
	// rowsByEngine has the numbers of each engine's rows.
	rowsByEngine [][]uint32
	// hasTermination marks the terminations that occur, so that a search for any other can stop at once.
	hasTermination [referee.Terminations]bool
	// entries has the log position of each stretch of rows.
	entries []entry
	// openings has each different opening as text, and openingNumbers has each text's index.
	openings       []string
	openingNumbers map[string]uint32
	thinkTimes     []thinkTime // by engine
	history        history
	// key is a buffer for openingOf.
	key []byte
}

// row is what filters and sums need of a pair, kept small because millions are in memory. The moves stay
// in the log. In game i, engine i of the pairing has Black.
type row struct {
	pairing, rep, opening uint32
	margins               [2]int8 // Black's lead in each game
	terminations          [2]referee.Termination
}

// entry is the log position of the rows from firstRow up to the next entry's firstRow.
type entry struct {
	firstRow int
	position uint64
}

// New returns a run's index with no games, and room for so many. openings may be nil unless the run starts
// from set-up positions.
func New(run *tournament.Run, openings *opening.Source, games int64) *Index {
	n := len(run.Spec.Engines)
	return &Index{
		score: scoring.New(run), source: openings, openingNumbers: map[string]uint32{},
		rows: make([]row, 0, games/2), rowsByEngine: make([][]uint32, n), thinkTimes: make([]thinkTime, n), history: newHistory(n, games/2),
	}
}

// Run returns the run that is indexed.
func (ix *Index) Run() *tournament.Run { return ix.score.Run() }

// Follow moves the index on to a later state of its run. It reports false if other games count now, so
// that a new Index must be made.
func (ix *Index) Follow(run *tournament.Run) bool {
	if run == ix.Run() {
		return true
	}
	ix.reporter = nil
	return maps.Equal(run.Withdrawn, ix.Run().Withdrawn) && ix.score.Follow(run)
}

// Add takes in the log's next pair, and ignores a pair that does not count in the run.
func (ix *Index) Add(from scoring.Origin, p *referee.Pair) {
	if !ix.score.Add(p, from) {
		return
	}
	ix.reporter = nil
	plan := ix.score.Plan()
	at, _ := plan.Index(p.Key)
	if !ix.Run().Plays(plan.Pairings[at]) {
		return
	}
	if n := len(ix.entries); n == 0 || ix.entries[n-1].position != from.Position {
		ix.entries = append(ix.entries, entry{len(ix.rows), from.Position})
	}
	r := row{pairing: uint32(at), rep: uint32(p.Rep), opening: ix.openingOf(p)}
	start, engines := ix.Start(p), plan.Pairings[at].Engines
	for i := range p.Games {
		game := &p.Games[i]
		ix.rowsByEngine[engines[i]] = append(ix.rowsByEngine[engines[i]], uint32(len(ix.rows)))
		r.margins[i], r.terminations[i], ix.hasTermination[game.Termination] = int8(game.Margin), game.Termination, true
		addThinkTime([2]*thinkTime{&ix.thinkTimes[engines[i]], &ix.thinkTimes[engines[1-i]]}, start, p, game)
	}
	ix.rows = append(ix.rows, r)
	ix.history.update(ix)
}

// Start returns the board before a pair's opening.
func (ix *Index) Start(p *referee.Pair) board.Position {
	if t := &ix.Run().Spec; !t.Openings.Positions {
		return t.Rules.Start()
	}
	start, _ := ix.score.Plan().Opening(ix.source, nil, p.Key, p.Rep)
	return start
}

// openingOf returns the index in openings of a pair's opening, which it adds if new.
func (ix *Index) openingOf(p *referee.Pair) uint32 {
	setUp, moves := "", p.Games[0].Squares[:p.OpeningPlies]
	if start := ix.Start(p); start != ix.Run().Spec.Rules.Start() {
		setUp = start.String() + " "
	}
	ix.key = append(ix.key[:0], setUp...)
	for _, move := range moves {
		ix.key = append(ix.key, 'a'+byte(move%8), '1'+byte(move/8))
	}
	number, known := ix.openingNumbers[string(ix.key)]
	if !known {
		name := setUp + record.FormatTranscript(moves)
		number = uint32(len(ix.openings))
		ix.openings, ix.openingNumbers[name] = append(ix.openings, name), number
	}
	return number
}

// Reporter returns a reporter for the games that have been added.
func (ix *Index) Reporter() *scoring.Reporter {
	if ix.reporter == nil {
		ix.reporter = ix.score.Reporter()
	}
	return ix.reporter
}

// order is a direction through the rows.
type order bool

const (
	oldestFirst order = false
	newestFirst order = true
)

// allEngines takes the place of an engine's index, to ask for every engine's rows.
const allEngines = -1

// countedRows yields an engine's rows that count in the standings, each with its number. A sequential test
// reads its pairs in order, so those that it has not reached are left out.
func (ix *Index) countedRows(engine int, order order) iter.Seq2[int, *row] {
	return func(yield func(int, *row) bool) {
		rows, count, repLimit := ix.rows, len(ix.rows), uint32(math.MaxUint32)
		var numbers []uint32
		if engine != allEngines {
			numbers = ix.rowsByEngine[engine]
			count = len(numbers)
		}
		if ix.Run().Spec.Sequential() {
			repLimit = uint32(ix.score.Pairs)
		}
		for at := range count {
			if order == newestFirst {
				at = count - 1 - at
			}
			if numbers != nil {
				at = int(numbers[at])
			}
			if r := &rows[at]; r.rep < repLimit && !yield(at, r) {
				return
			}
		}
	}
}

// positionOf returns the log position of a row's pair.
func (ix *Index) positionOf(row int) uint64 {
	return ix.entries[sort.Search(len(ix.entries), func(i int) bool { return ix.entries[i].firstRow > row })-1].position
}
