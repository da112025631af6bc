package explain

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/outflank-reversi/outflank/engine/board"
)

// minEvaluations is the fewest evaluations that are compared with the judge's values.
const minEvaluations = 30

// Evaluation compares the engine's own evaluations of its moves with the judge's values of them.
type Evaluation struct {
	Moves int `json:"moves"`
	// Sign is "mover" if a positive evaluation means that the engine leads, as it should. It may be "opponent",
	// "black" or "white", or "unrelated". The figures below are taken after putting the sign right.
	Sign        string  `json:"sign"`
	Correlation float64 `json:"correlation"`
	// Scale is the spread of the evaluations over that of the judge's values. It is near 1 if they are in discs.
	Scale  float64           `json:"scale"`
	Phases []EvaluationError `json:"phases"`
	// Sentence says what the figures mean.
	Sentence string `json:"sentence"`
}

// EvaluationError says how far the evaluations of one phase are from the judge's values.
type EvaluationError struct {
	Name  string `json:"name"`
	Exact bool   `json:"exact"`
	Moves int    `json:"moves"`
	// Error is the mean distance in discs, and Bias the mean by which the engine overrates its position.
	Error float64 `json:"error"`
	Bias  float64 `json:"bias"`
	// WrongSide is the share of moves at which the two disagree about who leads, beyond the judge's doubt.
	WrongSide float64 `json:"wrong_side"`
}

// signs has the ways to sign an evaluation, with the factors that put it right for Black and for White.
var signs = []struct {
	name, fault string
	factor      [2]float64
}{
	{"mover", "", [2]float64{1, 1}},
	{"opponent", "have the wrong sign", [2]float64{-1, -1}},
	{"black", "are from Black's side, not the mover's", [2]float64{board.Black: 1, board.White: -1}},
	{"white", "are from White's side, not the mover's", [2]float64{board.Black: -1, board.White: 1}},
}

// minSpread is the least standard deviation of the judge's values, in discs, from which a sign or a scale can be told.
// Below it the games were level throughout, and the judge's own error is as large as any lead.
const minSpread = 5

// minCorrelation is the least at which evaluations are taken to follow the judge's values.
const minCorrelation = 0.2

// evaluation returns nil if the engine reports too few evaluations.
func (s *study) evaluation() *Evaluation {
	var moves []*move
	var truth []float64
	for _, m := range s.moves {
		if m.own && m.Ply < len(m.seat.notes) && m.seat.notes[m.Ply].HasEval {
			moves, truth = append(moves, m), append(truth, m.PlayedDiscs)
		}
	}
	if len(moves) < minEvaluations {
		return nil
	}
	e := &Evaluation{Moves: len(moves)}
	var claims []float64
	var fault string
	level := stat.StdDev(truth, nil) < minSpread
	for i, sign := range signs {
		signed := make([]float64, len(moves))
		for j, m := range moves {
			signed[j] = sign.factor[m.Before.Turn] * m.seat.notes[m.Ply].Eval
		}
		correlation := ratio(stat.Covariance(signed, truth, nil), stat.StdDev(signed, nil)*stat.StdDev(truth, nil))
		if i == 0 || !level && correlation > max(minCorrelation, e.Correlation+minCorrelation) {
			claims, fault, e.Sign, e.Correlation = signed, sign.fault, sign.name, correlation
		}
	}
	e.Scale = ratio(stat.StdDev(claims, nil), stat.StdDev(truth, nil))
	if math.IsNaN(e.Correlation+e.Scale) || math.IsInf(e.Scale, 0) { // a file's evaluations may be too large to square
		return nil
	}
	var distance float64
	for _, phase := range phases {
		row := EvaluationError{Name: phase.name, Exact: phase.kinds == inEnding}
		for i, m := range moves {
			if m.kinds&phase.kinds != 0 {
				row.add(claims[i], truth[i], m.Exact)
			}
		}
		if row.Moves > 0 {
			e.Phases, distance = append(e.Phases, row), distance+row.Error*float64(row.Moves)
		}
	}
	e.word(fault, distance/float64(len(moves)), level)
	return e
}

// add takes one move into the means.
func (e *EvaluationError) add(claim, truth float64, exact bool) {
	e.Moves++
	n, wrong := float64(e.Moves), 0.0
	if claim*truth < 0 && (exact || math.Abs(truth) >= minOpinion) {
		wrong = 1
	}
	e.Error += (math.Abs(claim-truth) - e.Error) / n
	e.Bias += (claim - truth - e.Bias) / n
	e.WrongSide += (wrong - e.WrongSide) / n
}

func (e *Evaluation) word(fault string, distance float64, level bool) {
	if level {
		e.Sentence = fmt.Sprintf("Its evaluations are %.1f discs from the judge's values on average, in games too level to check their sign and scale.", distance)
		return
	} else if e.Correlation < minCorrelation {
		e.Sign = "unrelated"
		e.Sentence = fmt.Sprintf("Its evaluations say little about who leads: their correlation with the judge's values is %.2f.", e.Correlation)
		return
	}
	e.Sentence = "Its evaluations "
	if fault != "" {
		e.Sentence += fault + ". With that put right, they "
	}
	e.Sentence += fmt.Sprintf("are %.1f discs from the judge's values on average, with a correlation of %.2f.", distance, e.Correlation)
	if e.Scale < 0.5 || e.Scale > 2 {
		decimals := max(0, 1-int(math.Round(math.Log10(e.Scale))))
		e.Sentence += fmt.Sprintf(" They seem not to be in discs: they are %.*f times as large.", decimals, e.Scale)
	}
}
