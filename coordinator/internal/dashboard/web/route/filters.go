package route

import (
	"fmt"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Parameters that several routes share.
var (
	OfEngine  = Text("engine", "The engine's name; by default the first of the config.", engineField)
	ByEngine  = Text("engine", "Only this engine's games.", engineField)
	OfPlayer  = Text("player", "The player's name.", engineField)
	ByPlayer  = Text("player", "Only this player's.", engineField)
	Anchor    = Text("anchor", "The engine that is rated 0.", func(q *api.Query) *string { return &q.Anchor })
	Order     = Toggle("order", "By when the games were stored.", "oldest", "newest", func(q *api.Query) *bool { return &q.Newest })
	ByOpening = Param{Name: "opening", About: "Only openings that begin with these moves, such as f5d6.", store: storeOpening}
)

// GameFilters returns the parameters that choose and order a run's games.
func GameFilters() []Param { return append(GameChoices(), Order) }

// GameChoices returns the parameters that choose a run's games.
func GameChoices() []Param {
	return []Param{
		ByEngine,
		Text("opponent", "Only that engine's games against this one.", func(q *api.Query) *string { return &q.Opponent }),
		Text("colour", "Only that engine's games with this colour.", func(q *api.Query) *string { return &q.Colour }, api.Black, api.White),
		Text("result", "Who won; win and loss are those of engine.", func(q *api.Query) *string { return &q.Result }, api.Black, api.White, api.Draw, api.Win, api.Loss),
		Text("termination", "How it ended; forfeit is illegal-move, time or crash.", func(q *api.Query) *string { return &q.Termination }, terminations()...),
		ByOpening,
	}
}

func engineField(q *api.Query) *string { return &q.Engine }

func terminations() (names []string) {
	for t := range referee.Terminations {
		names = append(names, t.String())
	}
	return append(names, api.Forfeit)
}

// storeOpening accepts moves in either case, with spaces or commas, and an optional start position before them.
func storeOpening(q *api.Query, text string, _ int) error {
	const positionLength = 66
	if len(text) >= positionLength {
		if p, err := record.ParsePosition(text[:positionLength]); err == nil {
			q.Opening, text = p.String()+" ", text[positionLength:]
		}
	}
	moves := strings.ToLower(strings.NewReplacer(" ", "", ",", "").Replace(text))
	for i := 0; i < len(moves); i += 2 {
		if i+1 == len(moves) || moves[i] < 'a' || moves[i] > 'h' || moves[i+1] < '1' || moves[i+1] > '8' {
			return fmt.Errorf("%.2q is not a square; write the moves like f5d6c3", moves[i:])
		}
	}
	q.Opening += moves
	return nil
}
