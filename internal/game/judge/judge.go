// Package judge values moves with the built-in search, for explain, engine suite,
// screens and the dashboard. Its efforts are depths, so every machine gives the same
// answers, whatever it judged before. It plays to have the most discs, and so cannot
// judge anti-othello.
//
// A value is the mover's final lead in discs: exact, or else the search's opinion.
// Every function is safe for concurrent use, and fails only for an illegal move or
// when its context ends.
package judge

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

// revision rises whenever a change to this package changes a judgement.
const revision = 2

// Version names the judge. Two judges of one version give the same answers.
func Version() string {
	search, _ := engine.Lookup("search")
	return fmt.Sprintf("%d-%d", search.Version, revision)
}

// Effort says how hard a position is judged.
type Effort struct {
	// Depth is the search's, in plies.
	Depth int
	// Solve is the most empty squares at which a position is sure to be solved.
	Solve int
}

// The standard effort, at which whole games are judged.
const (
	Depth        = 12
	SolveEmpties = 20
)

// Standard returns the effort at which whole games are judged.
func Standard() Effort { return Effort{Depth, SolveEmpties} }

// Value is a move's value for the side that plays it.
type Value = engine.Judgement

// Judgement compares a move that was played with the best move.
type Judgement struct {
	// Ply is the index of the move in Game.Moves.
	Ply int
	// Before is the position in which the move was played, after any pass.
	Before board.Position
	// Best is Played if no move is better.
	Played, Best board.Square
	// PlayedDiscs is never above BestDiscs.
	PlayedDiscs, BestDiscs float64
	// Exact is true if both values are solved.
	Exact bool
}

// Loss returns the discs that the played move gave away.
func (v Judgement) Loss() float64 { return v.BestDiscs - v.PlayedDiscs }

// Forced reports whether the played move was the only legal one.
func (v Judgement) Forced() bool { return bits.OnesCount64(v.Before.Moves()) == 1 }

// Move judges the move played in p.
func Move(ctx context.Context, p board.Position, played board.Square, e Effort) (Judgement, error) {
	all, err := Game{Start: p, Moves: []board.Square{played}}.judge(ctx, 0, e)
	if err != nil {
		return Judgement{}, err
	}
	return all[0], nil
}

// One values one move of p. The value does not depend on which others are asked about.
func One(ctx context.Context, p board.Position, move board.Square, e Effort) (Value, error) {
	next, legal := p.Play(move)
	if !legal || p.Empties() > e.Solve || centreIsOpen(p) {
		return engine.JudgeMove(ctx, p, move, e.Depth)
	}
	margin, err := engine.Solve(ctx, next)
	return Value{Move: move, Discs: float64(-margin), Exact: true}, err
}

// Two values two moves of p at one depth, so that their difference has no bias.
func Two(ctx context.Context, p board.Position, a, b board.Square, e Effort) (first, second Value, err error) {
	first, err = One(ctx, p, a, e)
	if err != nil || a == b {
		return first, first, err
	}
	second, err = One(ctx, p, b, e)
	return first, second, err
}

// centreIsOpen reports whether some of reversi's first four discs, which capture
// nothing, are still to be placed.
func centreIsOpen(p board.Position) bool {
	start := board.Othello.Start()
	return (start.Mover|start.Other)&^(p.Mover|p.Other) != 0
}
