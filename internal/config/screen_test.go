package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

const aScreen = "format: screen\n" + two

func TestAScreensGamesAreThoseOfNoMatchAndNoOtherMethod(t *testing.T) {
	s, match := valid(t, aScreen).Spec, valid(t, aScreen, "format=match").Spec
	check.Equal(t, "games and needs", []any{s.Games, s.Needs()}, []any{int64(0), []string{"format: screen"}})
	check.Equal(t, "written and read again", reload(t, &s).Fingerprint(), s.Fingerprint())
	later := s
	later.Screen = &spec.ScreenMethod{Version: s.Screen.Version + 1}
	if s.Conditions() == match.Conditions() || s.Conditions() == later.Conditions() {
		t.Error("the games have the same ids")
	}
	check.NoError(t, later.CheckStored())
	check.Contains(t, fmt.Sprint(later.Check()), "of format: screen, and this Outflank has version")
}

func TestAScreenRefusesWhatItCannotJudge(t *testing.T) {
	for more, want := range map[string]string{
		"rules: anti-othello":    "cannot judge moves under rules: anti-othello",
		"sprt: {bounds: [0, 5]}": "sprt does nothing in a screen",
		"  - builtin: random":    "a screen has exactly 2 engines",
	} {
		_, err := parse(aScreen + more)
		check.Contains(t, fmt.Sprint(err), want)
	}
	_, err := parse(aScreen, "engines.greedy={command: ./bot, protocol: caltech}")
	check.Contains(t, fmt.Sprint(err), "is sent no board, so a screen cannot ask it")
}

func TestAMatchFollowsAScreen(t *testing.T) {
	for then, want := range map[string]string{
		"{}": "match [0 5] 0", "{limit: {depth: 3}}": "match [0 5] 0", "{sprt: {bounds: [0, 9]}}": "match [0 9] 0",
		"{games: 8}": "match [0 0] 8", "{format: screen}": "screen [0 0] 20", "{format: match}": "match [0 5] 0",
	} {
		c, err := loadChain(t, "t.yaml", aScreen+"games: 20\nthen: "+then)
		check.NoError(t, err)
		next, bounds := c.Next.Spec, [2]float64{}
		if next.SPRT != nil {
			bounds = next.SPRT.Bounds
		}
		check.Equal(t, then, fmt.Sprint(next.Format, " ", bounds, " ", next.Games), want)
		check.NoError(t, c.Submission().Check())
	}
}

func TestAScreenWarnsBeforeItsFirstGame(t *testing.T) {
	check.Contains(t, fmt.Sprint(valid(t, aScreen+"limit: {clock: 10s}").Warnings), "cannot see what a change does to the clock")
	for limit, warnings := range map[string]int{
		"limit: {depth: 7}": 0, "limit: {depth: 8}": 1, "limit: {depth: 20, nodes: 4999}": 0, "limit: {nodes: 5000}": 1, "level: 7": 0, "level: 8": 1,
	} {
		check.Equal(t, limit, strings.Count(fmt.Sprint(valid(t, aScreen+"    "+limit).Warnings), "near the judge's strength"), warnings)
	}
}
