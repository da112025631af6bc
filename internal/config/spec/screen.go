package spec

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/screen"
)

// ScreenMethod says how a screen's games are asked about and judged. It is part of their ids.
type ScreenMethod struct {
	Version int `json:"version"`
}

// NewScreenMethod returns the method of this build.
func NewScreenMethod() *ScreenMethod { return &ScreenMethod{screen.Version} }

// ErrAntiScreen is the reason why a screen cannot be played under anti-othello.
var ErrAntiScreen = errors.New("a screen cannot judge moves under rules: anti-othello, as its judge plays for the most discs; use format: match")

// checkScreen returns an error if the tournament is a screen that this build cannot play.
func (t *Tournament) checkScreen() error {
	switch {
	case t.Screen == nil:
		return nil
	case t.Screen.Version != screen.Version:
		return fmt.Errorf("it needs version %d of format: screen, and this Outflank has version %d; run one release everywhere, and submit the config again",
			t.Screen.Version, screen.Version)
	case t.Rules == board.AntiOthello:
		return ErrAntiScreen
	}
	return errors.Join(t.Engines[0].CheckScreen(t), t.Engines[1].CheckScreen(t))
}

// ScreenDoubts returns the reasons not to trust a screen that its config shows. It is empty for other formats.
func (t *Tournament) ScreenDoubts() (doubts []string) {
	if t.Screen == nil {
		return nil
	}
	for i := range t.Engines {
		if e := &t.Engines[i]; e.nearJudge() {
			doubts = append(doubts, fmt.Sprintf("engine %q is near the judge's strength, or above it, so the forecast may have the wrong sign; "+
				"use a depth below %d or fewer nodes, or format: match", e.Name, nearJudge.Depth))
		}
	}
	if slices.ContainsFunc(t.Engines, func(e Engine) bool { return e.Limit.Clock > 0 }) {
		doubts = append(doubts, "a screen cannot see what a change does to the clock, as an engine that is asked out of turn keeps a clock of its own; "+
			"to test speed or the use of time, use format: match")
	}
	return doubts
}

// nearJudge has the limits, each about as strong as the others, from which the built-in search is too close to a
// screen's judge. nearJudgeLevel is the first level at that depth.
var nearJudge = Limit{Depth: 8, Nodes: 5000, MoveTime: time.Millisecond, Clock: 30 * time.Millisecond}

const nearJudgeLevel = 8

// nearJudge reports whether the engine is the built-in search, and no part of its limit keeps it well below the judge.
func (e *Engine) nearJudge() bool {
	if e.Builtin != "search" || e.Level > 0 {
		return e.Level >= nearJudgeLevel
	}
	below := func(limit, near int64) bool { return limit > 0 && limit < near }
	l, near := e.Limit, nearJudge
	return !below(int64(l.Depth), int64(near.Depth)) && !below(l.Nodes, near.Nodes) &&
		!below(int64(l.MoveTime), int64(near.MoveTime)) && !below(int64(l.Clock), int64(near.Clock))
}

// CheckScreen returns an error if the tournament is a screen, and the engine cannot be asked out of turn.
func (e *Engine) CheckScreen(t *Tournament) error {
	if t.Format == Screen && e.FirstPositionOnly() {
		return fmt.Errorf("engine %q is sent no board, so a screen cannot ask it about a position that it did not play into; use format: match", e.Name)
	}
	return nil
}

// PlaysOwnMoves reports whether the engine may keep a board on which it makes the move that it answers with. It must
// then start a new game before it can follow another move.
func (e *Engine) PlaysOwnMoves() bool {
	p := e.Speaks()
	return e.Builtin == "" && !p.Stateless && !p.Takes.OwnMoves
}

// SameAs reports whether two engines are known to differ only in their names.
func (e Engine) SameAs(other Engine) bool {
	e.Name = other.Name
	return e.BuildKnown() && e.Identity() == other.Identity()
}
