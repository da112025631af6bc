package spec

import (
	"errors"
	"fmt"

	"github.com/outflank-reversi/outflank/engine/board"
)

// RuleSets lists the values of the config key "rules".
func RuleSets() []board.Rules { return []board.Rules{board.Othello, board.Reversi, board.AntiOthello} }

// antiOthelloNeed is a need that no field's tag can state, since the key is older than this value.
const antiOthelloNeed = "rules: " + string(board.AntiOthello)

// ErrAntiAdjudication refuses adjudication under anti-othello.
var ErrAntiAdjudication = errors.New("adjudicate cannot be used with rules: anti-othello, as the solver plays to have the most discs; remove adjudicate")

// CheckRules returns an error if the engine is a built-in that cannot play to win under the rules. What any other
// engine plays for is the user's to know.
func (e *Engine) CheckRules(rules board.Rules) error {
	b, isBuiltin := e.LookupBuiltin()
	if _, can := b.Under(rules); isBuiltin && !can {
		return fmt.Errorf("engine %q has a level, and the levels cannot play rules: %s; give it a limit instead, such as {depth: 4}", e.Name, rules)
	}
	return nil
}
