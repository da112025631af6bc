package judge

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// A packed judgement is the best move with exactBit, and the two values in unitsPerDisc. That is finer than the
// search's own unit, so nothing is rounded.
const packedSize, exactBit, unitsPerDisc = 5, 0x80, 256

// recheckEmpties is the size of ending that Verify solves again, in well under a millisecond.
const recheckEmpties = 12

func (g Game) text() string {
	return fmt.Sprintf("%s,%s,%d", g.Start, record.FormatTranscript(g.Moves), g.FirstJudged())
}

// Key names a game's judgements. It changes with Version.
func (g Game) Key() string {
	sum := sha256.Sum256([]byte(Version() + "," + g.text()))
	return hex.EncodeToString(sum[:16])
}

// MarshalText implements encoding.TextMarshaler.
func (g Game) MarshalText() ([]byte, error) { return []byte(g.text()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. It refuses illegal moves.
func (g *Game) UnmarshalText(text []byte) error {
	start, rest, _ := strings.Cut(string(text), ",")
	moves, number, _ := strings.Cut(rest, ",")
	openingPlies, err := strconv.Atoi(number)
	if err != nil {
		return fmt.Errorf("%.80q is not a game to judge", text)
	}
	*g, err = ParseGame(start, moves, openingPlies)
	return err
}

// Check fails if a move is illegal.
func (g Game) Check() error {
	_, err := g.blankJudgements(len(g.Moves))
	return err
}

// Pack encodes the result of Game.Judge.
func Pack(judgements []Judgement) []byte {
	data := make([]byte, 0, packedSize*len(judgements))
	for _, v := range judgements {
		first := byte(v.Best)
		if v.Exact {
			first |= exactBit
		}
		data = append(data, first)
		for _, discs := range []float64{v.PlayedDiscs, v.BestDiscs} {
			data = binary.BigEndian.AppendUint16(data, uint16(int16(discs*unitsPerDisc)))
		}
	}
	return data
}

// Unpack decodes the game's judgements. It fails unless each is possible by itself.
func (g Game) Unpack(data []byte) ([]Judgement, error) {
	all, err := g.blankJudgements(g.FirstJudged())
	if err != nil {
		return nil, err
	} else if len(data) != packedSize*len(all) {
		return nil, fmt.Errorf("%d bytes are not the judgements of %d moves", len(data), len(all))
	}
	discs := func(b []byte) float64 { return float64(int16(binary.BigEndian.Uint16(b))) / unitsPerDisc }
	for i := range all {
		v, b := &all[i], data[packedSize*i:]
		v.Best, v.Exact, v.PlayedDiscs, v.BestDiscs = board.Square(b[0]&^exactBit), b[0]&exactBit != 0, discs(b[1:]), discs(b[3:])
		if v.Before.Moves()&v.Best.Bit() == 0 || v.PlayedDiscs < -64 || v.BestDiscs > 64 || v.Loss() < 0 || (v.Loss() == 0) != (v.Best == v.Played) {
			return nil, fmt.Errorf("the judgement of move %d is impossible", v.Ply+1)
		}
	}
	return all, nil
}

// Verify checks packed judgements from another machine, as far as that is cheap. The ending must be exact, each exact
// value must follow from the next, and the last ones must be what this machine's solver finds.
func (g Game) Verify(data []byte) error {
	all, err := g.Unpack(data)
	for i, v := range all {
		if !centreIsOpen(v.Before) && !isPlausible(v, all[i+1:]) {
			return fmt.Errorf("the exact judgement of move %d is wrong", v.Ply+1)
		}
	}
	return err
}

func isPlausible(v Judgement, later []Judgement) bool {
	if !v.Exact {
		return v.Before.Empties() > SolveEmpties
	}
	if math.Mod(v.PlayedDiscs, 2) != 0 || math.Mod(v.BestDiscs, 2) != 0 {
		return false
	}
	if len(later) > 0 {
		next, follows := later[0], -later[0].BestDiscs
		if next.Before.Turn == v.Before.Turn {
			follows = next.BestDiscs
		}
		if !next.Exact || v.PlayedDiscs != follows {
			return false
		}
	}
	if v.Before.Empties() > recheckEmpties {
		return true
	}
	// These fail only when their context ends.
	margin, _ := engine.Solve(context.Background(), v.Before)
	played, best, _ := Two(context.Background(), v.Before, v.Played, v.Best, Standard())
	return v.BestDiscs == float64(margin) && v.BestDiscs == best.Discs && v.PlayedDiscs == played.Discs
}
