// Package train makes the evaluations by self-play. In each round the evaluation so
// far plays games against itself, and the endgames are solved. A new evaluation is
// then fitted to the games. The pattern weights begin from nothing, and the network
// from the games of the built-in pattern weights.
package train

import (
	"context"
	"io"

	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// One game in heldOutEvery is kept out of the fit, to measure the error.
const heldOutEvery = 32

// Trainer holds the rounds that have been played.
type Trainer struct {
	Plan
	rounds [][]labelledGame
	// network is the latest that was fitted, after fittedRounds rounds.
	network      *eval.Network
	fittedRounds int
}

// Fitted is an evaluation that a training has made.
type Fitted struct {
	eval.Evaluation
	// Rounds counts those that had been played when it was fitted.
	Rounds int
	// Encode writes the file that is embedded in the binary. It is nil if Rounds is 0.
	Encode func(io.Writer) error
}

// Played counts the rounds so far, and their games.
func (t *Trainer) Played() (rounds, games int) { return len(t.rounds), t.gamesBefore(len(t.rounds)) }

// Play plays the next round with the evaluation that Fit last returned. It calls
// progress after each game, from several goroutines.
func (t *Trainer) Play(ctx context.Context, e eval.Evaluation, threads int, progress func()) error {
	games, err := t.round(len(t.rounds)).play(ctx, e, threads, progress)
	if err == nil {
		t.rounds = append(t.rounds, games)
	}
	return err
}

// Fit returns the evaluation that plays the next round, or after the last round the
// training's result. The games decide every fit, so they are all that a Trainer needs
// to resume.
func (t *Trainer) Fit(ctx context.Context) (Fitted, error) {
	if t.Network {
		return t.fitNetwork(ctx)
	}
	values := t.fitPatterns(ctx)
	return Fitted{eval.New(values), len(t.rounds), func(w io.Writer) error { return eval.Encode(w, values) }}, context.Cause(ctx)
}

// fitPatterns uses the later half of the rounds, as the first are of very weak play.
func (t *Trainer) fitPatterns(ctx context.Context) [][eval.Knots]int16 {
	epochs := 2
	if len(t.rounds) == patternRounds {
		epochs = 5
	}
	games, _ := split(t.rounds[len(t.rounds)/2:])
	return fit(ctx, games, epochs, randomStream(t.Seed, -1-len(t.rounds)))
}

// fitNetwork makes each of the networkFits that has its rounds, and has not been made yet.
func (t *Trainer) fitNetwork(ctx context.Context) (Fitted, error) {
	for _, fit := range networkFits {
		if fit.end <= t.fittedRounds || fit.end > len(t.rounds) {
			continue
		}
		network := fit.run(ctx, t.network, t.rounds, randomStream(t.Seed, -1-fit.end))
		if ctx.Err() != nil {
			return Fitted{}, context.Cause(ctx)
		}
		t.network, t.fittedRounds = network, fit.end
	}
	if t.network == nil {
		return Fitted{Evaluation: eval.Builtin()}, nil
	}
	return Fitted{t.network, t.fittedRounds, t.network.Encode}, nil
}

// split divides the rounds' games into those to fit and those held out.
func split(rounds [][]labelledGame) (training, validation []*labelledGame) {
	for _, round := range rounds {
		for i := range round {
			if i%heldOutEvery == heldOutEvery-1 {
				validation = append(validation, &round[i])
			} else {
				training = append(training, &round[i])
			}
		}
	}
	return training, validation
}
